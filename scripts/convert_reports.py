"""Convert tables of reports and their labels to gold Docs."""

from pathlib import Path

import typer

from bioie_spacy.corpora.reports import read_labelled, write_reports


def main(tables: list[Path], output: Path) -> None:
    write_reports((report for table in tables for report in read_labelled(table)), output)


if __name__ == "__main__":
    typer.run(main)

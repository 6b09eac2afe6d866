"""Convert JSONL or PubTator records, with their entities and relations, to parsed gold Docs."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.annotations.scope import Scope
from bioie_spacy.formats.files import read_records
from bioie_spacy.training.gold import write_gold


def main(records: Path, output: Path) -> None:
    nlp = spacy.load("en_bioie", enable=["bioie_sentences", "parser"])
    write_gold(nlp, read_records(records), Scope(), output)


if __name__ == "__main__":
    typer.run(main)

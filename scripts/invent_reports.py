"""Write reports from templates, benign specimens of real ones, and studies to tell them from."""

import random
from pathlib import Path

import srsly
import typer

from bioie_spacy.corpora.invented_reports import Inventor
from bioie_spacy.corpora.reports import ABSENT, benign_specimens, read_labelled
from bioie_spacy.formats.output import save
from bioie_spacy.formats.record import Record


def main(assets: Path, real: Path, output: Path, invented: int = 4000, benign: int = 600) -> None:
    inventor = Inventor(assets / "report_sites.tsv", assets / "report_phrases.tsv")
    reports = [inventor.invent() for _ in range(invented)]
    specimens = sorted({s for _, text, _ in read_labelled(real) for s in benign_specimens(text)})
    random.Random(0).shuffle(specimens)
    reports += [(text, {"malignancy": "none", "size_mm": None}) for text in specimens[:benign]]
    rows = (
        {"text": text}
        | {name: ABSENT if value is None else value for name, value in labels.items()}
        for text, labels in reports
    )
    output.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output / "invented.jsonl", rows)
    studies = (Record(id=i, text=inventor.invent_study()) for i in range(invented // 3))
    save(studies, output / "studies.spacy")


if __name__ == "__main__":
    typer.run(main)

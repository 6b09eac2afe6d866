"""Fit a trained pipeline's scores to Docs that it has not been trained on, in place."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.annotations.findings import get_findings
from bioie_spacy.training.calibration import calibrate
from bioie_spacy.training.cues import fit_cues
from bioie_spacy.training.reader import parse_missing, read_gold
from bioie_spacy.training.report_scoring import calibrate_findings


def main(pipeline: Path, train: Path, dev: Path) -> None:
    nlp = spacy.load(pipeline)
    held = read_gold(nlp, dev)
    if any(map(get_findings, held)):
        calibrate_findings(nlp, held)
    else:
        seen, held = (
            parse_missing(nlp, docs, ["parser"]) for docs in (read_gold(nlp, train), held)
        )
        fit_cues(nlp, seen, held)
        calibrate(nlp, held)
    nlp.to_disk(pipeline)


if __name__ == "__main__":
    typer.run(main)

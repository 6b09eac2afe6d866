"""Calibrate an assembled pipeline and write it, compactly, into the package folder.

`spacy package` would build a second distribution named en_bioie, which would replace this one.
"""

import shutil
from importlib.metadata import metadata
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.util import load_model_from_config

from bioie_spacy.annotations.genre import LITERATURE, PATHOLOGY
from bioie_spacy.training.calibration import calibrate
from bioie_spacy.training.cues import fit_cues
from bioie_spacy.training.reader import read_gold
from bioie_spacy.training.report_scoring import calibrate_findings

GENRES = {
    **dict.fromkeys(["parser", "bioie_terms", "bioie_mentions", "bioie_relation"], LITERATURE),
    **dict.fromkeys(["bioie_findings", "textcat"], PATHOLOGY),
}


def main(pipeline: Path, corpus: Path, output: Path, threshold: float = 0.35) -> None:
    """With calibrated scores, the threshold that gives the best F1 is half that F1."""
    nlp = spacy.load(pipeline)
    transformer: Any = nlp.get_pipe("transformer")
    transformer.model.layers[0].shims[0].round_to_half()
    for name, genre in GENRES.items():
        component: Any = nlp.get_pipe(name)
        component.only_for(genre)
    dev = read_gold(nlp, corpus / "dev")
    train = (read_gold(nlp, corpus / part, corpus / "held_out.txt") for part in ("train", "extra"))
    fit_cues(nlp, chain.from_iterable(train), dev)
    calibrate(nlp, dev)
    calibrate_findings(nlp, read_gold(nlp, corpus / "reports/dev.spacy"))

    # A new vocabulary leaves behind every word of the training data.
    config = nlp.config.interpolate()
    config["initialize"]["components"] = {}
    config["components"]["bioie_relation"]["threshold"] = threshold
    config["components"]["textcat"]["model"]["corpus"] = None
    for name, genre in GENRES.items():
        config["components"][name]["genre"] = genre
    config["paths"] = dict.fromkeys(["train", "dev", "vectors", "init_tok2vec"])
    packaged = load_model_from_config(config)
    packaged.from_bytes(nlp.to_bytes(exclude=["vocab", "meta", "config"]))
    about = metadata("en_bioie")
    packaged.meta |= {
        "name": "bioie",
        "version": about["Version"],
        "description": about["Summary"],
        "license": about["License"],
    }
    for folder in filter(Path.is_dir, list(output.iterdir())):
        shutil.rmtree(folder)
    packaged.to_disk(output)


if __name__ == "__main__":
    typer.run(main)

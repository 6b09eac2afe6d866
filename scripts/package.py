"""Calibrate an assembled pipeline and write it, compactly, into the package folder.

`spacy package` would build a second distribution named en_bioie, which would replace this one.
"""

import shutil
from importlib.metadata import metadata
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.util import load_model_from_config

from bioie_spacy.training.calibration import calibrate
from bioie_spacy.training.reader import read_gold


def main(pipeline: Path, dev: Path, output: Path, threshold: float = 0.35) -> None:
    """With calibrated scores, the threshold that gives the best F1 is half that F1."""
    nlp = spacy.load(pipeline)
    transformer: Any = nlp.get_pipe("transformer")
    transformer.model.layers[0].shims[0].round_to_half()
    calibrate(nlp, read_gold(nlp, dev))

    # A new vocabulary leaves behind every word of the training data.
    config = nlp.config.interpolate()
    config["initialize"]["components"] = {}
    config["components"]["bioie_relation"]["threshold"] = threshold
    config["paths"] = dict.fromkeys(["train", "dev", "vectors", "init_tok2vec"])
    packaged = load_model_from_config(config)
    packaged.from_bytes(nlp.to_bytes(exclude=["vocab", "meta.json"]))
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

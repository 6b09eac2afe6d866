"""Write a pipeline whose weights are the mean of those of some checkpoints of one model."""

from pathlib import Path

import spacy
import typer

from bioie_spacy.training.checkpoints import average


def main(checkpoints: list[Path], output: Path) -> None:
    average([spacy.load(checkpoint) for checkpoint in checkpoints]).to_disk(output)


if __name__ == "__main__":
    typer.run(main)

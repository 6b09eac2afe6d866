"""Count the word graphs over the training data, with a first pass's BiLSTM for the semantic one."""

from pathlib import Path
from typing import Any

import spacy
import typer

from bioie_spacy.training.reader import parse_missing, read_gold


def main(
    pipeline: Path,
    train: Path,
    output: Path,
    held_out: Path | None = None,
    similarity: float = 0.5,
    gpu_id: int = -1,
) -> None:
    """Give OUTPUT to the next `spacy train` as `paths.graphs`."""
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(pipeline)
    relation: Any = nlp.get_pipe("bioie_relation")
    docs = (doc.copy() for doc in parse_missing(nlp, read_gold(nlp, train, held_out), ["parser"]))
    nlp.select_pipes(enable=[name for name in nlp.pipe_names if name == "transformer"])
    relation.count_corpus(nlp.pipe(docs), similarity=similarity)
    relation.to_disk(output, exclude=["vocab", "model"])
    edges = (relation.graphs.weights > 0).sum(0)
    print(f"Semantic, syntactic and sequential edges: {edges.tolist()}")


if __name__ == "__main__":
    typer.run(main)

"""Score relations with the gold entities given. `spacy evaluate` scores them from raw text."""

from pathlib import Path

import spacy
import srsly
import typer
from spacy.cli.evaluate import print_prf_per_type
from wasabi import Printer

from bioie_spacy.training.reader import configure_reader


def main(model: str, data: Path, output: Path | None = None, gpu_id: int = -1) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(model)
    scores = nlp.evaluate(configure_reader(data)(nlp))
    scores = {name: value for name, value in scores.items() if name.startswith("spans_relations")}
    by_label = scores["spans_relations_per_type"]
    if not by_label:
        raise SystemExit(f"{data} has no relations to score.")
    total = {measure: scores[f"spans_relations_{measure}"] for measure in "prf"}
    print_prf_per_type(Printer(), by_label | {"all": total}, "Relations, gold entities", "label")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, scores)


if __name__ == "__main__":
    typer.run(main)

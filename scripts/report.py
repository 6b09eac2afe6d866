"""Print accuracy and calibration on CDR and ChemProt, and plot precision against recall."""

from pathlib import Path
from typing import Any

import numpy
import spacy
import typer
from matplotlib.figure import Figure

from bioie_spacy.training.calibration import calibration_error
from bioie_spacy.training.reader import read_gold, with_gold_mentions
from bioie_spacy.training.report import Outcomes
from bioie_spacy.training.scoring import mention_items

LOWEST_SCORE = 0.05


def print_row(name: str, outcomes: Outcomes, *errors: float) -> None:
    figures = [outcomes.precision, outcomes.recall, *outcomes.f1()]
    p, r, f, low, high = (f"{100 * figure:.1f}" for figure in figures)
    cells = [name, p, r, f"{f} ({low}–{high})", *(f"{error:.3f}" for error in errors)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main(model: str, corpus: Path, plot: Path) -> None:
    nlp = spacy.load(model)
    relation: Any = nlp.get_pipe("bioie_relation")
    threshold, relation.threshold = relation.threshold, LOWEST_SCORE
    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    print(f"| | P | R | F1 (95%) | ECE from {threshold} | ECE from {LOWEST_SCORE} |")
    for name, colour in {"CDR": "C0", "ChemProt": "C1"}.items():
        gold = read_gold(nlp, corpus / f"{name.lower()}.spacy")
        settings: dict[str, tuple[str, Any]] = {
            "gold entities": ("-", map(with_gold_mentions, gold)),
            "raw text": ("--", (doc.text for doc in gold)),
        }
        for setting, (line, inputs) in settings.items():
            pairs = list(zip(nlp.pipe(inputs), gold, strict=True))
            outcomes = Outcomes.of_relations(pairs)
            chosen = outcomes.above(threshold)
            errors = [calibration_error(part.scores, part.right) for part in (chosen, outcomes)]
            print_row(f"{name} relations, {setting}", chosen, *errors)
            cuts = [outcomes.above(cut) for cut in numpy.linspace(LOWEST_SCORE, 0.95, 37)]
            curve = [cut.recall for cut in cuts], [cut.precision for cut in cuts]
            axes.plot(*curve, line, color=colour, label=f"{name}, {setting}")
            axes.plot(chosen.recall, chosen.precision, "o", color=colour)
        mentions = Outcomes.compare(
            (dict.fromkeys(mention_items(doc, true), 1.0), mention_items(true, true))
            for doc, true in pairs
        )
        print_row(f"{name} entities", mentions)
    axes.legend(loc="lower left", title=f"Dots mark the default threshold, {threshold}")
    axes.grid(alpha=0.3)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    typer.run(main)

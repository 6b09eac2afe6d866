"""Print accuracy and calibration on labelled reports, and how far changes to the text move it."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy
import spacy
import typer
from spacy.language import Language

from bioie_spacy.corpora.reports import read_labelled, to_gold_reports
from bioie_spacy.experiments.classifiers import type_of
from bioie_spacy.experiments.fields import FIELD_HEADER, Pairs, field_rows
from bioie_spacy.experiments.runs import percent, table
from bioie_spacy.training.calibration import calibration_error
from bioie_spacy.training.report import bootstrap
from bioie_spacy.training.report_scoring import ROWS, count_answers, f_scores, judge

CHANGES: dict[str, Callable[[str], str]] = {
    "None": str,
    "Bar codes and ICD-O codes masked": lambda text: re.sub(
        r"TCGA-\w\w-\w{4}\S*|\b[89]\d{3}/\d\b|\bC\d\d\.\d\b", "XXX", text
    ),
    "Upper case": str.upper,
    "Lower case": str.lower,
    "No line breaks": lambda text: " ".join(text.split()),
    "Wrapped at 60": lambda text: textwrap.fill(
        text, 60, break_on_hyphens=False, break_long_words=False
    ),
}


def run(nlp: Language, path: Path, change: Callable[[str], str] = str) -> Pairs:
    gold = to_gold_reports(read_labelled(path))
    return list(zip(nlp.pipe(change(doc.text) for doc in gold), gold, strict=True))


def type_counts(pairs: Pairs) -> numpy.ndarray:
    return numpy.array([(type_of(doc) == type_of(gold), 1) for doc, gold in pairs if gold.cats])


def coverage_rows(pairs: Pairs) -> Iterator[list[object]]:
    """The share of labels that are answered from the lowest score at which 98% are right."""
    rows = defaultdict(list)
    for doc, gold in pairs:
        rows["cancer_type"].append(
            (max(doc.cats.values(), default=0), type_of(doc) == type_of(gold))
        )
        for name, answer, right in judge(doc, gold):
            rows[name].append((answer.score if answer else 0, right))
    for name, own in rows.items():
        scores, verdicts = numpy.array(own).T
        given = scores > 0
        cut = min(
            (s for s in set(scores[given]) if verdicts[scores >= s].mean() >= 0.98), default=None
        )
        error = calibration_error(scores[given], verdicts[given])
        yield [
            f"`{name}`",
            percent((scores >= cut).mean()) if cut else "0",
            cut or "",
            f"{error:.3f}",
        ]


def main(model: str, test: Path, dev: Path) -> None:
    nlp = spacy.load(model)
    pairs = run(nlp, test)
    print("Cancer type:", percent(*bootstrap(type_counts(pairs), lambda sums: sums[0] / sums[1])))
    print(
        "Taken for reports:", sum(doc._.genre == "pathology" for doc, _ in pairs), "of", len(pairs)
    )
    print(*table(FIELD_HEADER, field_rows(pairs)), sep="\n")
    print(*table(["Finding", "Share at 98%", "From score", "ECE"], coverage_rows(pairs)), sep="\n")
    changed = {name: run(nlp, dev, change) for name, change in CHANGES.items()}
    rows = (
        [
            name,
            percent(type_counts(own)[:, 0].mean()),
            *map(percent, f_scores(count_answers(own).sum(0))),
        ]
        for name, own in changed.items()
    )
    print(*table(["Change, on dev", "Cancer type", *ROWS], rows), sep="\n")


if __name__ == "__main__":
    typer.run(main)

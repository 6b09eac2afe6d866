"""The seven fields: in cross-validation, and from one group of hospitals to another."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy
from sklearn.model_selection import KFold
from spacy.tokens import Doc

from ..training.report import bootstrap
from ..training.report_scoring import ROWS, count_answers, f_scores
from .runs import percent, predict, table, train

Pairs = Sequence[tuple[Doc, Doc]]


def mean_f(pairs: Pairs) -> str:
    counts = count_answers(pairs)
    labelled = counts.sum(0)[:, 2] > 0
    return percent(*bootstrap(counts[:, labelled], lambda totals: numpy.nanmean(f_scores(totals))))


def field_rows(pairs: Pairs) -> Iterator[list[str]]:
    """Each field's labels, precision, recall and F1 with its interval, and then the mean."""
    for name, counts in zip(ROWS, count_answers(pairs).transpose(1, 0, 2), strict=True):
        right, answered, wanted = counts.sum(0)
        if wanted:
            shares = percent(right / max(answered, 1)), percent(right / wanted)
            yield [name, f"{wanted:,}", *shares, percent(*bootstrap(counts, f_scores))]
    yield ["mean", "", "", "", mean_f(pairs)]


FIELD_HEADER = ["Field", "Labels", "P", "R", "F1 (95%)"]


def cross_validate(config: Path, docs: Sequence[Doc], folds: int, steps: int) -> Iterator[str]:
    pairs = [
        pair
        for seen, unseen in KFold(folds, shuffle=True, random_state=0).split(range(len(docs)))
        for pair in predict(
            train(config, [docs[i] for i in seen], steps), [docs[i] for i in unseen]
        )
    ]
    return table(FIELD_HEADER, field_rows(pairs))


def transfer(
    config: Path,
    groups: dict[str, list[Doc]],
    invented: list[Doc],
    steps: int,
    few: int = 200,
    tested: int = 600,
) -> Iterator[str]:
    """Each of two groups is the source once. A run on `few` reports gets a quarter of the steps.

    As in the shipped pipeline, the source's reports are mixed with invented ones, of no hospital.
    """

    def row(source: str, target: str) -> list[str]:
        shuffled = random.Random(0).sample(groups[target], len(groups[target]))
        sample, test = shuffled[:few], shuffled[few : few + tested]
        first = train(config, groups[source] + invented, steps)
        with tempfile.TemporaryDirectory() as folder:
            first.to_disk(folder)
            settings = {"paths.start": folder, "training.optimizer.learn_rate.initial_rate": 0.001}
            tuned = train(config, sample, steps // 4, settings)
        runs = (first, tuned, train(config, sample, steps // 4))
        return [f"{source} to {target}", *(mean_f(predict(nlp, test)) for nlp in runs)]

    names = list(groups)
    header = ["Mean F1 (95%)", "No fine-tuning", f"Fine-tuned on {few}", f"Only those {few}"]
    return table(header, (row(*order) for order in (names, names[::-1])))

"""Figures over scored items: bootstrap intervals and precision-recall curves."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy
from spacy.tokens import Doc

from .scoring import Item, relation_items

RESAMPLES = 2000


@dataclass
class Outcomes:
    """Each prediction's document, score and verdict, and each document's number of gold items."""

    documents: numpy.ndarray
    scores: numpy.ndarray
    right: numpy.ndarray
    wanted: numpy.ndarray

    @classmethod
    def compare(cls, docs: Iterable[tuple[Mapping[Item, float], Set[Item]]]) -> "Outcomes":
        """`docs` gives each document's predicted items with their scores, and its gold items."""
        rows, wanted = [], []
        for number, (found, gold) in enumerate(docs):
            rows += [(number, score, item in gold) for item, score in found.items()]
            wanted.append(len(gold))
        documents, scores, right = numpy.array(rows).reshape(-1, 3).T
        return cls(documents.astype(int), scores, right, numpy.array(wanted))

    @classmethod
    def of_relations(cls, docs: Iterable[tuple[Doc, Doc]]) -> "Outcomes":
        """`docs` gives each predicted Doc with its gold one."""

        def scores(doc: Doc, gold: Doc) -> dict[Item, float]:
            return {item: relation.score for item, relation in relation_items(doc, gold).items()}

        return cls.compare((scores(doc, gold), set(scores(gold, gold))) for doc, gold in docs)

    def above(self, threshold: float) -> "Outcomes":
        kept = self.scores >= threshold
        return Outcomes(self.documents[kept], self.scores[kept], self.right[kept], self.wanted)

    @property
    def precision(self) -> float:
        return self.right.sum() / max(len(self.right), 1)

    @property
    def recall(self) -> float:
        return self.right.sum() / self.wanted.sum()

    def f1(self) -> tuple[float, float, float]:
        """F1 and its 95% interval."""
        size = len(self.wanted)
        right = numpy.bincount(self.documents, self.right, size)
        both = numpy.bincount(self.documents, minlength=size) + self.wanted
        return bootstrap(numpy.column_stack([right, both]), lambda sums: 2 * sums[0] / sums[1])


def bootstrap(
    counts: numpy.ndarray, figure: Callable[[numpy.ndarray], Any]
) -> tuple[float, float, float]:
    """A figure of the counts' sums over documents, with its 95% percentile interval."""
    rng, size = numpy.random.default_rng(0), len(counts)
    drawn = [figure(counts[rng.integers(size, size=size)].sum(0)) for _ in range(RESAMPLES)]
    low, high = numpy.nanpercentile(drawn, [2.5, 97.5])
    return float(figure(counts.sum(0))), low, high

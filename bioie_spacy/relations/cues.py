"""A second opinion on concept pairs: a logistic regression on the words around their mentions.

Corpora of concept pairs are small, and the network learns them by heart. The regression can't, and
it errs in other places, so the two together are better than either.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from .batches import Item
from .candidates import Argument, Mention
from .layout import Layout

HASHER = FeatureHasher(2**18, input_type="string", alternate_sign=False)
STRENGTH = 0.07
MOST_MENTIONS = 32
# The regression knows little of negation, so it may not raise the network's logit by more.
MOST_GAIN = 6.0
# Below this logit of the regression, the network is not asked.
HOPELESS = -4.0


@dataclass
class Cues:
    """By label: the regression's weights, its bias last, and how the two logits are mixed."""

    weights: dict[str, numpy.ndarray] = field(default_factory=dict)
    mixtures: dict[str, list[float]] = field(default_factory=dict)

    def fit(self, label: str, features: Any, targets: numpy.ndarray) -> None:
        fitted = LogisticRegression(C=STRENGTH, solver="liblinear", random_state=0).fit(
            features, targets
        )
        self.weights[label] = numpy.append(fitted.coef_[0], fitted.intercept_).astype("float32")

    def logits(self, label: str, features: Any) -> numpy.ndarray:
        return features @ self.weights[label][:-1] + self.weights[label][-1]

    def fit_mixture(
        self, label: str, network: numpy.ndarray, own: numpy.ndarray, targets: numpy.ndarray
    ) -> None:
        """On pairs that neither has been trained on."""
        fitted = LogisticRegression().fit(numpy.column_stack([network, own]), targets)
        self.mixtures[label] = numpy.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()

    def mix(self, label: str, network: numpy.ndarray, own: numpy.ndarray) -> numpy.ndarray:
        first, second, bias = self.mixtures[label]
        return numpy.minimum(first * network + second * own + bias, network + MOST_GAIN)


def describe_cues(items: Sequence[Item]) -> Any:
    """The features of one Doc's concept pairs, as a sparse matrix."""
    layout = items[0].windows.layout
    strings = layout.doc.vocab.strings
    words = [strings[key] for key in layout.lower.tolist()]

    @cache
    def around(role: str, argument: Argument) -> set[str]:
        found = {f"{role} id {argument.id}"}
        for mention in argument.mentions[:MOST_MENTIONS]:
            before, after = (
                words[max(mention.start - 3, 0) : mention.start],
                words[mention.end : mention.end + 3],
            )
            for place, near in (
                ("before", before),
                ("after", after),
                ("in", words[mention.start : mention.end]),
            ):
                found.update(f"{role} {place} {word}" for word in near)
            found |= {f"{role} opening {before[-2:]}", f"{role} closing {after[:2]}"}
        return found

    def features(item: Item) -> set[str]:
        candidate = item.candidate
        head, tail = candidate.pairs[0]
        apart = min(abs(head.sentence - tail.sentence), 4)
        found = {f"apart {apart}", *around("head", candidate.head), *around("tail", candidate.tail)}
        for number, value in enumerate(item.concepts(candidate)):
            found |= {f"{number} {value}", f"{number} {value} {apart == 0}"}
        for head, tail in candidate.pairs:
            if head.sentence == tail.sentence:
                found.update(between(layout, words, head, tail))
        return found

    return HASHER.transform(map(features, items))


def between(layout: Layout, words: list[str], head: Mention, tail: Mention) -> Iterator[str]:
    """The words between two mentions of a sentence, in the text and in the parse."""
    order = head.start < tail.start
    gap = words[head.end : tail.start] if order else words[tail.end : head.start]
    yield f"gap {order} {len(gap).bit_length()}"
    yield f"title {head.sentence == 0}"
    if len(gap) <= 15:
        yield from (f"between {order} {word}" for word in gap)
    if len(gap) <= 4:
        yield f"phrase {order} {gap}"
    up, down = layout.ancestors(head.end - 1), layout.ancestors(tail.end - 1)
    if (top := next((word for word in up if word in down), None)) is not None:
        path = up[1 : up.index(top) + 1] + down[1 : down.index(top)]
        yield from (f"path {words[word][:6]}" for word in path)
        yield f"length {min(len(path), 8)}"
        yield f"top {words[top][:6]}"

"""Fitting the relation component's regression, once its network is trained."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy
from scipy import sparse
from scipy.special import logsumexp
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.scope import get_scope
from ..relations.batches import Item
from ..relations.cue_words import describe_cues
from ..relations.cues import Cues
from ..relations.targets import get_targets
from .reader import with_gold_mentions


def fit_cues(
    nlp: Language, train: Iterable[Doc], dev: Iterable[Doc], name: str = "bioie_relation"
) -> None:
    """The gold Docs must be parsed. `dev` decides how far the regression is believed."""
    component: Any = nlp.get_pipe(name)
    labels = component.labels
    encoders = [
        pipe for _, pipe in nlp.pipeline if name in getattr(pipe, "listening_components", ())
    ]

    def annotated(golds: Iterable[Doc]) -> Iterator[tuple[Doc, Doc, list[Item], numpy.ndarray]]:
        for gold in golds:
            items = component.describe(doc := with_gold_mentions(gold))
            targets = get_targets(gold, [item.candidate for item in items], labels)
            if len(known := numpy.flatnonzero(~numpy.isnan(targets).all(axis=1))):
                yield gold, doc, [items[i] for i in known], targets[known]

    cues = Cues()
    features, targets = zip(*((describe_cues(i), t) for *_, i, t in annotated(train)), strict=True)
    levels = [component.schema[label]["level"] for label in labels]
    cues.fit(sparse.vstack(features, "csr"), numpy.concatenate(targets), levels)
    rows: dict[str, list] = defaultdict(list)
    for gold, doc, items, wanted in annotated(dev):
        for encoder in encoders:
            encoder(doc)
        opinions = logsumexp(component.weigh(doc, items), axis=1), cues.logits(describe_cues(items))
        scope = get_scope(gold)
        for row, item in enumerate(items):
            # A corpus may name only a label's group. Its members' targets are then not zero.
            groups = defaultdict(list)
            for label in filter(scope.has_relation, item.candidate.labels):
                groups[scope.group(label)].append(labels.index(label))
            rows[item.candidate.level] += [
                [*(logits[row, own].max() for logits in opinions), (wanted[row, own] != 0).any()]
                for own in groups.values()
            ]
    for level, observed in rows.items():
        cues.fit_mixture(level, numpy.array(observed))
    component.cues = cues

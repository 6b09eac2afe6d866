"""Fitting the relation component's regression on concept pairs, once its network is trained."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy
from scipy import sparse
from scipy.special import logsumexp
from spacy.language import Language
from spacy.tokens import Doc

from ..relations.batches import Item
from ..relations.cues import Cues, describe_cues
from ..relations.targets import get_targets
from .reader import with_gold_mentions


def fit_cues(
    nlp: Language, train: Iterable[Doc], dev: Iterable[Doc], name: str = "bioie_relation"
) -> None:
    """The gold Docs must be parsed. `dev` decides how far the regression is believed."""
    component: Any = nlp.get_pipe(name)
    component.cues = cues = Cues()
    encoders = [
        pipe for _, pipe in nlp.pipeline if name in getattr(pipe, "listening_components", ())
    ]

    def pairs(golds: Iterable[Doc]) -> Iterator[tuple[Doc, list[Item], numpy.ndarray]]:
        for gold in golds:
            doc = with_gold_mentions(gold)
            items = [item for item in component.describe(doc) if item.candidate.level == "concept"]
            targets = get_targets(gold, [item.candidate for item in items], component.labels)
            if not numpy.isnan(targets).all():
                yield doc, items, targets

    def network_logits(doc: Doc, items: list[Item]) -> numpy.ndarray:
        for encoder in encoders:
            encoder(doc)
        return logsumexp(component.weigh(doc, items), axis=1)

    seen = [(describe_cues(items), targets) for _, items, targets in pairs(train)]
    unseen = [
        (describe_cues(items), targets, network_logits(doc, items))
        for doc, items, targets in pairs(dev)
    ]
    if not (seen and unseen):
        return
    features, held = (sparse.vstack([row[0] for row in rows], "csr") for rows in (seen, unseen))
    wanted, verdicts = (numpy.concatenate([row[1] for row in rows]) for rows in (seen, unseen))
    logits = numpy.concatenate([row[2] for row in unseen])
    for column, label in enumerate(component.labels):
        known, judged = (~numpy.isnan(targets[:, column]) for targets in (wanted, verdicts))
        if {0, 1} <= set(wanted[known, column]) & set(verdicts[judged, column]):
            cues.fit(label, features[known], wanted[known, column])
            own = cues.logits(label, held[judged])
            cues.fit_mixture(label, logits[judged, column], own, verdicts[judged, column])

"""Making scores probabilities, and measuring how far they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.metrics import log_loss
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.mentions import get_mentions, get_scores
from ..relations.scores import probability
from .reader import with_gold_mentions
from .scoring import relation_items

# Far below any useful threshold. The mass of candidates under it would swamp the fit.
LOWEST_SCORE = 0.02


def calibrate(nlp: Language, gold: Sequence[Doc], name: str = "bioie_relation") -> None:
    """Fit the scores to Docs that were not trained on, once for each level of relation.

    The Docs are read with their gold mentions and, if the pipeline finds mentions, as raw text.
    """
    component: Any = nlp.get_pipe(name)
    component.cfg["calibration"] = {}
    threshold, component.threshold = component.threshold, LOWEST_SCORE
    raw = gold if {"bioie_mentions", "ner"} & set(nlp.pipe_factories.values()) else []
    inputs: list[Doc | str] = [*map(with_gold_mentions, gold), *(doc.text for doc in raw)]
    by_level = defaultdict(list)
    for doc, reference in zip(nlp.pipe(inputs), [*gold, *raw], strict=True):
        for level, row in observe(doc, reference):
            by_level[level].append(row)
    component.threshold = threshold
    component.cfg["calibration"] = {
        level: fit(numpy.array(rows)) for level, rows in by_level.items()
    }


def observe(doc: Doc, gold: Doc) -> Iterator[tuple[str, list[float]]]:
    """Each relation's level, with its score, its arguments' scores and whether it is right."""
    scores = dict(zip(get_mentions(doc), get_scores(doc), strict=True))
    wanted = relation_items(gold, gold)
    for item, relation in relation_items(doc, gold).items():
        arguments = (relation.head_mentions, relation.tail_mentions)
        best = [max(scores[mention] for mention in mentions) for mentions in arguments]
        yield relation.level, [relation.score, *best, item in wanted]


def fit(rows: numpy.ndarray) -> list[float]:
    """The calibration under which the verdicts are most likely."""
    logits = logit(rows[:, 0].clip(max=0.9995))

    def loss(calibration: Sequence[float]) -> float:
        return log_loss(rows[:, 3], probability(logits, rows[:, 1:3], calibration), labels=[0, 1])

    return minimize(loss, [1.0, 0.0, 0.5, 1.0], method="Nelder-Mead").x.round(3).tolist()


def calibration_error(scores: numpy.ndarray, right: numpy.ndarray, bins: int = 10) -> float:
    """The expected calibration error: the mean gap of score and precision in bins of one width."""
    binned = numpy.minimum(scores * bins, bins - 1).astype(int)
    return float(abs(numpy.bincount(binned, scores - right)).sum() / max(len(scores), 1))

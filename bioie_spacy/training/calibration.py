"""Making scores probabilities, and measuring how far they are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.training import Example

from ..relations.targets import get_targets

# Far below any useful threshold. The mass of candidates under it would swamp the fit.
MIN_LOGIT = -5.0


def calibrate(nlp: Language, examples: Iterable[Example], name: str = "bioie_relation") -> None:
    """Fit Platt's scaling to examples that were not trained on, once for each level of relation."""
    relation: Any = nlp.get_pipe(name)
    seen: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with nlp.select_pipes(enable=nlp.pipe_names[: nlp.pipe_names.index(name)]):
        for example in examples:
            items, logits = relation.score_pairs(nlp(example.predicted.copy()))
            candidates = [item.candidate for item in items]
            targets = get_targets(example.reference, candidates, relation.labels)
            pooled = logsumexp(logits, axis=1)
            for row, column in numpy.argwhere(~numpy.isnan(targets) & (pooled > MIN_LOGIT)):
                seen[candidates[row].level].append((pooled[row, column], targets[row, column]))
    for level, pairs in seen.items():
        logit, target = numpy.array(pairs).T
        fit = LogisticRegression().fit(logit[:, None], target)
        for label, schema in relation.schema.items():
            if schema["level"] == level:
                relation.cfg["calibration"][label] = [fit.coef_.item(), fit.intercept_.item()]


def calibration_error(scores: numpy.ndarray, right: numpy.ndarray, bins: int = 10) -> float:
    """The expected calibration error: the mean gap of score and precision in bins of one width."""
    binned = numpy.minimum(scores * bins, bins - 1).astype(int)
    return float(abs(numpy.bincount(binned, scores - right)).sum() / max(len(scores), 1))

"""A second opinion on each pair: a logistic regression on its cue words.

The network learns a small corpus by heart. The regression can't, and it errs in other places, so
the two together are better than either. It is also cheap enough to rule out the hopeless pairs.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy

from ..annotations.relations import Level
from ..training.regression import fit_regression

STRENGTHS = {"concept": 0.07, "mention": 0.3}
SOLVER = {"solver": "liblinear", "dual": True, "max_iter": 300, "random_state": 0}
# Smaller weights are dropped, so that the rest can be stored compactly.
LEAST_WEIGHT = 0.01
# The regression knows little of negation, so it may not raise the network's logit by more.
MOST_GAIN = 6.0
# If the regression gives no label more than this logit, the network is not asked.
HOPELESS = -4.0
# Nor is it if a logit of SURE from it would leave the score under the threshold and OUT_OF_REACH.
SURE = 6.0
OUT_OF_REACH = 0.35


@dataclass
class Cues:
    """`weights` is (features + 1, labels), the bias last. `mixtures` joins the logits by level."""

    weights: numpy.ndarray = field(default_factory=lambda: numpy.zeros((0, 0), "float32"))
    mixtures: dict[str, list[float]] = field(default_factory=dict)

    def fit(self, features: Any, targets: numpy.ndarray, levels: list[Level]) -> None:
        """`targets` is (pairs, labels), with NaN where a label isn't known."""
        self.weights = numpy.zeros((features.shape[1] + 1, len(levels)), "float32")
        for column, level in enumerate(levels):
            known = ~numpy.isnan(targets[:, column])
            if len(set(targets[known, column])) == 2:
                weights = fit_regression(
                    features[known], targets[known, column], C=STRENGTHS[level], **SOLVER
                ).astype("float16")
                self.weights[:, column] = numpy.where(abs(weights) < LEAST_WEIGHT, 0, weights)

    def logits(self, features: Any) -> numpy.ndarray:
        return features @ self.weights[:-1] + self.weights[-1]

    def fit_mixture(self, level: str, rows: numpy.ndarray) -> None:
        """Rows of the network's logit, the regression's and the truth, for pairs new to both."""
        if len(set(rows[:, 2])) == 2:
            self.mixtures[level] = fit_regression(rows[:, :2], rows[:, 2]).round(3).tolist()

    def mix(self, level: str, network: numpy.ndarray, own: numpy.ndarray) -> numpy.ndarray:
        first, second, bias = self.mixtures.get(level, (1, 0, 0))
        return numpy.minimum(first * network + second * own + bias, network + MOST_GAIN)

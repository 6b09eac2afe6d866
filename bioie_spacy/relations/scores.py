"""From a network's logit to the probability that a relation is right."""

from collections.abc import Sequence

import numpy
from numpy.typing import ArrayLike
from scipy.special import expit, logit

# The slope and shift of the relation's logit, then those of a found mention's.
UNCALIBRATED = (1.0, 0.0, 0.0, 20.0)


def probability(
    logits: ArrayLike, mention_scores: ArrayLike, calibration: Sequence[float]
) -> numpy.ndarray:
    """The chance of the relation given its two arguments, times the chance of each argument.

    `mention_scores` is (..., 2). A score of 1 marks a mention that was given, and so is certain.
    """
    slope, shift, mention_slope, mention_shift = calibration
    scores = numpy.asarray(mention_scores, "float64")
    found = expit(mention_slope * logit(scores.clip(1e-3, 1 - 1e-3)) + mention_shift)
    arguments = numpy.where(scores < 1, found, 1).prod(axis=-1)
    return expit(slope * numpy.asarray(logits, "float64") + shift) * arguments

"""Logistic regression, for components that load without scikit-learn, which is slow to import."""

from typing import Any

import numpy


def fit_regression(features: Any, targets: Any, **settings: Any) -> numpy.ndarray:
    """The weights, with the bias last."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(**settings).fit(features, targets)
    return numpy.append(model.coef_[0], model.intercept_)

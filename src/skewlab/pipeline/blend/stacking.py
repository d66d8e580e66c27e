"""Weigh the members of a blend by their out-of-fold logits."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


def stacking_weights(
    logits: np.ndarray, labels: np.ndarray, row_weights: np.ndarray | None, trust: float
) -> np.ndarray:
    """Weights that add up to 1, for logits of shape (rows, classes, members).

    They are the slopes of a logistic regression on the logits, none negative, with a prior that pulls them together.
    Few rows therefore leave them nearly equal, and so does a `trust` near 0.
    """
    rows, classes, members = logits.shape
    equal = np.full(members, 1 / members)
    if not trust or not rows:
        return equal
    logits = logits - logits.mean(0)
    truth = labels[:, None] == np.arange(classes)
    counted = np.ones(rows) if row_weights is None else row_weights / row_weights.mean()
    precision = members / trust

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, bias = parameters[:members], parameters[members:]
        log_probabilities = log_softmax(logits @ slopes + bias, axis=1)
        errors = (np.exp(log_probabilities) - truth) * counted[:, None]
        spread = slopes - slopes.mean()
        value = precision * spread @ spread / 2 - counted @ log_probabilities[truth]
        return value, np.r_[np.tensordot(errors, logits, 2) + precision * spread, errors.sum(0)]

    start = np.r_[equal, np.log(truth.mean(0) + 1 / rows)]
    bounds = [(0, 3)] * members + [(None, None)] * classes
    slopes = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x[:members]
    return slopes / slopes.sum() if slopes.sum() > 1e-6 else equal

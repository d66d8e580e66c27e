"""Logistic regression on wide, sparse features, kept as two arrays."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression


@dataclass
class LinearScore:
    """A logit for each class, as `features @ weights + bias`. The logits of a row add up to zero."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls, features: sparse.csr_array, labels: np.ndarray, row_weights: np.ndarray | None, C: float
    ) -> "LinearScore":
        """Fit with the inverse penalty `C`. Every class must have a row."""
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=C, solver="newton-cg", tol=1e-4, max_iter=30).fit(
                features, labels, row_weights
            )
        weights, bias = model.coef_.T, model.intercept_
        if len(bias) == 1:
            weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
        return cls(weights.astype(np.float32), bias)

    @classmethod
    def mean(cls, scores: "list[LinearScore]") -> "LinearScore":
        """The score whose logits are the mean of these scores' logits."""
        return cls(np.mean([score.weights for score in scores], 0), np.mean([score.bias for score in scores], 0))

    def logits(self, features: sparse.csr_array) -> np.ndarray:
        """Rows by classes."""
        return np.asarray(features @ self.weights + self.bias)

    def terms(self, blocks: list[sparse.csr_array]) -> np.ndarray:
        """Rows by classes by blocks: what each block of the features adds to the logits."""
        weights = np.split(self.weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
        return np.stack([block @ own for block, own in zip(blocks, weights, strict=True)], axis=-1)

"""Weighted sampling."""

from typing import Any

import numpy as np

from skewlab.columns.estimators import seed_of
from skewlab.data.parameters import parameters
from skewlab.resamplers.balancer import Balancer


@parameters
class Weighted(Balancer):
    """Draw each epoch's rows with replacement, so that every class is drawn equally often.

    A model without epochs is fitted on one such draw.

    Parameters
    ----------
    random_state : int, RandomState or None
        Seeds the draws.

    Examples
    --------
    >>> import numpy as np
    >>> Weighted().row_sampler(np.array([0, 0, 0, 0, 1])).weights.tolist()
    [0.625, 0.625, 0.625, 0.625, 2.5]
    """

    random_state: Any = None

    def row_sampler(self, labels: np.ndarray) -> "FixedWeights":
        return FixedWeights(labels, 1.0, seed_of(self.random_state))


class FixedWeights:
    """Row weights that start at Su / N_j, with Su such that their mean is `mean_weight`, and stay there."""

    adapts = False

    def __init__(self, labels: np.ndarray, mean_weight: float, seed: int) -> None:
        counts = np.bincount(labels)
        self.labels = labels
        self.weights = (mean_weight * len(labels) / (len(counts) * counts))[labels]
        self.rng = np.random.default_rng(seed)

    def draw(self) -> np.ndarray:
        """As many rows as there are, with replacement, in proportion to weight."""
        return self.rng.choice(len(self.weights), len(self.weights), p=self.weights / self.weights.sum())

    def update(self, judged: np.ndarray, wrong: np.ndarray) -> None:
        """Leave the weights as they are."""

"""Update-weight sampling (UWS)."""

from typing import Any

import numpy as np

from skewlab.columns.estimators import seed_of
from skewlab.data.parameters import Positive, parameters
from skewlab.resamplers.balancer import Balancer
from skewlab.resamplers.weighted import FixedWeights


@parameters
class UWS(Balancer):
    """Weighted sampling in which each misclassified row gains its class's error rate after every epoch.

    A model without epochs is refitted a few times, and judged on the rows that a round did not draw.

    Parameters
    ----------
    mean_weight : float
        The mean starting weight, which sets the paper's Su to `mean_weight` x rows / classes. The larger it is, the
        less a gain counts.
    random_state : int, RandomState or None
        Seeds the draws.

    References
    ----------
    Xu, Jiao, Zhang and Chen, Computer Engineering 49(2), 2023.

    Examples
    --------
    >>> import numpy as np
    >>> sampler = UWS().row_sampler(np.array([0, 0, 0, 0, 1]))
    >>> sampler.update(np.array([0, 1, 4]), np.array([True, False, False]))
    >>> sampler.weights.tolist()
    [1.125, 0.625, 0.625, 0.625, 2.5]
    """

    mean_weight: Positive = 1.0
    random_state: Any = None

    def row_sampler(self, labels: np.ndarray) -> "UpdatedWeights":
        return UpdatedWeights(labels, self.mean_weight, seed_of(self.random_state))


class UpdatedWeights(FixedWeights):
    """The row weights of one fit."""

    adapts = True

    def update(self, judged: np.ndarray, wrong: np.ndarray) -> None:
        """Each wrong row of class j gains e_j, once however often it was drawn."""
        seen, missed, classes = np.unique(judged), np.unique(judged[wrong]), self.labels.max() + 1
        errors = np.bincount(self.labels[missed], minlength=classes)
        error_rate = errors / np.bincount(self.labels[seen], minlength=classes).clip(1)
        self.weights[missed] += error_rate[self.labels[missed]]

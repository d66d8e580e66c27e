"""SMOTE."""

import numpy as np

from skewlab.data.parameters import Count, parameters
from skewlab.resamplers.oversampler import OverSampler


@parameters
class SMOTE(OverSampler):
    """Make each new row between a minority row and one of its nearest minority neighbours.

    Parameters
    ----------
    k_neighbors : int
        How many neighbours a row has to choose from; fewer in a class that is too small.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Chawla, Bowyer, Hall and Kegelmeyer, Journal of Artificial Intelligence Research 16, 2002.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    k_neighbors: Count = 5

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        return self._smote_rows(points, labels, label, count, self.k_neighbors)

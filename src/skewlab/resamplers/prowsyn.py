"""Proximity-weighted synthetic oversampling (ProWSyn)."""

import numpy as np

from skewlab.data.parameters import Count, NonNegative, parameters
from skewlab.numerics.neighbours import Neighbours
from skewlab.resamplers.cbso import cluster_partners
from skewlab.resamplers.oversampler import OverSampler


@parameters
class ProWSyn(OverSampler):
    """Peel the minority into levels from the class border inwards, and interpolate within levels, most at the border.

    Parameters
    ----------
    k_neighbors : int
        Each row of another class puts this many of its nearest remaining minority rows into the next level (K).
    levels : int
        How many levels there are at most (L). The last takes all remaining rows.
    decay : float
        A row of level i is drawn with weight exp(-`decay` x (i - 1)) (theta).
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Barua, Islam and Murase, Pacific-Asia Conference on Knowledge Discovery and Data Mining, 2013.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(ProWSyn(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    k_neighbors: Count = 5
    levels: Count = 5
    decay: NonNegative = 1.0

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        minority, rng = points[labels == label], np.random.default_rng([self._seed, label])
        level = proximity_levels(minority, points[labels != label], self.k_neighbors, self.levels)
        weights = np.exp(-self.decay * level)
        drawn = rng.choice(len(minority), count, p=weights / weights.sum())
        partners = cluster_partners(level, drawn, rng)
        return minority[drawn] + rng.random((count, 1)) * (minority[partners] - minority[drawn])


def proximity_levels(minority: np.ndarray, majority: np.ndarray, k: int, levels: int) -> np.ndarray:
    """Each minority row's level, from 0 at the border."""
    level, remaining = np.full(len(minority), levels - 1), np.arange(len(minority))
    for current in range(levels - 1):
        if not len(remaining):
            break
        search = Neighbours(n_neighbors=min(k, len(remaining))).fit(minority[remaining])
        nearest = np.unique(search.kneighbors(majority, return_distance=False))
        level[remaining[nearest]] = current
        remaining = np.delete(remaining, nearest)
    return level

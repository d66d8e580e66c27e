"""The majority-weighted minority oversampling technique (MWMOTE)."""

from typing import ClassVar

import numpy as np
from sklearn.metrics import pairwise_distances_chunked

from skewlab.data.parameters import Count, Positive, parameters
from skewlab.numerics.neighbours import Neighbours
from skewlab.resamplers.cbso import cluster_partners, cluster_rows
from skewlab.resamplers.oversampler import NothingToDo, OverSampler


@parameters
class MWMOTE(OverSampler):
    """Weight minority rows by their closeness to the majority's border, and interpolate within minority clusters.

    Parameters
    ----------
    k_neighbors : int
        A minority row with no row of its class among this many nearest is noise, and gets no weight (k1).
    majority_neighbors : int
        The border is this many nearest rows of other classes for each minority row (k2).
    minority_neighbors : int or None
        How many of its nearest minority rows a border row gives weight to (k3). None is half of the class.
    closeness_cap : float
        The most that the number of features over a distance counts for (Cf(th)).
    reach : float
        Clusters merge up to this many times the mean distance from a minority row to its nearest (Cp).
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Barua, Islam, Yao and Murase, IEEE Transactions on Knowledge and Data Engineering 26(2), 2014.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(MWMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    most_rows: ClassVar[int] = 250_000

    k_neighbors: Count = 5
    majority_neighbors: Count = 3
    minority_neighbors: Count | None = None
    closeness_cap: Positive = 5.0
    reach: Positive = 3.0

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        minority, majority = points[labels == label], points[labels != label]
        nearest = self._search(self.k_neighbors, len(points)).fit(points).kneighbors(minority, return_distance=False)
        clean = (labels[nearest[:, 1:]] == label).any(1)
        distinct, distinct_index = np.unique(minority, axis=0, return_inverse=True)
        distinct_clean = distinct[np.unique(distinct_index[clean])]
        if len(distinct_clean) < 2:
            raise NothingToDo("fewer than two of its distinct rows have a neighbour of their class")
        search = Neighbours(n_neighbors=min(self.majority_neighbors, len(majority))).fit(majority)
        border = majority[np.unique(search.kneighbors(minority[clean], return_distance=False))]
        k = min(self.minority_neighbors or len(minority) // 2, int(clean.sum()))
        weights = selection_weights(border, minority[clean], k, self.closeness_cap)
        clusters = cluster_rows(distinct, self.reach, distinct_clean)
        rng = np.random.default_rng([self._seed, label])
        drawn = rng.choice(distinct_index[clean], count, p=weights / weights.sum())
        partners = cluster_partners(clusters, drawn, rng)
        return distinct[drawn] + rng.random((count, 1)) * (distinct[partners] - distinct[drawn])


def selection_weights(border: np.ndarray, minority: np.ndarray, k: int, cap: float) -> np.ndarray:
    """For each minority row, the sum of closeness x density over the border rows that have it among their `k` nearest.

    The paper's CMAX multiplies every weight alike, so it is left out.
    """
    weights = np.zeros(len(minority))
    for distances in pairwise_distances_chunked(border, minority, working_memory=32):
        nearest = np.argpartition(distances, k - 1)[:, :k]
        closeness = 1 / (np.take_along_axis(distances, nearest, 1) / border.shape[1]).clip(1 / cap)
        density = closeness / closeness.sum(1, keepdims=True)
        weights += np.bincount(nearest.ravel(), (closeness * density).ravel(), len(minority))
    return weights

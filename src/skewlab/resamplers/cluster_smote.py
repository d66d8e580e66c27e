"""K-means centroids for the majority, and SMOTE for the minority."""

import numpy as np

from skewlab.data.parameters import Share, parameters
from skewlab.numerics.kmeans import kmeans
from skewlab.numerics.quotas import quotas
from skewlab.resamplers.smote import SMOTE

MOST_PAIRS = 4_000_000  # of a row and a centre, in one run of k-means
REGIONS = 8


@parameters
class ClusterSMOTE(SMOTE):
    """Reduce the majority to k-means centroids, then raise the minority to meet it with SMOTE.

    Parameters
    ----------
    meet : float
        The size at which the classes meet, on a log scale from the smallest class (0) to the largest (1).
    k_neighbors : int
        How many neighbours a row has to choose from; fewer in a class that is too small.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn, for the SMOTE step, which sees the classes once they are reduced. A class that a dict
        or a callable names is not reduced.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    The resampling of a rival in Wang, Yan and Jiang, Computer Systems & Applications 30(10), 2021.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(100, 2)), np.repeat([0, 1], [90, 10])
    >>> np.bincount(ClusterSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [30, 30]
    """

    meet: Share = 0.5

    def _fit_resample(self, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts, size = np.bincount(labels), self._size(np.bincount(labels))
        named = () if isinstance(self.sampling_strategy, str | float) else self._wanted
        large = [label for label, count in enumerate(counts) if count > size and label not in named]
        whole = ~np.isin(labels, large)
        points = np.vstack([points[whole], *(centroids(points[labels == label], size, self._seed) for label in large)])
        labels = np.r_[labels[whole], np.repeat(np.array(large, int), size)]
        if isinstance(self.sampling_strategy, float) and counts.min() + 1 > size * self.sampling_strategy:
            self._wanted, self.sampling_strategy_ = {}, {}  # the reduction alone has reached the ratio
        elif not named:
            self._plan(labels, self.classes_)
        return (points, labels) if large and not any(self._wanted.values()) else super()._fit_resample(points, labels)

    def _size(self, counts: np.ndarray) -> int:
        size = counts.min() ** (1 - self.meet) * counts.max() ** self.meet
        if isinstance(self.sampling_strategy, float):
            size = max(size, counts.min() / self.sampling_strategy)
        return round(float(size))


def centroids(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The centres of `count` clusters. Many points are first divided into regions, each with its share of them."""
    if len(points) * count <= MOST_PAIRS or count <= REGIONS:
        return np.asarray(kmeans(points, count, seed, init="random").cluster_centers_)
    region = kmeans(points[:: max(1, len(points) // 5000)], REGIONS, seed).predict(points)
    if np.bincount(region).max() > 0.9 * len(points):  # mostly copies of one row, which k-means cannot divide
        region = np.arange(len(points)) % REGIONS
    sizes = np.bincount(region)
    shares = quotas(count, sizes, sizes)
    return np.vstack([centroids(points[region == part], share, seed) for part, share in enumerate(shares) if share])

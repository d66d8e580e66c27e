"""Cluster-based synthetic oversampling (CBSO)."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.neighbors import NearestNeighbors

from skewlab.data.parameters import Count, Positive, parameters
from skewlab.resamplers.neighbours import CELL_ROWS, cells
from skewlab.resamplers.oversampler import NothingToDo, OverSampler


@parameters
class CBSO(OverSampler):
    """Draw minority rows as ADASYN weights them, and make each new row between one and another of its cluster.

    A drawn row that is alone in its cluster is copied.

    Parameters
    ----------
    k_neighbors : int
        A row's weight is the share of other classes among this many nearest rows.
    reach : float
        Clusters merge up to this many times the mean distance from a minority row to its nearest.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    Attributes
    ----------
    details_ : dict
        For each class, its `clusters`, and how many of its new rows were `copied`.

    References
    ----------
    Barua, Islam and Murase, International Conference on Neural Information Processing, 2011.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(CBSO(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    k_neighbors: Count = 5
    reach: Positive = 1.3

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        weights = self._other_class_share(points, labels, self.k_neighbors)[labels == label]
        if not weights.any():
            raise NothingToDo("none of its rows has a neighbour of another class")
        distinct, distinct_index = np.unique(points[labels == label], axis=0, return_inverse=True)
        if len(distinct) == 1:
            raise NothingToDo("its rows are all the same")
        if len(distinct) > CELL_ROWS:
            self._note(f"A class of over {CELL_ROWS:,} distinct rows was clustered in parts of at most that many.")
        clusters, rng = cluster_rows(distinct, self.reach), np.random.default_rng([self._seed, label])
        drawn = rng.choice(distinct_index, count, p=weights / weights.sum())
        partners = cluster_partners(clusters, drawn, rng)
        name, copied = str(self.classes_[label]), int((partners == drawn).sum())
        self.details_.setdefault("clusters", {})[name] = int(clusters.max()) + 1
        self.details_.setdefault("copied", {})[name] = copied
        if copied == count:
            self._note(f'Every row drawn of class "{name}" is alone in its cluster, and was copied.', fell_back=True)
        return distinct[drawn] + rng.random((count, 1)) * (distinct[partners] - distinct[drawn])


def _mean_nearest_distance(rows: np.ndarray) -> float:
    """The mean distance from a row to its nearest."""
    search = NearestNeighbors(n_neighbors=1, algorithm="brute")
    return float(np.concatenate([search.fit(rows[cell]).kneighbors()[0] for cell in cells(rows, CELL_ROWS)]).mean())


def cluster_rows(rows: np.ndarray, reach: float, typical: np.ndarray | None = None) -> np.ndarray:
    """Each row's cluster from 0, by average linkage up to `reach` times the mean nearest distance of `typical` rows."""
    limit, clusters = reach * _mean_nearest_distance(rows if typical is None else typical), np.full(len(rows), -1)
    for cell in cells(rows, CELL_ROWS):
        clusters[cell] = clusters.max() + fcluster(linkage(rows[cell], "average"), limit, "distance")
    return clusters


def cluster_partners(clusters: np.ndarray, drawn: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each drawn row, another of its cluster at random; itself if there is none."""
    members, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    size, first = sizes[clusters[drawn]], (sizes.cumsum() - sizes)[clusters[drawn]]
    own = np.argsort(members)[drawn] - first
    return members[first + (own + rng.integers(1, size.clip(2))) % size]

"""Density-based SMOTE."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

from skewlab.data.parameters import Positive, Several, Share, parameters
from skewlab.resamplers.oversampler import NothingToDo, OverSampler

MOST_ROWS = 10_000  # of a class; the graph of a dense one grows with the square of its rows


@parameters
class DBSMOTE(OverSampler):
    """Cluster the minority with DBSCAN, and make new rows along the shortest paths from its rows to their centres.

    Rows that DBSCAN calls noise stay, and no new row comes from them. Copies of a row count as one.

    Parameters
    ----------
    min_samples : int
        The rows within `eps` of a row, itself included, that make it a core row; fewer in a class that is too small.
    eps : float or None
        The longest edge, in z-scores. None takes the least that makes `core_share` of the rows core rows.
    core_share : float
        Used when `eps` is None.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    Attributes
    ----------
    details_ : dict
        For each class, its `eps`, its `clusters` and its rows of `noise`.

    References
    ----------
    Bunkhumpornpat, Sinapiromsaran and Lursinsap, Applied Intelligence 36, 2012.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(DBSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    min_samples: Several = 5
    eps: Positive | None = None
    core_share: Share = 0.9

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        rows, rng = np.unique(points[labels == label], axis=0), np.random.default_rng([self._seed, label])
        if len(rows) == 1:
            raise NothingToDo("its rows are all the same")
        if len(rows) > MOST_ROWS:
            self._note(f"New rows of a class of over {MOST_ROWS:,} distinct rows come from that many, drawn at random.")
            rows = rng.choice(rows, MOST_ROWS, replace=False)
        graph, clusters = self._cluster(rows, str(self.classes_[label]))
        towards = next_towards_centre(rows, graph, clusters)
        if (towards < 0).all():
            raise NothingToDo("DBSCAN finds no cluster at this eps")
        starts = edge_on_path(towards, rng.choice(np.flatnonzero(towards >= 0), count), rng)
        return rows[starts] + rng.random((count, 1)) * (rows[towards[starts]] - rows[starts])

    def _cluster(self, rows: np.ndarray, name: str) -> tuple[csr_matrix, np.ndarray]:
        """The distances between rows within eps of each other, and each row's cluster; -1 for noise."""
        others = self._neighbours(self.min_samples - 1, len(rows))
        search = NearestNeighbors(n_neighbors=others, algorithm="brute").fit(rows)
        eps = self.eps or float(np.quantile(search.kneighbors()[0][:, -1], self.core_share, method="inverted_cdf"))
        radius = eps + 1e-6  # or rounding would decide which of several equal distances lie within it
        graph = search.radius_neighbors_graph(rows, radius, mode="distance", sort_results=True)
        clusters = DBSCAN(radius, min_samples=others + 1, metric="precomputed").fit_predict(graph)
        for key, value in {"eps": eps, "clusters": int(clusters.max()) + 1, "noise": int((clusters < 0).sum())}.items():
            self.details_.setdefault(key, {})[name] = value
        return graph, clusters


def next_towards_centre(rows: np.ndarray, graph: csr_matrix, clusters: np.ndarray) -> np.ndarray:
    """Each row's next row on its shortest path to the row nearest its cluster's mean; -1 for that row and for noise."""
    towards = np.full(len(rows), -1)
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        centre = np.linalg.norm(rows[members] - rows[members].mean(0), axis=1).argmin()
        predecessor = dijkstra(graph[members][:, members], directed=False, indices=centre, return_predecessors=True)[1]
        towards[members[predecessor >= 0]] = members[predecessor[predecessor >= 0]]
    return towards


def edge_on_path(towards: np.ndarray, drawn: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each drawn row, the outer end of an edge of its path, each edge as likely as another."""
    lengths, ahead = np.zeros(len(towards), int), towards.copy()
    while (ahead >= 0).any():
        walking = ahead >= 0
        lengths += walking
        ahead[walking] = towards[ahead[walking]]
    starts, steps = drawn.copy(), rng.integers(lengths[drawn])
    for step in range(steps.max()):
        starts[steps > step] = towards[starts[steps > step]]
    return starts

"""Exact nearest neighbours, several times as fast as scikit-learn finds them in a large table.

A float32 pass bounds each query's distance to every group of points from below. Only the nearest few groups are then
measured in float64. A query that this leaves in doubt, as a tie does, goes to scikit-learn, so the answer is its own.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from skewlab.numerics.threads import one_blas_thread, usable_threads

FEWEST_POINTS = 2_000
FEWEST_QUERIES = 128
MOST_NEIGHBOURS = 24
TILE = 2**18  # distances at a time, few enough to stay in the processor's cache
TIE_TOLERANCE = 1e-11  # two squared distances that differ by less than this share of the squared lengths
STABLE_BATCH = 1025  # with fewer queries than this, scikit-learn lists tied points in another order
PADDING_DISTANCE = 1e30


class Neighbours(NearestNeighbors):
    """scikit-learn's Euclidean search, which finds the same indices sooner."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.points_ = np.asarray(X)
        super().fit(X)
        return self

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        exact, k = super().kneighbors, n_neighbors or self.n_neighbors
        if return_distance:
            return exact(X, k)
        if X is not None:
            return nearest(self.points_, X, k, lambda uncertain: exact(uncertain, k, False))
        indices = self.kneighbors(self.points_, k + 1, False)
        others = indices != np.arange(len(indices))[:, None]
        others[others.all(1), 0] = False  # the point has more than k copies, and is not among those found
        return indices[others].reshape(-1, k)


def nearest(
    points: np.ndarray, queries: np.ndarray, k: int, exact: Callable[[np.ndarray], np.ndarray], ordered: bool = True
) -> np.ndarray:
    """The indices of each query's `k` nearest points. `exact` gives those of any queries, slowly."""
    count, features = points.shape
    tree_is_quicker = features <= 15 and count > 50 * 2**features
    if count < FEWEST_POINTS or len(queries) < FEWEST_QUERIES or k > MOST_NEIGHBOURS or tree_is_quicker:
        return exact(queries)
    screen = _Screen(points, k, ordered)
    parts = np.array_split(queries, math.ceil(len(queries) / screen.batch))
    with one_blas_thread(), ThreadPoolExecutor(usable_threads()) as pool:
        trial = screen.search(queries[:: len(queries) // FEWEST_QUERIES])
        if (trial[:, 0] < 0).mean() > 0.5:  # a table of few distinct values
            return exact(queries)
        indices = np.concatenate(list(pool.map(screen.search, parts)))
    uncertain = indices[:, 0] < 0
    if uncertain.any():
        if ordered:
            uncertain[:STABLE_BATCH] = True
        indices[uncertain] = exact(queries[uncertain])
    return indices


class _Screen:
    """Screens groups of points in float32, and measures only the nearest groups exactly.

    Point i is in group i mod `groups`. It is stored as (-2 x point, its squared length), so that one matrix product
    with (query, 1) gives the squared distance, less the query's own squared length.
    """

    def __init__(self, points: np.ndarray, k: int, ordered: bool) -> None:
        count, features = points.shape
        self.k, self.ordered, self.centre = k, ordered, points.mean(0)
        self.groups = min(count, 64 * math.ceil(math.sqrt(count * (k + 1)) / 20))
        self.batch = max(64, TILE // self.groups)
        self.rounding = 2 * (features + 4) * float(np.finfo(np.float32).eps)
        rows = np.zeros((math.ceil(count / self.groups) * self.groups, features + 1))
        centred = np.subtract(points, self.centre, out=rows[:count, :-1])
        rows[:count, -1], rows[count:, -1] = np.vecdot(centred, centred), PADDING_DISTANCE
        centred *= -2
        self.members = rows.reshape(-1, self.groups, features + 1).transpose(1, 0, 2)
        self.layers = self.members.transpose(1, 2, 0).astype(np.float32, order="C")
        self.layers[:, -1] *= 1 - self.rounding

    def search(self, queries: np.ndarray) -> np.ndarray:
        """The indices of the nearest points; -1 for a query whose answer is uncertain."""
        centred = queries - self.centre
        length, rows = np.vecdot(centred, centred), np.column_stack([centred, np.ones(len(queries))])
        rows_float32 = rows.astype(np.float32)
        lower_bounds = rows_float32 @ self.layers[0]
        tile = np.empty_like(lower_bounds)
        for layer in self.layers[1:]:
            np.minimum(lower_bounds, np.matmul(rows_float32, layer, out=tile), out=lower_bounds)
        order = np.argpartition(lower_bounds, self.k + 1)
        groups, each = order[:, : self.k + 1], np.arange(len(queries))[:, None]
        next_bound = lower_bounds[each, order[:, self.k + 1, None]] - self.rounding * length[:, None]
        distances = np.hstack([(self.members[group] @ rows[..., None])[..., 0] for group in groups.T])
        best = np.argpartition(distances, self.k)[:, : self.k + 1]
        best = best[each, distances[each, best].argsort()]
        found = distances[each, best]
        found[:, -1:] = np.minimum(found[:, -1:], next_bound)
        margins = np.diff(found if self.ordered else found[:, -2:])
        sure = margins.min(1) > TIE_TOLERANCE * (length + self.centre @ self.centre + np.abs(found[:, -2]))
        slot, layer = np.divmod(best[:, :-1], len(self.layers))
        return np.where(sure[:, None], layer * self.groups + groups[each, slot], -1)

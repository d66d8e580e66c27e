"""Every row's nearest neighbours, at a cost that grows in line with the rows of a large table."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from skewlab.data.progress import report_progress
from skewlab.numerics.neighbours import Neighbours

EXACT_ROWS = 20_000
CELL_ROWS = 5_000
APPROXIMATE = (
    f"With over {EXACT_ROWS:,} rows, each row's neighbours were sought among at most {CELL_ROWS:,} rows around it."
)


def cells(points: np.ndarray, most: int) -> list[np.ndarray]:
    """The rows' indices in groups of at most `most` that lie together, by halving along the axis of most variance."""
    done, waiting = [], [np.arange(len(points))]
    while waiting:
        cell = waiting.pop()
        if len(cell) <= most:
            done.append(cell)
            continue
        sample = points[cell[:: max(1, len(cell) // 1000)]]
        axis = randomized_svd(sample - sample.mean(0), 1, random_state=0)[2][0]
        waiting += np.array_split(cell[np.argsort(points[cell] @ axis, kind="stable")], 2)
    return done


def other_class_neighbours(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """For each row, how many of its `k` nearest have another label. Past `EXACT_ROWS`, the nearest in its cell."""
    groups = cells(points, EXACT_ROWS if len(points) <= EXACT_ROWS else max(CELL_ROWS, 2 * k + 2))
    counts = np.empty(len(points), int)
    for done, cell in enumerate(groups, 1):
        nearest = Neighbours(n_neighbors=k, algorithm="brute").fit(points[cell]).kneighbors(return_distance=False)
        counts[cell] = (labels[cell][nearest] != labels[cell, None]).sum(1)
        report_progress("neighbour search", done, len(groups))
    return counts

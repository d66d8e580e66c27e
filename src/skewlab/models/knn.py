"""Nearest neighbours."""

from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.stock import Stock
from skewlab.numerics.neighbours import nearest
from skewlab.numerics.threads import steady_neighbours


@parameters
class KNN(Stock):
    """A vote of the nearest training rows.

    Parameters
    ----------
    n_neighbors : int
        How many rows vote; all of them if there are fewer.
    weights : {"uniform", "distance"}
        Whether nearer rows count for more.

    Examples
    --------
    >>> KNN(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    most_rows: ClassVar[int] = 500_000

    n_neighbors: Count = 5
    weights: Literal["uniform", "distance"] = "uniform"

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        # Categories put many rows at one distance, and the first of them would always win: the real ones, or in a
        # sorted file those of one class.
        order = (
            np.random.default_rng(self._seed).permutation(len(labels)) if training.rows.levels.any() else slice(None)
        )
        self.points_, self.labels_ = inputs[order], labels[order]
        super()._fit(self.points_, self.labels_, weights, training)

    def scores(self, rows: Rows) -> np.ndarray:
        with steady_neighbours(rows.values):
            return super().scores(rows)

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        if self.weights == "distance":
            return super()._predict(inputs)
        exact = partial(self.estimator_.kneighbors, return_distance=False)
        votes = self.labels_[nearest(self.points_, inputs, self.estimator_.n_neighbors, exact, ordered=False)]
        return np.mean(votes[..., None] == np.arange(self.class_count_), axis=1)

    def _estimator(self, rows: int) -> Any:
        return KNeighborsClassifier(min(self.n_neighbors, rows), weights=self.weights)

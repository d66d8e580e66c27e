"""A random forest."""

from typing import Any, Literal

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from skewlab.data.parameters import Count, Share, parameters
from skewlab.data.rows import TrainingSet
from skewlab.models.stock import Stock


@parameters
class RandomForest(Stock):
    """An average of decision trees, each grown on a bootstrap sample with random features at each split.

    Parameters
    ----------
    n_estimators : int
        How many trees.
    max_depth : int or None
        The most splits from the root to a leaf.
    min_samples_leaf : int
        The fewest rows in a leaf.
    max_features : "sqrt" or float
        How many features a split chooses from, or what share of them.
    n_jobs : int or None
        How many threads grow the trees; None uses every core.

    Examples
    --------
    >>> RandomForest(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 200
    max_depth: Count | None = None
    min_samples_leaf: Count = 1
    max_features: Literal["sqrt"] | Share = "sqrt"
    n_jobs: Count | None = None

    def lighter_settings(self, rows: int) -> dict[str, Any]:
        return {"n_estimators": min(self.n_estimators, 100)}

    def _estimator(self, rows: int) -> Any:
        return self._forest().set_params(
            n_estimators=self.n_estimators,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            max_features=self.max_features if self.max_features == "sqrt" else float(self.max_features),
            n_jobs=self.n_jobs or -1,
            random_state=self._seed,
        )

    def _forest(self) -> Any:
        return RandomForestClassifier()

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        super()._fit(inputs, labels, weights, training)
        self.estimator_.n_jobs = 1  # threads would add up the trees' votes in no fixed order

"""A balanced random forest."""

from typing import Any

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier

from skewlab.data.rows import TrainingSet
from skewlab.models.random_forest import RandomForest


class BalancedForest(RandomForest):
    """A random forest whose trees each draw, with replacement, as many rows of every class as the rarest has.

    Its parameters are those of `RandomForest`.

    References
    ----------
    Chen, Liaw and Breiman, Using Random Forest to Learn Imbalanced Data, UC Berkeley, 2004.

    Examples
    --------
    >>> BalancedForest(random_state=0).fit([[0], [1], [2], [3], [8], [9]], list("aaaabb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    def _forest(self) -> Any:
        return BalancedRandomForestClassifier(sampling_strategy="all", replacement=True, bootstrap=False)

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        super()._fit(inputs, labels, weights, training)
        # Each tree's list of rows would swell a saved model, and prediction needs only the trees.
        del self.estimator_.samplers_, self.estimator_.pipelines_, self.estimator_.base_sampler_

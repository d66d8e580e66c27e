"""Logistic regression."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from skewlab.data.parameters import Positive, parameters
from skewlab.data.rows import Rows
from skewlab.models.one_shot import margins_to_terms
from skewlab.models.stock import Stock


@parameters
class Logistic(Stock):
    """Logistic regression with a ridge penalty.

    Parameters
    ----------
    C : float
        The inverse of the penalty's strength.

    Examples
    --------
    >>> Logistic(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    C: Positive = 1.0

    def feature_terms(self, encoded: Rows, typical: Rows) -> np.ndarray:
        centred = self._inputs(encoded) - self._inputs(typical).mean(0)
        terms = margins_to_terms(centred[:, None] * self.estimator_.coef_)
        return self._sum_by_feature(terms, encoded)

    def _estimator(self, rows: int) -> Any:
        return LogisticRegression(C=self.C, max_iter=1000)

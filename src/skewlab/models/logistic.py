"""Logistic regression."""

from typing import Any

from sklearn.linear_model import LogisticRegression

from skewlab.data.parameters import Positive, parameters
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

    def _estimator(self, rows: int) -> Any:
        return LogisticRegression(C=self.C, max_iter=1000)

"""Naive Bayes."""

from typing import Any

from sklearn.naive_bayes import GaussianNB

from skewlab.data.parameters import Positive, parameters
from skewlab.models.stock import Stock


@parameters
class NaiveBayes(Stock):
    """Gaussian naive Bayes.

    Parameters
    ----------
    var_smoothing : float
        The share of the largest variance that is added to all, so that a column which is constant in one class, such
        as a rare category, does not decide alone.

    Examples
    --------
    >>> NaiveBayes(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    var_smoothing: Positive = 0.01

    def _estimator(self, rows: int) -> Any:
        return GaussianNB(var_smoothing=self.var_smoothing)

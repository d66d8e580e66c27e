"""A support vector machine."""

from typing import Any, ClassVar, Literal

from sklearn.svm import SVC

from skewlab.data.parameters import Positive, parameters
from skewlab.models.stock import Stock


@parameters
class SVM(Stock):
    """An exact support vector machine. Its score is the logistic function of its margin.

    Parameters
    ----------
    C : float
        What a row inside the margin costs.
    kernel : {"rbf", "linear", "poly"}
        The kernel.
    gamma : "scale" or float
        The kernel's inverse width.

    Examples
    --------
    >>> SVM(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    most_rows: ClassVar[int] = 100_000

    C: Positive = 1.0
    kernel: Literal["rbf", "linear", "poly"] = "rbf"
    gamma: Literal["scale"] | Positive = "scale"

    def _estimator(self, rows: int) -> Any:
        return SVC(C=self.C, kernel=self.kernel, gamma=self.gamma, cache_size=500)

"""A support vector machine."""

from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.svm import SVC

from skewlab.data.parameters import Positive, parameters
from skewlab.data.rows import TrainingSet
from skewlab.models.stock import Stock
from skewlab.numerics.kernels import log_kernel_blocks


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

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        self.estimator_ = self._estimator(len(labels))
        if self.gamma == "scale":  # scikit-learn's formula, because `_margins` needs the number
            self.estimator_.set_params(gamma=float(1 / (inputs.shape[1] * inputs.var() or 1)))
        self.estimator_.fit(inputs, labels, weights)

    def _margins(self, inputs: np.ndarray) -> np.ndarray:
        """Of two classes and the Gaussian kernel, by matrix products; libsvm takes one pair of rows at a time."""
        machine = self.estimator_
        if self.kernel != "rbf" or self.class_count_ > 2:
            return super()._margins(inputs)
        blocks = log_kernel_blocks(inputs, machine.support_vectors_, machine.gamma)
        sums = [np.exp(block, out=block) @ machine.dual_coef_[0] for block in blocks]
        return np.concatenate(sums) + machine.intercept_[0]

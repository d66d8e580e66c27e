"""The base of all representations."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin

from skewlab.columns.estimators import TableEstimator
from skewlab.data.parameters import check_parameters
from skewlab.data.rows import Rows


class Representation(TransformerMixin, TableEstimator):
    """A transformer that the pipeline drives through `learn` and `encode`."""

    gives: ClassVar[str] = "vectors"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from an array or a DataFrame. Labels are not used."""
        check_parameters(self)
        return self.learn(self._learn_columns(X))

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """`fit` and `transform`, reading the rows once."""
        check_parameters(self)
        rows = self._learn_columns(X)
        return self.learn(rows).show(rows)

    def transform(self, X: Any) -> np.ndarray:
        """The rows as vectors, or as images of shape (rows, channels, height, width)."""
        return self.show(self._read(X))

    def learn(self, rows: Rows) -> Self:
        """Learn from real training rows."""
        raise NotImplementedError

    def encode(self, rows: Rows) -> np.ndarray:
        """The matrix that a model keeps for these rows."""
        raise NotImplementedError

    def show(self, rows: Rows) -> np.ndarray:
        """What the rows look like to a model."""
        return self.encode(rows)

    def check_size(self, counts: np.ndarray, features: int) -> None:
        """Raise `Refusal` if training rows with these class counts are past the method's limit."""

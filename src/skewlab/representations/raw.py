"""Rows as plain vectors."""

from typing import Self

import numpy as np

from skewlab.columns.vectors import OneHotScaler
from skewlab.data.rows import Rows
from skewlab.representations.base import Representation


class Raw(Representation):
    """Z-scores for numbers and one-hot codes for categories. A missing number gets the median and a 0/1 indicator.

    Examples
    --------
    >>> Raw().fit_transform([[1.0, "a"], [3.0, "b"]]).tolist()
    [[-1.0, 1.0, 0.0], [1.0, 0.0, 1.0]]
    """

    def learn(self, rows: Rows) -> Self:
        self.vectoriser_ = OneHotScaler.fit(rows)
        return self

    def encode(self, rows: Rows) -> np.ndarray:
        return self.vectoriser_.encode(rows)

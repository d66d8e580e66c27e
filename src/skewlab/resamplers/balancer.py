"""What the pipeline asks of every resampler."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator

from skewlab.data.class_settings import Subset
from skewlab.data.errors import check_limit
from skewlab.data.rows import Rows, RowSampler


@dataclass
class Resampled:
    """Rows after resampling.

    Attributes
    ----------
    rows, labels
        In the user's units, with classes as codes.
    origin
        For each row, its index before resampling; -1 for a synthetic one.
    notes
        What was decided for the user, a sentence each.
    fell_back
        Whether another method stood in for this one, or it did nothing.
    details
        What the method recorded, as plain JSON.
    """

    rows: Rows
    labels: np.ndarray
    origin: np.ndarray
    notes: list[str] = field(default_factory=list)
    fell_back: bool = False
    details: dict[str, Any] = field(default_factory=dict)


class Balancer(BaseEstimator):
    """A method that changes the rows once, or how much each counts, or both. This base does neither."""

    most_rows: ClassVar[int] = 20_000_000
    _subset: Subset | None = None

    def for_subset(self, subset: Subset | None) -> Self:
        """Tell this copy that it gets only some of the rows, so that it adjusts the counts in `sampling_strategy`."""
        self._subset = subset
        return self

    def resample(self, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> Resampled:
        """The rows to train on. `labels` are indices into `classes`, and every class has a row."""
        return Resampled(rows, labels, np.arange(len(rows)))

    def costs(self, counts: np.ndarray) -> np.ndarray | None:
        """What an error on each class costs, given the class counts before resampling."""
        return None

    def row_sampler(self, labels: np.ndarray) -> RowSampler | None:
        """What draws the rows of each epoch."""
        return None

    def check_size(self, counts: np.ndarray, features: int) -> None:
        """Raise `Refusal` if training rows with these class counts are past the method's limit."""
        check_limit(self, self.most_rows, counts.sum(), "training rows", "Use resampler=smote, or fewer rows.")

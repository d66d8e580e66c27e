"""The values that pass between a resampler, a representation and a model."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from skewlab.data.class_settings import Subset

UNSEEN = np.copysign(np.nan, -1)  # a category that training lacked: missing to all code that does not look at its sign


@dataclass(frozen=True)
class Rows:
    """A table as one matrix, in the user's units.

    Attributes
    ----------
    values
        Rows by features. A category stands as its code, a date as days, and a missing value as NaN.
    levels
        For each feature, how many categories it has; 0 for a number.
    dates
        The positions of the columns of dates.
    texts
        For the position of each column of free text, its distinct texts. A value there is a position among them.
    """

    values: np.ndarray
    levels: np.ndarray
    dates: tuple[int, ...] = ()
    texts: dict[int, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: Any) -> "Rows":
        numbered = isinstance(which, np.ndarray) and which.dtype.kind == "i"  # `take` is twice as fast as indexing
        return replace(self, values=self.values.take(which, axis=0) if numbered else self.values[which])


class RowSampler(Protocol):
    """The two seams of training: which rows this epoch, and what to do after it."""

    adapts: bool
    weights: np.ndarray

    def draw(self) -> np.ndarray:
        """The indices of the rows for the next epoch."""

    def update(self, judged: np.ndarray, wrong: np.ndarray) -> None:
        """Learn that of the rows at the indices `judged`, those marked `wrong` were misclassified."""


class FittedRepresentation(Protocol):
    """A fitted representation, as a model sees it."""

    def encode(self, rows: Rows) -> np.ndarray:
        """The rows as plain numbers."""


@dataclass(frozen=True)
class Bags:
    """The real training rows in folds, for a model that trains on all but one fold at a time.

    Attributes
    ----------
    rows, labels, weights
        The user's columns, before any encoding or resampling; each row's class; and its weight, or None.
    folds
        Gives each row's fold, or -1 if it is never held out.
    without
        Gives the training set of the other folds, resampled by themselves, with this one as its validation rows.
    """

    rows: Rows
    labels: np.ndarray
    weights: np.ndarray | None
    folds: Callable[[], np.ndarray]
    without: Callable[[int], "TrainingSet"]

    @property
    def fold_count(self) -> int:
        """How many folds there are; 1 if no row can be held out."""
        return max(int(self.folds().max()) + 1, 1)


class Validation(NamedTuple):
    """Rows to stop early by, with their classes and weights."""

    rows: Rows
    labels: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class TrainingSet:
    """All that a model may learn from.

    Attributes
    ----------
    rows, labels
        The rows after resampling, and their classes as codes from 0.
    classes
        How many classes there are.
    class_names
        The user's label for each code.
    representation
        Fitted on the real training rows.
    source
        The rows before resampling.
    valid_rows, valid_labels, valid_weights
        Real rows for early stopping; None unless the model holds some out.
    sampler
        Draws the rows of each epoch; None gives each row once.
    costs
        What an error on each class costs; None when all cost the same.
    weights
        What each of `rows` counts for; None when all count the same.
    subset
        How to adjust the counts in a `sampling_strategy`; None if these are all the training rows.
    features
        The fitted `Features` that made these rows of the user's columns.
    bags
        The same rows in folds.
    read
        Turns a table with the columns of the training table, such as a model's parameter may hold, into rows.
    deadline
        The `time.monotonic()` at which a member of a blend stops training.
    """

    rows: Rows
    labels: np.ndarray
    classes: int
    class_names: np.ndarray
    representation: FittedRepresentation
    source: Rows
    valid_rows: Rows | None = None
    valid_labels: np.ndarray | None = None
    valid_weights: np.ndarray | None = None
    sampler: RowSampler | None = None
    costs: np.ndarray | None = None
    weights: np.ndarray | None = None
    subset: Subset | None = None
    features: Any = None
    bags: Bags | None = None
    read: Callable[[Any], Rows] | None = None
    deadline: float = np.inf

    def validation(self, labels: np.ndarray, weights: np.ndarray | None) -> Validation | None:
        """The validation rows, weighted to these training rows' class shares, or resampling would stop a model."""
        if self.valid_rows is None or self.valid_labels is None:
            return None
        own = np.ones(len(self.valid_labels)) if self.valid_weights is None else self.valid_weights
        wanted, held = np.bincount(labels, weights), np.bincount(self.valid_labels, own)
        return Validation(self.valid_rows, self.valid_labels, own * wanted[self.valid_labels] / held[self.valid_labels])

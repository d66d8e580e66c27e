"""What the encoders of dates, codes and free text have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from skewlab.data.rows import Rows


@dataclass(frozen=True)
class Supervision:
    """The labels of the training rows, and how to learn from them without showing a row its own.

    Attributes
    ----------
    labels, weights
        Each row's class as a code, and its weight; None if all weigh the same.
    folds
        Gives each row's fold, from 0. A row's features are learned from the other folds. The rows of fold -1 belong
        to a class that is too small to hold any of it out.
    in_time
        Says whether each fold is a stretch of time.
    groups
        Gives each row's group or copied record as a code; None if each row stands alone.
    """

    labels: np.ndarray
    weights: np.ndarray | None
    folds: Callable[[], np.ndarray]
    in_time: Callable[[], bool] = lambda: False
    groups: Callable[[], np.ndarray | None] = lambda: None


class FeatureEncoder(Protocol):
    """Makes numeric features of some of the user's columns."""

    @property
    def columns(self) -> list[int]:
        """The positions of the columns that it reads."""

    def transform(self, rows: Rows) -> np.ndarray:
        """Rows by features."""

"""Score a value that training says nothing about as the mean over the values that its column did have."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from skewlab.columns.weights import sample_by_weight
from skewlab.data.rows import Rows

STAND_INS = 16
SAMPLE = 1000
FEWEST_MISSING, LEAST_SHARE = 10, 0.02  # fewer missing values than both teach a model nothing that it can rely on


@dataclass
class StandIns:
    """Ordinary values of each column. Without them a tree sends an unknown value down one side, often its extreme.

    Attributes
    ----------
    values
        `STAND_INS` rows, in which each column holds evenly spaced quantiles of its own in a random order.
    for_missing, for_unseen
        The columns in which they replace a missing value, and those in which they replace a new category.
    """

    values: np.ndarray
    for_missing: np.ndarray
    for_unseen: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, weights: np.ndarray | None, columns: list[int]) -> "StandIns":
        """Learn from training rows. The other `columns` have encoders that expect new values."""
        ordered = np.sort(rows.values[sample_by_weight(len(rows), weights, SAMPLE)], axis=0)
        values = ordered[((np.arange(STAND_INS) + 0.5) * len(ordered) / STAND_INS).astype(int)]
        is_chosen = np.isin(np.arange(len(rows.levels)), columns)
        is_rarely_missing = np.isnan(rows.values).sum(0) < min(FEWEST_MISSING, LEAST_SHARE * len(rows))
        shuffled = np.random.default_rng(0).permuted(values, axis=0)
        return cls(shuffled, is_chosen & is_rarely_missing, is_chosen & (rows.levels > 0))

    def average(self, function: Callable[[Rows], np.ndarray], rows: Rows) -> np.ndarray:
        """What a function gives each row; for a row with unknown values, its mean over the stand-ins."""
        unknown = np.isnan(rows.values)
        if unknown.any():
            unknown &= self.for_missing | (self.for_unseen & np.signbit(rows.values))  # the sign marks `UNSEEN`
        affected = np.flatnonzero(unknown.any(1))
        results = function(rows)
        step = max(len(rows) // STAND_INS, 64)  # so that no call is much larger than the first
        for chunk in (affected[start : start + step] for start in range(0, len(affected), step)):
            filled = np.where(unknown[chunk, None], self.values, rows.values[chunk, None])
            found = function(replace(rows, values=filled.reshape(-1, len(rows.levels))))
            results[chunk] = found.reshape(len(chunk), -1, *found.shape[1:]).mean(1)
        return results

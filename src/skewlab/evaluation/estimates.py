"""What one method's predictions on one data set say beyond its mean scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from skewlab.evaluation.chance import beats_chance, chance_levels
from skewlab.evaluation.intervals import FoldPredictions, Interval, ScoreFunction, mean_intervals
from skewlab.evaluation.predictions import classes_of, lacks_units, tested_folds
from skewlab.evaluation.record import RunRecord


class Estimates:
    """The intervals and chance levels of some runs that differ only in their seed.

    Attributes
    ----------
    intervals, chance
        By score; empty if no fold finished.
    """

    def __init__(
        self, runs: Sequence[RunRecord], dataset: dict[str, Any], functions: Mapping[str, ScoreFunction]
    ) -> None:
        classes, self._positive = classes_of(dataset)
        folds = [fold for run in runs for fold in tested_folds(run, classes, self._positive).values()]
        self._folds = folds
        self._lacks_units = any(map(lacks_units, runs))
        self._counts = [np.bincount(fold.labels, minlength=len(classes)) for fold in folds]
        self.intervals: dict[str, Interval] = mean_intervals(folds, self._positive, functions) if folds else {}
        self.chance = chance_levels(np.sum(self._counts, axis=0), self._positive) if folds else {}

    def bounds(self, score: str) -> tuple[float, float]:
        """A score's 95% interval; NaN if it has none."""
        return self.intervals[score].bounds() if score in self.intervals else (np.nan, np.nan)

    def no_better_than_chance(self, tried: int = 1) -> bool:
        """Whether the method, the best of `tried`, fails to rank the test rows better than a random order does."""
        if self._lacks_units:  # a few whole folds stand in for the groups, and too wide an interval proves nothing
            return False
        if not self.intervals or beats_chance(self.intervals, self._counts, self._positive, tried) is not False:
            return False
        return self._positive is not None or not any_class_beats_chance(self._folds, tried)


def any_class_beats_chance(folds: Sequence[FoldPredictions], tried: int) -> bool:
    """Whether some class is ranked above the rest. One tiny class makes the interval of a macro average too wide."""
    totals = np.bincount(np.concatenate([fold.labels for fold in folds]))
    for label in np.flatnonzero(totals).tolist():
        own = [_against_the_rest(fold, label) for fold in folds]
        counts = [np.bincount(fold.labels, minlength=2) for fold in own]
        if beats_chance(mean_intervals(own, 1), counts, 1, tried * len(totals)):
            return True
    return False


def _against_the_rest(fold: FoldPredictions, label: int) -> FoldPredictions:
    labels, predicted = (fold.labels == label).astype(int), (fold.predicted == label).astype(int)
    scores = np.column_stack([1 - fold.scores[:, label], fold.scores[:, label]])
    return FoldPredictions(labels, predicted, scores, None, {}, fold.units)

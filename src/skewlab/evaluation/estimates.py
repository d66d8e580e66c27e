"""What one method's predictions on one data set say beyond its mean scores."""

from collections.abc import Mapping, Sequence

import numpy as np

from skewlab.evaluation.chance import beats_chance, chance_levels, class_counts
from skewlab.evaluation.intervals import Interval, ScoreFunction, mean_intervals
from skewlab.evaluation.record import RunRecord
from skewlab.pipeline.predictions import Predictions


class Estimates:
    """The intervals and chance levels of some runs that differ only in their seed.

    Attributes
    ----------
    intervals, chance
        By score; empty if no fold finished.
    """

    def __init__(self, runs: Sequence[RunRecord], functions: Mapping[str, ScoreFunction]) -> None:
        self._folds = folds = [fold for run in runs if run.tested for fold in run.tested.folds().values()]
        self._has_coarse_units = any(run.details.get("coarse_units") for run in runs)
        self.intervals: dict[str, Interval] = mean_intervals(folds, functions) if folds else {}
        self.chance = chance_levels(np.sum(list(map(class_counts, folds)), axis=0), folds[0].positive) if folds else {}

    def bounds(self, score: str) -> tuple[float, float]:
        """A score's 95% interval; NaN if it has none."""
        return self.intervals[score].bounds() if score in self.intervals else (np.nan, np.nan)

    def no_better_than_chance(self, tried: int = 1) -> bool:
        """Whether the method, the best of `tried`, fails to rank the test rows better than a random order does."""
        if self._has_coarse_units:  # too wide an interval proves nothing
            return False
        if not self.intervals or beats_chance(self.intervals, self._folds, tried) is not False:
            return False
        return self._folds[0].positive is not None or not any_class_beats_chance(self._folds, tried)


def any_class_beats_chance(folds: Sequence[Predictions], tried: int) -> bool:
    """Whether some class is ranked above the rest. One tiny class makes the interval of a macro average too wide."""
    totals = np.bincount(np.concatenate([fold.labels for fold in folds]))
    for label in np.flatnonzero(totals).tolist():
        own = [_against_the_rest(fold, label) for fold in folds]
        if beats_chance(mean_intervals(own), own, tried * len(totals)):
            return True
    return False


def _against_the_rest(fold: Predictions, label: int) -> Predictions:
    scores = np.column_stack([1 - fold.scores[:, label], fold.scores[:, label]])
    labels = (fold.labels == label).astype(int)
    return Predictions.of_scores(["rest", fold.classes[label]], 1, scores, label=labels, unit=fold.units)

"""95% intervals of scores, by resampling the test rows with the delete-a-group jackknife (Kott, 2001).

The units are dealt into batches, and the scores are worked out again without each batch. A unit is a row, a group or a
block of time, and it leaves every fold that tests it at once, so repeats and seeds do not pass for further rows.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from skewlab.data.partition import groups_per_class
from skewlab.evaluation.jackknife import left_out_decisions, left_out_mean, left_out_ranking
from skewlab.evaluation.paired import DECIMALS, LEVEL
from skewlab.numerics.moments import moments
from skewlab.numerics.scores import squared_errors
from skewlab.pipeline.predictions import Predictions

MOST_BATCHES = 100
FUNCTION_BATCHES = 20  # for a score that has to be called again for each batch
TIME_BLOCKS = 20
CLEAR_SIGNAL = 5  # standard errors of AUC above 0.5 at which half of the extra variance is left


ScoreFunction = Callable[[Predictions], float]
"""Gives a fold's score."""


class Interval(NamedTuple):
    """A score, with what the jackknife says of it. The first three are NaN where the score is undefined.

    Attributes
    ----------
    error
        The standard error.
    bias
        How much higher the score is on so few rows than it would be on many. Average precision has such a bias.
    units
        How many units hold the rarest class.
    least, most
        The ends of the score's range.
    """

    score: float
    error: float
    bias: float
    units: int
    least: float = 0.0
    most: float = 1.0

    def bounds(self, level: float = LEVEL) -> tuple[float, float]:
        """The interval that misses in a share `level` of tables, around the score both with and without its bias."""
        from scipy.special import stdtrit

        if self.units < 2 or np.isnan(self.score + self.error):
            return np.nan, np.nan
        t = stdtrit(self.units - 1, 1 - level / 2)
        ends = [*self._around(self.score, t), *self._around(self.score - self.bias, t)]
        return float(max(min(ends), self.least)), float(min(max(ends), self.most))

    def widened(self, design_effect: float) -> "Interval":
        """The same, if so many rows tell as much as one independent row."""
        return self._replace(error=self.error * np.sqrt(design_effect))

    def _around(self, score: float, t: float) -> tuple[float, float]:
        """Wilson's interval, for as many rows as the standard error implies. A perfect score still gets a width."""
        width = self.most - self.least
        if np.isinf(width):
            return score - t * self.error, score + t * self.error
        observed, share = np.clip((np.array([self.score, score]) - self.least) / width, 0, 1)
        variance, error = round(observed * (1 - observed), DECIMALS), round(self.error / width, DECIMALS)
        effective_rows = variance / error**2 if variance and error else self.units
        pull = t**2 / effective_rows
        centre, margin = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return self.least + width * (centre - margin) / (1 + pull), self.least + width * (centre + margin) / (1 + pull)


def mean_intervals(
    folds: Sequence[Predictions], functions: Mapping[str, ScoreFunction] | None = None
) -> dict[str, Interval]:
    """Every score's mean over some folds, with its interval; also of the further scores in `functions`."""
    positive = folds[0].positive
    unit = pd.factorize(np.concatenate([fold.units for fold in folds]), sort=True, use_na_sentinel=False)[0]
    units = unit.max() + 1
    batches = min(units, MOST_BATCHES)
    batch = (np.random.default_rng(0).permutation(units) % batches)[unit]
    by_fold, functions = defaultdict(list), functions or {}
    ends = np.cumsum([len(fold) for fold in folds])
    for fold, own in zip(folds, np.split(batch, ends[:-1]), strict=True):
        for name, values in left_out_scores(fold, own, batches).items():
            by_fold[name].append(values)
        for name, function in functions.items():
            parts = [fold[own % FUNCTION_BATCHES != left_out] for left_out in range(min(batches, FUNCTION_BATCHES))]
            by_fold[name].append(np.array([function(part) if len(part) else np.nan for part in [*parts, fold]]))
    labels = np.concatenate([fold.labels for fold in folds])
    units_per_class = groups_per_class(labels, unit)
    rare_units = int(units_per_class[units_per_class > 0].min())
    found = {}
    for name, of_folds in by_fold.items():
        means = moments(np.transpose(of_folds)).mean
        count, centre, spread = moments(means[:-1])
        error, bias = spread * (count - 1) / np.sqrt(count.clip(1)), (count - 1) * (centre - means[-1])
        if name in functions:  # a user's score may be a total, whose fall with fewer rows is no bias
            found[name] = Interval(
                float(means[-1]), float(error), 0, min(rare_units, FUNCTION_BATCHES), -np.inf, np.inf
            )
        else:
            found[name] = Interval(
                float(means[-1]), float(error), float(bias), rare_units, *score_range(name, positive)
            )
    # If a model catches no rare row, leaving one out changes nothing. So the error is at least one rare row's effect.
    auc = found["auc"]
    one_row = np.sqrt(max(auc.score * (1 - auc.score), 0)) / rare_units
    found["auc"] = auc._replace(error=float(np.maximum(auc.error, one_row)))
    widening = _widening(found["auc"]) if len(folds) > 1 else 1
    return {name: interval._replace(error=interval.error * widening) for name, interval in found.items()}


def _widening(auc: Interval) -> float:
    """The factor on standard errors for folds that train on each other's test rows.

    Where the models have learned only noise, two rows help each other's predictions both ways, which doubles the
    variance. The clearer the signal, the less that matters.
    """
    signal = (auc.score - 0.5) / auc.error if auc.error > 0 else np.inf
    return float(np.sqrt(1 + 1 / (1 + (signal / CLEAR_SIGNAL) ** 2)))


def score_range(score: str, positive: int | None) -> tuple[float, float]:
    """The least and the most that a score can be."""
    if score == "brier" and positive is None:
        return 0, 2
    return (-1, 1) if score in ("mcc", "kappa") else (0, 1)


def resampling_units(groups: np.ndarray | None, times: np.ndarray | None) -> np.ndarray | None:
    """What test rows are resampled with: their group, or a block of time; None if each row is on its own.

    With both, a group goes whole to the block of its mean time.
    """
    if times is None:
        return groups
    moment = pd.Series(times).rank()
    if groups is not None:
        moment = moment.groupby(groups, dropna=False).transform("mean")
    return ((moment.rank(method="min").to_numpy() - 1) * TIME_BLOCKS // len(times)).astype(int)


def left_out_scores(fold: Predictions, batch: np.ndarray, batches: int) -> dict[str, np.ndarray]:
    """Each score of a fold without each batch of rows in turn, and last with all the rows."""
    labels, classes, positive = fold.labels, len(fold.classes), fold.positive
    found = left_out_decisions(labels, fold.decisions["own"], classes, positive, batch, batches)
    found |= left_out_ranking(labels, fold.scores, positive, batch, batches)
    if fold.probabilities is not None:
        found["brier"] = left_out_mean(squared_errors(labels, fold.probabilities, positive), batch, batches)
    for name in ("f1", "gmean"):
        if name in fold.decisions:
            tuned = left_out_decisions(labels, fold.decisions[name], classes, positive, batch, batches)
            found[f"{name}_tuned"] = tuned[name]
    return found

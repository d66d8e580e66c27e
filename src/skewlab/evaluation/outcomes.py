"""What a decision rule did on labelled rows: its errors, their cost, and what flagging more or fewer would give."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from skewlab.evaluation.curves import confusion
from skewlab.evaluation.intervals import Interval, mean_intervals
from skewlab.evaluation.paired import LEVEL
from skewlab.numerics.auc import descending_counts
from skewlab.numerics.scores import ratio
from skewlab.pipeline.decision import COSTS
from skewlab.pipeline.predictions import Predictions


class TotalCosts(NamedTuple):
    """The cost of all errors under the rule, if nobody is flagged, and if everybody is."""

    rule: float
    nobody: float
    everybody: float


class Rate(NamedTuple):
    """A share, and its effective sample size."""

    score: float
    rows: float

    def widened(self, design_effect: float) -> "Rate":
        """The same, if so many rows tell as much as one independent row."""
        return Rate(self.score, self.rows / design_effect)

    def bounds(self, level: float = LEVEL) -> tuple[float, float]:
        """Clopper and Pearson's interval, which holds for the smallest groups too."""
        if np.isnan(self.score):
            return np.nan, np.nan
        hits, misses = self.score * self.rows, (1 - self.score) * self.rows
        low = betaincinv(hits, misses + 1, level / 2) if hits > 0 else 0
        return float(low), float(betaincinv(hits + 1, misses, 1 - level / 2) if misses > 0 else 1)


Score = Interval | Rate
"""A figure, which is its `score`, with the `bounds` of its interval."""


class Outcomes:
    """The decisions of labelled predictions. A row that several repeats test counts once.

    They are those at the saved model's threshold, where the predictions have such, and else the rule's. Without
    thresholds, the model's own decisions and scores stand in for the rule's and for the probabilities.

    Attributes
    ----------
    labels, decided
        The true and the decided classes, as positions in `classes`.
    probabilities
        Rows by classes.
    rows
        How many different rows were tested.
    """

    def __init__(self, predictions: Predictions) -> None:
        self.predictions, self.classes, self.positive = predictions, list(predictions.classes), predictions.positive
        self.probabilities, self.calibrated = predictions.stated, predictions.probabilities is not None
        decisions = predictions.decisions
        self.labels, self.decided = predictions.labels, decisions.get("saved", decisions.get("rule", decisions["own"]))
        self.rows = len(pd.unique(predictions.row))
        self._weight = self.rows / len(predictions)

    @property
    def is_case(self) -> np.ndarray:
        """Whether each row is of the positive class."""
        return self.labels == self.positive

    @property
    def flagged(self) -> np.ndarray:
        """Whether the rule gives each row the positive class."""
        return self.decided == self.positive

    @property
    def recall(self) -> float:
        """The share of the cases that are flagged."""
        return float(ratio(np.sum(self.flagged & self.is_case), self.is_case.sum()))

    @property
    def precision(self) -> float:
        """The share of the flags that are right."""
        return float(ratio(np.sum(self.flagged & self.is_case), self.flagged.sum()))

    def count(self, chosen: np.ndarray) -> int:
        """How many rows a mask selects."""
        return round(chosen.sum() * self._weight)

    def confusion(self) -> np.ndarray:
        """The true class down, the rule's decision across."""
        return np.round(confusion(self.labels, self.decided, len(self.classes)) * self._weight).astype(int)

    @cached_property
    def intervals(self) -> dict[str, Score]:
        """`intervals_of` all the rows; of two classes also the share `flagged`, and the mean `cost` if it has one."""
        found = self.intervals_of(np.arange(len(self.labels)))
        if self.positive is not None:
            found["flagged"] = self.rate(self.flagged)
        if self.predictions.costs:
            if_missed, if_flagged = self._error_costs()
            found["cost"] = self._mean(np.where(self.flagged, if_flagged, if_missed) / self._weight)
        return found

    def intervals_of(self, chosen: np.ndarray) -> dict[str, Score]:
        """The scores of the rule and of the probabilities on some rows, with `false_alarm_rate` among them."""
        probabilities, decided = self.probabilities[chosen], self.decided[chosen]
        some = replace(self.predictions[chosen], scores=probabilities, decisions={"own": decided})
        found = mean_intervals([replace(some, probabilities=probabilities)])
        specificity = found["specificity"]
        found["false_alarm_rate"] = specificity._replace(score=1 - specificity.score, bias=-specificity.bias)
        if self.positive is None:
            return dict(found)
        cases = some.labels == self.positive
        denominators = {"recall": cases, "false_alarm_rate": ~cases, "precision": decided == self.positive}
        return found | {name: _rate(found[name], some.units[own], some.row[own]) for name, own in denominators.items()}

    def rate(self, chosen: np.ndarray) -> Rate:
        """The share of the rows that a mask selects."""
        return _rate(self._mean(chosen), self.predictions.units, self.predictions.row)

    def total_costs(self) -> TotalCosts | None:
        """None if no costs were given."""
        if not self.predictions.costs:
            return None
        if_missed, if_flagged = self._error_costs()
        by_rule = np.where(self.flagged, if_flagged, if_missed)
        return TotalCosts(float(by_rule.sum()), float(if_missed.sum()), float(if_flagged.sum()))

    def hits_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """The number of rows flagged, likeliest first, and the cases among them."""
        flagged, hits = descending_counts(self.is_case, self.probabilities[:, self.positive])
        return np.r_[0, flagged] * self._weight, np.r_[0, hits] * self._weight

    def cost_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """The number of rows flagged, in the rule's order, and the total cost."""
        priority = self.probabilities[:, self.positive]
        if self.predictions.rule.rule == "cost":  # how far the expected cost of a miss outweighs that of a false alarm
            miss = priority * self.predictions.costs["miss_cost"]
            both = miss + (1 - priority) * self.predictions.costs["false_alarm_cost"]
            priority = miss / np.where(both > 0, both, 1)
        if_missed, if_flagged = self._error_costs()
        flagged, change = descending_counts(if_flagged - if_missed, priority)
        return np.r_[0, flagged] * self._weight, if_missed.sum() + np.r_[0, change]

    def _mean(self, values: np.ndarray) -> Interval:
        """The mean of a number that each row has, with the standard error of independent units."""
        excess = np.bincount(pd.factorize(self.predictions.units)[0], values - values.mean())
        variance = excess @ excess * len(excess) / max(len(excess) - 1, 1) / len(values) ** 2
        return Interval(float(values.mean()), float(np.sqrt(variance)), 0, len(excess), 0, np.inf)

    def _error_costs(self) -> tuple[np.ndarray, np.ndarray]:
        """What each row costs if it is not flagged, and if it is."""
        miss, false_alarm = (self._weight * self.predictions.costs[name] for name in COSTS)
        return np.where(self.is_case, miss, 0), np.where(self.is_case, 0, false_alarm)


def _rate(interval: Interval, units: np.ndarray, rows: np.ndarray) -> Rate:
    """With the effective sample size that its standard error implies, between the counts of units and of rows."""
    implied = interval.score * (1 - interval.score) / interval.error**2 if interval.error > 0 else 0
    return Rate(interval.score, float(np.clip(implied, len(pd.unique(units)), len(pd.unique(rows)))))

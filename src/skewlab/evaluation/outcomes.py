"""What a decision rule did on labelled rows: its errors, their cost, and what flagging more or fewer would give."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from skewlab.evaluation.curves import confusion
from skewlab.evaluation.intervals import Interval, score_intervals
from skewlab.evaluation.paired import LEVEL
from skewlab.evaluation.predictions import GROUP_PREFIX, by_class, class_codes
from skewlab.numerics.auc import descending_counts


class TotalCosts(NamedTuple):
    """The cost of all errors under the rule, if nobody is flagged, and if everybody is."""

    rule: float
    nobody: float
    everybody: float


class Rate(NamedTuple):
    """A share, and the number of independent rows that it is worth."""

    score: float
    rows: float

    def bounds(self, level: float = LEVEL) -> tuple[float, float]:
        """Clopper and Pearson's interval, which holds for the smallest groups too."""
        if np.isnan(self.score):
            return np.nan, np.nan
        hits, misses = self.score * self.rows, (1 - self.score) * self.rows
        low = betaincinv(hits, misses + 1, level / 2) if hits > 0 else 0
        return float(low), float(betaincinv(hits + 1, misses, 1 - level / 2) if misses > 0 else 1)


Score = Interval | Rate
"""A figure, which is its `score`, with the `bounds` of its interval."""


def rule_column(rule: str) -> str:
    """The column of predictions that holds a rule's decisions."""
    return f"predicted_{rule}" if rule in ("f1", "gmean") else "predicted_rule"


class Outcomes:
    """The decisions in a table with the columns of `predictions.csv`. A row that several repeats test counts once.

    Without thresholds, the model's own decisions and scores stand in for the rule's and for the probabilities.

    Attributes
    ----------
    labels, decided
        The true and the decided classes, as positions in `classes`.
    probabilities
        Rows by classes.
    rows
        How many different rows were tested.
    """

    def __init__(self, table: pd.DataFrame, classes: list[str], positive: int | None, rule: str) -> None:
        self.table, self.classes, self.positive, self.rule = table, classes, positive, rule
        self.probabilities = by_class(table, "probability", classes, positive)
        self.calibrated = not np.isnan(self.probabilities).any()
        self.column = rule_column(rule) if self.calibrated else "predicted"
        if not self.calibrated:
            self.probabilities = by_class(table, "score", classes, positive)
        self.labels, self.decided = class_codes(table["label"], classes), class_codes(table[self.column], classes)
        self.units = table["unit" if "unit" in table else "row"].to_numpy()
        self.rows = table["row"].nunique()
        self._weight = self.rows / len(table)

    @property
    def is_case(self) -> np.ndarray:
        """Whether each row is of the positive class."""
        return self.labels == self.positive

    @property
    def flagged(self) -> np.ndarray:
        """Whether the rule gives each row the positive class."""
        return self.decided == self.positive

    @property
    def group_columns(self) -> dict[str, pd.Series]:
        """Each row's group, by the name of the user's column."""
        names = [name for name in self.table.columns if name.startswith(GROUP_PREFIX)]
        return {name.removeprefix(GROUP_PREFIX): self.table[name] for name in names}

    def count(self, chosen: np.ndarray) -> int:
        """How many rows a mask selects."""
        return round(chosen.sum() * self._weight)

    def confusion(self) -> np.ndarray:
        """The true class down, the rule's decision across."""
        counts = confusion([self.table.assign(predicted=self.table[self.column])], self.classes)
        return np.round(counts * self._weight).astype(int)

    @cached_property
    def intervals(self) -> dict[str, Score]:
        """`intervals_of` all the rows."""
        return self.intervals_of(np.ones(len(self.labels), bool))

    def intervals_of(self, chosen: np.ndarray) -> dict[str, Score]:
        """The scores of the rule and of the probabilities on some rows, with `false_alarm_rate` among them."""
        labels, decided, units = self.labels[chosen], self.decided[chosen], self.units[chosen]
        probabilities = self.probabilities[chosen]
        found = score_intervals(labels, probabilities, self.positive, probabilities, predicted=decided, units=units)
        specificity = found["specificity"]
        found["false_alarm_rate"] = specificity._replace(score=1 - specificity.score, bias=-specificity.bias)
        if self.positive is None:
            return dict(found)
        rows, cases = self.table["row"].to_numpy()[chosen], labels == self.positive
        denominators = {"recall": cases, "false_alarm_rate": ~cases, "precision": decided == self.positive}
        return found | {name: _rate(found[name], units[own], rows[own]) for name, own in denominators.items()}

    def total_costs(self) -> TotalCosts | None:
        """None if no costs were given."""
        if "miss_cost" not in self.table:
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
        if self.rule == "cost":  # how far the expected cost of a miss outweighs that of a false alarm
            miss = priority * self.table["miss_cost"].to_numpy()
            both = miss + (1 - priority) * self.table["false_alarm_cost"].to_numpy()
            priority = miss / np.where(both > 0, both, 1)
        if_missed, if_flagged = self._error_costs()
        flagged, change = descending_counts(if_flagged - if_missed, priority)
        return np.r_[0, flagged] * self._weight, if_missed.sum() + np.r_[0, change]

    def _error_costs(self) -> tuple[np.ndarray, np.ndarray]:
        """What each row costs if it is not flagged, and if it is."""
        miss, false_alarm = (self._weight * self.table[name].to_numpy() for name in ("miss_cost", "false_alarm_cost"))
        return np.where(self.is_case, miss, 0), np.where(self.is_case, 0, false_alarm)


def _rate(interval: Interval, units: np.ndarray, rows: np.ndarray) -> Rate:
    """A rate is worth as many rows as its standard error implies: at least its units, and at most its rows."""
    implied = interval.score * (1 - interval.score) / interval.error**2 if interval.error > 0 else 0
    return Rate(interval.score, float(np.clip(implied, len(pd.unique(units)), len(pd.unique(rows)))))

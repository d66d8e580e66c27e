"""Whether one column of new rows differs from training's, by how much and in which direction.

Some shares of the rows are compared: for numbers the share from each quantile up, for categories each one's share, and
the share that is missing. A column has shifted if one of them changed both significantly and by enough to matter.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from skewlab.data.words import percent, plain_number

FALSE_ALARMS = 0.01  # a bound on the share of unchanged files that raise any alarm, if their rows are independent
LEAST_EFFECT = 0.1  # Cohen's h: from 50% to 55%, or from 5% to 7.4%
LEAST_RATIO = 3  # for shares so small that even vanishing is a smaller effect


@dataclass(frozen=True)
class Shift:
    """How a column has changed.

    Attributes
    ----------
    column
        Its name.
    direction
        `up` or `down`: of the values, in a column of numbers; else of the share.
    what
        The rows whose share changed most, such as `70 or more`, `"Gold"` or `missing`.
    before, now
        That share in training, and in the new rows.
    sentence
        The change in words.
    """

    column: str
    direction: str
    what: str
    before: float
    now: float
    sentence: str


class Shares(NamedTuple):
    """Some counts of rows, and the number of rows that they are out of."""

    counts: np.ndarray
    total: float

    @property
    def values(self) -> np.ndarray:
        return self.counts / max(self.total, 1)


def largest_change(old: Shares, new: Shares, comparisons: int, design_effect: float = 1) -> int | None:
    """The position of the share that changed most, of those that clearly did; `comparisons` counts all that are tested.

    By Chernoff's bound, chance gives a log-likelihood ratio above x with a probability below exp(-x). That holds for
    the smallest counts too, where a chi-squared test does not. `design_effect` rows count as one.
    """
    if not (old.total and new.total):
        return None
    before, now = old.values, new.values
    pooled = (old.counts + new.counts) / (old.total + new.total)
    evidence = old.total * _divergence(before, pooled) + new.total * _divergence(now, pooled)
    effect = 2 * np.abs(np.arcsin(np.sqrt(now)) - np.arcsin(np.sqrt(before)))
    matters = (effect >= LEAST_EFFECT) | _far_apart(before, now) | _far_apart(1 - before, 1 - now)
    clear = matters & (evidence / design_effect > np.log(2 * comparisons / FALSE_ALARMS))
    change = np.abs(now - before).round(9) + 1e-10 * (now > before)  # a rise wins a tie
    return int(np.where(clear, change, -1).argmax()) if clear.any() else None


def share_shift(column: str, what: str, before: float, now: float) -> Shift:
    """The shift of a category, or of the missing values."""
    direction = "up" if now > before else "down"
    change = f"the share that is {what} is {direction}, from {percent(before)} in training to {percent(now)}"
    return Shift(column, direction, what, before, now, f'Column "{column}" has changed: {change}.')


def number_shift(column: str, edge: float, before: float, now: float, means: tuple[float, float]) -> Shift:
    """The shift of numbers, given the shares from `edge` up. The old and new `means` are named if they agree."""
    direction, what = "up" if now > before else "down", f"{plain_number(edge)} or more"
    change = f"{percent(now)} of its values are {what}, against {percent(before)} in training"
    old_mean, new_mean = means
    if (new_mean - old_mean) * (now - before) > 0:
        relative = f" ({new_mean / old_mean - 1:+,.0%})" if old_mean > 0 and new_mean >= 0 else ""
        change = (
            f"its mean went from {plain_number(old_mean, 3)} to {plain_number(new_mean, 3)}{relative}, and {change}"
        )
    return Shift(column, direction, what, before, now, f'Column "{column}" has moved {direction}: {change}.')


def _divergence(share: np.ndarray, other: np.ndarray) -> np.ndarray:
    return rel_entr(share, other) + rel_entr(1 - share, 1 - other)


def _far_apart(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.maximum(first, second) >= LEAST_RATIO * np.minimum(first, second)

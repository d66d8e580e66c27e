"""Shapley values of any function of a row, by sampling the order in which the columns are revealed."""

from collections.abc import Callable

import numpy as np

CELLS = 2**22  # of the rows that are handed to the function at a time

Function = Callable[[np.ndarray], np.ndarray]


def sampled_shapley(function: Function, rows: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Rows by outputs by columns: how much each column moves `function` from its mean over the `background` rows.

    Each background row is turned into the row one column at a time, in a random order and in its reverse. That is
    exact where no more than two columns interact, and a row's values always add up to the whole difference. Every row
    gets the same orders, so its values do not depend on the other rows.
    """
    width, rng = rows.shape[1], np.random.default_rng(0)
    orders = [rng.permutation(width) for _ in background]
    starts = function(background)
    values = np.zeros((len(rows), starts.shape[1], width))
    step = max(1, CELLS // width**2)
    for first in range(0, len(rows), step):
        chunk = slice(first, first + step)
        for origin, start, order in zip(background, starts, orders, strict=True):
            values[chunk] += _walk(function, rows[chunk], origin, start, order)
            values[chunk] += _walk(function, rows[chunk], origin, start, order[::-1])
    return values / (2 * len(background))


def _walk(function: Function, rows: np.ndarray, origin: np.ndarray, start: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The change in the outputs at each step from `origin` to each row. A step that changes no value is not scored."""
    same = (rows == origin) | (np.isnan(rows) & np.isnan(origin))
    row, step = np.nonzero(~same[:, order])
    changes = np.zeros((len(rows), len(start), len(order)))
    if len(row):
        revealed = np.argsort(order) <= step[:, None]
        after = function(np.where(revealed, rows[row], origin))
        before = np.roll(after, 1, axis=0)
        before[np.diff(row, prepend=-1) > 0] = start
        changes[row, :, order[step]] = after - before
    return changes

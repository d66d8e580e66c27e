"""Row weights of any scale, as the rows that they stand for."""

import numpy as np
import pandas as pd

from skewlab.data.copies import copies_among

MOST_ROWS = 200_000  # that a table of counts is unfolded into
MOST_DRAWN = 2_000_000
LEAST_SHARED = 0.2  # of the rare class, in rows that another class has too
LARGEST_COUNT = 1000  # that the smallest weight is tried as


def relative(weights: np.ndarray) -> np.ndarray:
    """With a mean of 1, since penalties and the least weight of a leaf are measured in rows."""
    weights = weights / weights.max()
    return (weights / weights.mean()).astype(np.float32).astype(float)  # so that the scale leaves no rounding behind


def rows_counted(values: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How many rows to make of each, so that an inner split can part them: 1, except in a table of counts.

    Such a table lists each row once for every class that it occurs with. To hold out a whole count would hide that
    class from the model exactly where it is then tested.
    """
    copies, single = copies_among(values), np.ones(len(labels), int)
    is_rare, has_twin = labels == np.bincount(labels, weights).argmin(), np.bincount(copies.groups)[copies.groups] > 1
    is_listed_once = not pd.Series(copies.groups * (labels.max() + 1) + labels).duplicated().any()
    if not is_listed_once or np.average(has_twin, weights=weights * is_rare) < LEAST_SHARED:
        return single
    units = weights.min() / np.arange(1, LARGEST_COUNT + 1)
    multiples = np.unique(weights)[:100] / units[:, None]
    whole = units[np.abs(multiples - multiples.round()).max(1) < 1e-3]
    if not len(whole) and copies.together is not None:  # soft labels: each record once for each class
        return single
    return np.maximum(single, (weights / whole.max(initial=weights.sum() / MOST_ROWS)).round().astype(int))


def draw_by_weight(weights: np.ndarray | None, labels: np.ndarray) -> np.ndarray | slice:
    """Indices that repeat each row in proportion to its weight, so that even the lightest class keeps its rows."""
    if weights is None:
        return slice(None)
    order = np.argsort(labels, kind="stable")
    unit = max(pd.Series(weights).groupby(labels).mean().min(), weights.sum() / max(MOST_DRAWN, len(weights)))
    drawn = order.repeat(np.diff(np.round(weights[order].cumsum() / unit).astype(int), prepend=0))
    classes, first = np.unique(labels, return_index=True)
    return np.r_[drawn, first[~np.isin(classes, labels[drawn])]]


def sample_by_weight(rows: int, weights: np.ndarray | None, size: int) -> np.ndarray:
    """The indices of `size` rows at most, in random order, each as often as its weight makes likely."""
    rng, size = np.random.default_rng(0), min(rows, size)
    if weights is None:
        return rng.permutation(rows)[:size]
    order = rng.permutation(rows)
    return order[np.searchsorted(weights[order].cumsum(), (np.arange(size) + 0.5) * weights.sum() / size)]

"""What the training columns looked like."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from skewlab.columns.weights import sample_by_weight
from skewlab.data.rows import Rows

BINS = 20
SAMPLE = 10_000
TAIL, TAILS = 0.05, 10  # a lone value is named if it lies ten lengths of the outer 5% beyond the range


@dataclass
class Profile:
    """A histogram of each training column.

    Attributes
    ----------
    edges
        The quantiles of numbers or the codes of categories, between two bounds that lie far outside their range.
    counts
        The rows below the first edge, from each edge up to the next, and lastly those with a missing value.
    emptiest
        The share of missing values past which a row is unlike any in training.
    means
        Each column's mean.
    design_effects
        How many rows tell as much about each column as one independent row does; over 1 with groups or weights.
    singletons
        The rows whose category no other row or group has. As many new ones will have an unseen one (Good, 1953).
    """

    edges: list[np.ndarray]
    counts: list[np.ndarray]
    emptiest: float
    means: np.ndarray
    design_effects: np.ndarray
    singletons: list[int]

    @classmethod
    def fit(cls, rows: Rows, groups: np.ndarray | None = None, weights: np.ndarray | None = None) -> "Profile":
        """Learn the bins of the training rows, whose weights have a mean of 1. The quantiles come from a sample."""
        values, missing = rows.values, np.isnan(rows.values)
        sample = values[sample_by_weight(len(values), weights, SAMPLE)].T.copy()
        sample.sort()
        weighted = (lambda cells: cells) if weights is None else partial(np.multiply, weights[:, None])
        lows, highs, absent = np.fmin.reduce(values), np.fmax.reduce(values), weighted(missing).sum(0)
        edges, counts = [], []
        for position, ordered in enumerate(sample):
            if levels := rows.levels[position]:
                edges.append(np.arange(-1.0, levels + 1))
                counts.append(np.ceil(bin_counts(values[:, position], edges[-1], weights)).astype(int))
                continue
            known = ordered[: ordered.searchsorted(np.nan)]
            edges.append(_edges(known, lows[position], highs[position]))
            bounds = np.concatenate([[0], known.searchsorted(edges[-1]), [len(known)]])
            scale = (len(values) - absent[position]) / max(len(known), 1)
            counts.append(np.append(np.diff(bounds) * scale, np.ceil(absent[position])).round().astype(int))
        means = weighted(values).sum(0, where=~missing) / np.maximum(len(values) - absent, 1)
        effects = np.ones(len(sample))
        if groups is not None:
            codes = pd.factorize(groups)[0]
            effects = np.maximum(_design_effects(values > means, codes), _design_effects(missing, codes))
        effects *= 1 if weights is None else np.mean(weights**2)
        return cls(
            edges,
            counts,
            max(0.5, float(missing.mean(1).max())),
            means,
            effects,
            [*map(count_singletons, counts, effects)],
        )

    def plausible(self, position: int) -> tuple[float, float]:
        """The bounds past which one value of a numeric column is surely wrong. A long tail moves them out."""
        edges, counts = self.edges[position], self.counts[position][:-1]
        low, high = edges[np.searchsorted(counts.cumsum(), np.array([TAIL, 1 - TAIL]) * counts.sum()) - [0, 1]]
        tails, body = np.array([low - edges[1], edges[-2] - high]), high - low
        beyond = tails * np.maximum(TAILS, tails / body if body > 0 else 0)
        return min(edges[0], edges[1] - beyond[0]), max(edges[-1], edges[-2] + beyond[1])

    def made_up(self, levels: np.ndarray, count: int) -> Rows:
        """Synthetic rows: each column holds evenly spaced quantiles of its own, in a random order."""
        rng, columns = np.random.default_rng(0), []
        for edges, counts in zip(self.edges, self.counts, strict=True):
            bins = np.searchsorted(counts.cumsum(), (np.arange(count) + 0.5) / count * counts.sum())
            columns.append(rng.permutation(np.r_[np.nan, edges, np.nan][bins]))
        return Rows(np.column_stack(columns), levels)


def _design_effects(indicators: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each column of booleans, the variance of its mean over that of independent rows (Kish, 1965); at least 1."""
    sizes, effects = np.bincount(groups), np.ones(indicators.shape[1])
    for position, share in enumerate(indicators.mean(0)):
        if 0 < share < 1:
            excess = np.bincount(groups, indicators[:, position]) - share * sizes
            effects[position] = max(1, excess @ excess / (len(groups) * share * (1 - share)))
    return effects


def count_singletons(counts: np.ndarray, design_effect: float) -> int:
    """One column's `Profile.singletons`."""
    return int(counts[:-1][counts[:-1] < 1.5 * design_effect].sum())


def _edges(ordered: np.ndarray, low: float, high: float) -> np.ndarray:
    if not len(ordered):
        return np.zeros(0)
    quantiles = {low, high, *ordered[np.arange(1, BINS) * (len(ordered) - 1) // BINS].tolist()}
    if len(quantiles) < BINS // 2:  # most fall on one value, and only those of the distinct values part the rest
        distinct = np.unique(ordered)
        quantiles |= {*distinct[np.arange(BINS) * len(distinct) // BINS].tolist(), *distinct[1:2].tolist()}
    margin = high - low or 1
    return np.array([low - margin, *sorted(quantiles), high + margin])


def bin_counts(column: np.ndarray, edges: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The rows in each of the bins that `Profile.counts` has."""
    bins = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column, side="right"))
    return np.bincount(bins, weights, minlength=len(edges) + 2)

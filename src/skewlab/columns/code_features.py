"""Features of codes: columns with many values, each of which stands for itself, such as a product or a postcode.

A category with many values is a code. So is a whole number, the day of a date, or a pair of columns, if rows that
share a value share their label more often than the size of the number, or each column of the pair, explains.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from skewlab.columns.encoder import Supervision
from skewlab.columns.vectors import MOST_LEVELS
from skewlab.data.rows import Rows

MIN_VALUES = 30  # of a whole number; a model can tell fewer apart by itself
MIN_EVIDENCE = 3.5  # standard deviations above chance
MIN_CONTRARY_EVIDENCE = 2.0  # fewer, since an encoding that points backwards has nothing to teach anyway
MIN_RECURRING = 0.15  # the share of the rows whose value another stretch of time has too
MIN_RANGE_EVIDENCE = 2.5
SMOOTH_BINS = 16
MAX_PAIRED_COLUMNS = 12
MAX_PAIRS = 24
MAX_CLASSES = 10  # that get a target encoding
SAMPLE = 100_000  # rows that are enough to find the codes
MISSING = -(2.0**62)


@dataclass
class Code:
    """Target and count encodings of the values of one column, or of two together.

    Attributes
    ----------
    columns
        Their positions.
    keys
        The values that training had, in order, as `row_keys` gives them.
    table
        The features of each key and, last, of a new one.
    """

    columns: list[int]
    keys: np.ndarray
    table: np.ndarray

    @classmethod
    def fit_transform(cls, rows: Rows, columns: list[int], supervision: Supervision) -> tuple["Code", np.ndarray]:
        """The encoder, and the features of the training rows, each learned from the other folds."""
        index, keys = pd.factorize(row_keys(rows.values, columns), sort=True)
        targets, folds = _targets(supervision.labels), supervision.folds()
        weights = (
            np.ones(len(rows)) if supervision.weights is None else supervision.weights / supervision.weights.mean()
        )
        smoothing = _smoothing(index, targets)

        def table(learn_from: np.ndarray) -> np.ndarray:
            used = weights * learn_from
            prior = (used @ targets + 0.5) / (used.sum() + 1)
            counts = np.bincount(index, used, len(keys) + 1)
            hits = np.column_stack([np.bincount(index, used * target, len(keys) + 1) for target in targets.T])
            odds_ratio = (hits / prior + smoothing) / ((counts[:, None] - hits) / (1 - prior) + smoothing)
            return np.column_stack([np.log(odds_ratio), np.log1p(counts * weights.sum() / max(used.sum(), 1))])

        encoder = cls(columns, keys, table(np.ones(len(rows))).astype(np.float32))
        features = np.empty((len(rows), encoder.table.shape[1]), np.float32)
        for fold in np.unique(folds):
            features[folds == fold] = table(folds != fold)[index[folds == fold]]
        # Values that seldom outlast a stretch of time show a model nothing, and one that returns would surprise it.
        if np.mean(features[:, -1] > 0) < MIN_RECURRING and supervision.in_time():
            encoder.table[:], features[:] = 0, 0
        return encoder, features

    @classmethod
    def blank(cls, column: int) -> "Code":
        """The encoder of a column that no model may learn from. It makes one constant feature."""
        return cls([column], np.zeros(0, np.int64), np.zeros((1, 1), np.float32))

    def transform(self, rows: Rows) -> np.ndarray:
        """Rows by features: how a value moves the log odds of each class, and the log of how often it occurs."""
        return self.table[find_keys(self.keys, row_keys(rows.values, self.columns))]


def row_keys(values: np.ndarray, columns: list[int]) -> np.ndarray:
    """One number for each row's values in some columns. A date counts as its day, and a missing value as a value."""
    keys = np.zeros(len(values), np.int64)
    for column in columns:
        whole = np.floor(np.nan_to_num(values[:, column], nan=MISSING).clip(MISSING, -MISSING))
        keys = keys * 0x1E3779B97F4A7C15 + whole.astype(np.int64)
    return keys


def find_keys(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position among the `known` ones, which are in order; -1 for another."""
    if not len(known):
        return np.full(len(keys), -1)
    found = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[found] == keys, found, -1)


def find_codes(rows: Rows, labels: np.ndarray, dates: list[int], groups: np.ndarray | None = None) -> list[list[int]]:
    """The columns and the pairs of columns to encode."""
    sample = np.random.default_rng(0).permutation(len(rows))[:SAMPLE]
    head = rows.values[sample[:1000]]
    is_whole = (rows.levels == 0) & ~(np.nan_to_num(head) % 1).any(0)
    is_whole[dates] = True
    is_category = rows.levels > 0
    is_whole[list(rows.texts)] = False  # a text stands as its position among the texts at hand, which means nothing
    targets, groups = _targets(labels[sample]), None if groups is None else groups[sample]
    indices, evidence, codes = {}, {}, []
    for column in map(int, np.flatnonzero(is_whole | is_category)):
        index = pd.factorize(row_keys(rows.values[sample, column, None], [0]), sort=True)[0]
        if is_category[column]:
            evidence[column] = _evidence(index, targets - targets.mean(0), groups)
            indices[column] = index
            if rows.levels[column] > MOST_LEVELS:
                codes.append([column])
        elif index.max() >= MIN_VALUES:
            evidence[column] = _evidence(index, _residuals(targets, [_quantile_bins(index)]), groups)
            if evidence[column] > MIN_EVIDENCE:
                indices[column] = index
                codes.append([column])
    if not codes:
        return []
    paired = sorted(indices, key=lambda column: -evidence[column])[:MAX_PAIRED_COLUMNS]
    pairs = {
        (a, b): _pair_evidence(indices[a], indices[b], targets, groups) for a, b in combinations(sorted(paired), 2)
    }
    best = sorted(pairs, key=lambda pair: -pairs[pair])[:MAX_PAIRS]
    return codes + [list(pair) for pair in best if pairs[pair] > MIN_EVIDENCE]


def labels_vary_with(values: np.ndarray, supervision: Supervision) -> bool:
    """Whether the class shares differ by more than chance between the ranges of a number, be they narrow or wide."""
    known, groups = np.isfinite(values), supervision.groups()
    if not known.any():
        return False
    bins, targets = _quantile_bins(pd.factorize(values[known], sort=True)[0]), _targets(supervision.labels)[known]
    residuals, groups = targets - targets.mean(0), None if groups is None else groups[known]
    return max(_evidence(bins // width, residuals, groups) for width in (1, 4, 8)) > MIN_RANGE_EVIDENCE


def points_backwards(features: np.ndarray, supervision: Supervision) -> bool:
    """Whether the log odds that rows get from the other folds are clearly lower for their own class.

    Rows that share a value then compete for their label, as for the one win of a race. A model would read a row's
    label from those of its rivals, which no new race has.
    """
    targets, folds = _targets(supervision.labels), [supervision.folds() + 1]
    targets, log_odds = _residuals(targets, folds), _residuals(features[:, : targets.shape[1]], folds)
    variance = 2 * targets.var(0) @ (log_odds**2).sum(0)  # twice, since each of two rows meets the other's label
    return bool((targets * log_odds).sum() < -MIN_CONTRARY_EVIDENCE * np.sqrt(variance + 1e-6))


def _targets(labels: np.ndarray) -> np.ndarray:
    """Rows by classes, 1 where the row has the class. Of two classes one is enough; of many, the largest."""
    counts = np.bincount(labels)
    classes = [1] if len(counts) == 2 else np.sort(np.argsort(-counts, kind="stable")[:MAX_CLASSES])
    return (labels[:, None] == classes).astype(float)


def _quantile_bins(index: np.ndarray) -> np.ndarray:
    counts = np.bincount(index)
    return ((counts.cumsum() - counts / 2) * SMOOTH_BINS / len(index)).astype(int)[index]


def _residuals(targets: np.ndarray, groupings: list[np.ndarray]) -> np.ndarray:
    """What is left of the targets after taking off the mean of each grouping's groups in turn."""
    for groups in groupings:
        targets = targets - (_sums(groups, targets) / np.bincount(groups).clip(1)[:, None])[groups]
    return targets


def _sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(groups, column) for column in values.T])


def _evidence(index: np.ndarray, residuals: np.ndarray, groups: np.ndarray | None) -> float:
    """The z-score of the products of residuals between rows that share a value: the score test of a random effect.

    Rows of one group are added up first. They share their label whatever the value means, and would make a code of
    every column.
    """
    if groups is not None:
        cells, keys = pd.factorize(groups * len(index) + index)
        index, residuals = keys % len(index), _sums(cells, residuals)
    squares = _sums(index, residuals**2)
    products = (_sums(index, residuals) ** 2 - squares).sum(0)
    variance = 2 * (squares**2 - _sums(index, residuals**4)).sum(0)
    return float((products / np.sqrt(variance.clip(0) + 1)).sum() / np.sqrt(len(products)))


def _pair_evidence(first: np.ndarray, second: np.ndarray, targets: np.ndarray, groups: np.ndarray | None) -> float:
    both = pd.factorize(first * (second.max() + 1) + second)[0]
    return _evidence(both, _residuals(targets, [first, second, first, second]), groups)


def _smoothing(index: np.ndarray, targets: np.ndarray) -> float:
    """How many rows the prior counts for: few if the values differ much in their labels (empirical Bayes)."""
    residuals, counts = targets - targets.mean(0), np.bincount(index)
    between = ((_sums(index, residuals) ** 2 - _sums(index, residuals**2)) / counts[:, None]).sum()
    between /= max((counts - 1).sum(), 1)
    return float(np.clip(residuals.var(0).sum() / max(between, 1e-9), 5, 200))

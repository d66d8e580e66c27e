"""Curves and confusion counts from a run's predictions, thinned to what a figure can show."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from skewlab.evaluation.predictions import class_codes, fold_rows
from skewlab.numerics.auc import descending_counts

STEPS = np.linspace(0, 1, 201)
CALIBRATION_BINS = 10
FEWEST_ROWS_IN_BIN = 10


class Curves(NamedTuple):
    """The recall at each false-positive rate of `STEPS`, and the precision at each recall; NaN where undefined."""

    roc: np.ndarray
    precision: np.ndarray


def mean_curves(tables: list[pd.DataFrame], positive: str | None) -> Curves:
    """The mean of the folds' curves; for several classes, also of each class against the rest.

    Each fold has its own model with its own scale of scores, so the folds' rows are not pooled.
    """
    curves = []
    for table in tables:
        folds = fold_rows(table).values()
        for truth, scores in _by_class(table, "score", positive):
            curves += [_curves(truth[rows], scores[rows]) for rows in folds if 0 < truth[rows].sum() < len(rows)]
    return Curves(*(np.mean(curves, axis=0) if curves else np.full((2, len(STEPS)), np.nan)))


def calibration(tables: list[pd.DataFrame], positive: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The mean probability and the true share in bins of equal width, without bins that hold too few rows."""
    rows, stated, true = np.zeros((3, CALIBRATION_BINS))
    for table in tables:
        for truth, probability in _by_class(table, "probability", positive):
            bins = (probability * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)
            for total, weights in [(rows, None), (stated, probability), (true, truth)]:
                total += np.bincount(bins, weights, CALIBRATION_BINS)
    enough = rows >= FEWEST_ROWS_IN_BIN
    return stated[enough] / rows[enough], true[enough] / rows[enough]


def confusion(tables: list[pd.DataFrame], classes: list[str]) -> np.ndarray:
    """Counts over all test folds: the true class down, the predicted class across."""
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for table in tables:
        truth, predicted = (class_codes(table[column], classes) for column in ("label", "predicted"))
        known = (truth >= 0) & (predicted >= 0)
        np.add.at(counts, (truth[known], predicted[known]), 1)
    return counts


def _by_class(table: pd.DataFrame, kind: str, positive: str | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each class with a column of that kind that is filled in: which rows are of the class, and the column."""
    if kind in table:
        columns = {str(positive): kind}
    else:
        columns = {name.removeprefix(f"{kind}_"): name for name in table.columns if name.startswith(f"{kind}_")}
    codes = class_codes(table["label"], list(columns))
    pairs = [(codes == code, table[name].astype(float).to_numpy()) for code, name in enumerate(columns.values())]
    return [(truth, values) for truth, values in pairs if not np.isnan(values).any()]


def _curves(truth: np.ndarray, scores: np.ndarray) -> Curves:
    flagged, caught = descending_counts(truth, scores)
    recall, false_alarms = caught / caught[-1], (flagged - caught) / (len(scores) - caught[-1])
    reached = np.searchsorted(recall, np.maximum(STEPS - 1e-12, 1e-12))
    return Curves(np.interp(STEPS, np.append(0, false_alarms), np.append(0, recall)), (caught / flagged)[reached])

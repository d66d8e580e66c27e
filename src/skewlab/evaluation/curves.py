"""Curves and confusion counts from a run's predictions, thinned to what a figure can show."""

from typing import NamedTuple

import numpy as np

from skewlab.numerics.auc import descending_counts
from skewlab.pipeline.predictions import Predictions

STEPS = np.linspace(0, 1, 201)
CALIBRATION_BINS = 10
FEWEST_ROWS_IN_BIN = 10


class Curves(NamedTuple):
    """The recall at each false-positive rate of `STEPS`, and the precision at each recall; NaN where undefined."""

    roc: np.ndarray
    precision: np.ndarray


def mean_curves(runs: list[Predictions]) -> Curves:
    """The mean of the folds' curves; for several classes, also of each class against the rest.

    Each fold has its own model with its own scale of scores, so the folds' rows are not pooled.
    """
    curves = []
    for run in runs:
        folds = run.fold_rows().values()
        for truth, scores in _by_class(run, run.scores):
            curves += [_curves(truth[rows], scores[rows]) for rows in folds if 0 < truth[rows].sum() < len(rows)]
    return Curves(*(np.mean(curves, axis=0) if curves else np.full((2, len(STEPS)), np.nan)))


def calibration(runs: list[Predictions]) -> tuple[np.ndarray, np.ndarray]:
    """The mean probability and the true share in bins of equal width, without bins that hold too few rows."""
    rows, stated, true = np.zeros((3, CALIBRATION_BINS))
    for run in runs:
        for truth, probability in [] if run.probabilities is None else _by_class(run, run.probabilities):
            bins = (probability * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)
            for total, weights in [(rows, None), (stated, probability), (true, truth)]:
                total += np.bincount(bins, weights, CALIBRATION_BINS)
    enough = rows >= FEWEST_ROWS_IN_BIN
    return stated[enough] / rows[enough], true[enough] / rows[enough]


def confusion(labels: np.ndarray, decided: np.ndarray, classes: int) -> np.ndarray:
    """The true class down, the decided class across."""
    return np.bincount(labels * classes + decided, minlength=classes**2).reshape(classes, classes)


def _by_class(run: Predictions, columns: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the positive class, or for each of several: which rows are of the class, and its column."""
    judged = range(len(run.classes)) if run.positive is None else [run.positive]
    return [(run.labels == label, columns[:, label]) for label in judged]


def _curves(truth: np.ndarray, scores: np.ndarray) -> Curves:
    flagged, caught = descending_counts(truth, scores)
    recall, false_alarms = caught / caught[-1], (flagged - caught) / (len(scores) - caught[-1])
    reached = np.searchsorted(recall, np.maximum(STEPS - 1e-12, 1e-12))
    return Curves(np.interp(STEPS, np.append(0, false_alarms), np.append(0, recall)), (caught / flagged)[reached])

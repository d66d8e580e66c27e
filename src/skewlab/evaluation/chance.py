"""What a model that ignores the features would score, and whether a model does better."""

from collections.abc import Mapping, Sequence

import numpy as np

from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.paired import LEVEL
from skewlab.numerics.scores import IBA_ALPHA
from skewlab.pipeline.predictions import Predictions


def chance_levels(counts: np.ndarray, positive: int | None) -> dict[str, float]:
    """The scores of guessing, on rows with these class counts.

    Of two classes, recall and specificity have no such level: flagging every row or none makes them perfect.
    """
    shares = counts / counts.sum()
    even = 1 / np.count_nonzero(counts)
    levels = {"auc": 0.5, "gmean": even, "balanced_accuracy": even, "accuracy": shares.max(), "mcc": 0}
    if positive is None:
        levels |= {"pr_auc": even, "precision": even, "recall": even, "f1": even, "brier": 1 - shares @ shares}
    else:
        share = shares[positive]
        levels |= {"pr_auc": share, "precision": share, "f1": 2 * share / (1 + share), "brier": share * (1 - share)}
    levels |= {"f1_tuned": levels["f1"], "gmean_tuned": even, "kappa": 0}
    levels["iba"] = (1 + IBA_ALPHA * (2 * even - 1)) * even * (1 - even)
    return {score: float(level) for score, level in levels.items()}


def class_counts(fold: Predictions) -> np.ndarray:
    """How many rows of each class a fold has."""
    return np.bincount(fold.labels, minlength=len(fold.classes))


def beats_chance(intervals: Mapping[str, Interval], folds: Sequence[Predictions], tried: int = 1) -> bool | None:
    """Whether the best of `tried` methods has an AUC or PR-AUC significantly above that of a random order.

    None if there is no interval to tell by.
    """
    positive = folds[0].positive
    auc, pr_auc = (intervals[score].bounds(LEVEL / tried)[0] for score in ("auc", "pr_auc"))
    if np.isnan(auc):
        return None
    random_orders = [
        random_average_precision(cases, fold.sum())
        for fold in map(class_counts, folds)
        for cases in (fold if positive is None else [fold[positive]])
        if 0 < cases < fold.sum()
    ]
    return bool(auc > 0.5 or pr_auc > np.mean(random_orders))


def random_average_precision(positives: int, rows: int) -> float:
    """The mean average precision of rows in random order. On few rows it is well above the positives' share."""
    harmonic = np.sum(1 / np.arange(1, rows + 1))
    return float((positives - 1 + (rows - positives) * harmonic / rows) / (rows - 1))

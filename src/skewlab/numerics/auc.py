"""How well scores rank the rows: what early stopping, thresholds and the tables all go by."""

import numpy as np


def ranking_scores(labels: np.ndarray, scores: np.ndarray, positive: int | None) -> dict[str, float]:
    """`auc`, the area under the ROC curve, and `pr_auc`, the average precision."""
    classes = range(scores.shape[1]) if positive is None else [positive]
    defined = [label for label in classes if 0 < (labels == label).sum() < len(labels)]
    areas = [_areas(labels == label, scores[:, label]) for label in defined]
    auc, pr_auc = np.mean(areas, axis=0).tolist() if areas else (np.nan, np.nan)
    return {"auc": auc, "pr_auc": pr_auc}


def descending_counts(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each distinct score from the highest down: how many rows reach it, and how many of those are positive."""
    order = np.argsort(-scores)
    flagged = np.append(np.flatnonzero(np.diff(scores[order])) + 1, len(scores))
    return flagged, np.cumsum(truth[order])[flagged - 1]


def _areas(truth: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    flagged, true_positives = descending_counts(truth, scores)
    gained = np.diff(true_positives, prepend=0)
    false_alarms = np.diff(flagged - true_positives, prepend=0)
    auc = false_alarms @ (true_positives - gained / 2) / (true_positives[-1] * (len(scores) - true_positives[-1]))
    return auc, gained @ (true_positives / flagged) / true_positives[-1]

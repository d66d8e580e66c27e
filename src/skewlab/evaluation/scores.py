"""The scores of one fold's predictions. A score that is undefined is NaN."""

import numpy as np

from skewlab.numerics.auc import ranking_scores


def fold_scores(
    labels: np.ndarray,
    scores: np.ndarray,
    positive: int | None,
    probabilities: np.ndarray | None = None,
    tuned: dict[str, np.ndarray] | None = None,
) -> dict[str, float]:
    """Every score, of the positive class or, without one, averaged over the classes that the rows hold.

    Parameters
    ----------
    labels
        The true classes, as codes.
    scores, probabilities
        Rows by classes: the model's own, whose largest is its decision, and the calibrated ones.
    positive
        The code of the positive class.
    tuned
        The decisions under the thresholds for `f1` and `gmean`.
    """
    classes = scores.shape[1]
    found = decision_scores(labels, scores.argmax(1), classes, positive) | ranking_scores(labels, scores, positive)
    if probabilities is not None:
        errors = probabilities - (labels[:, None] == np.arange(classes))
        found["brier"] = float(np.mean((errors**2).sum(1) if positive is None else errors[:, positive] ** 2))
    for name in ("f1", "gmean") if tuned else ():
        found[f"{name}_tuned"] = decision_scores(labels, (tuned or {})[name], classes, positive)[name]
    return found


def decision_scores(labels: np.ndarray, predicted: np.ndarray, classes: int, positive: int | None) -> dict[str, float]:
    """The scores that follow from the confusion matrix."""
    confusion = np.bincount(labels * classes + predicted, minlength=classes**2).reshape(classes, classes).astype(float)
    hits, true, said, rows = confusion.diagonal(), confusion.sum(1), confusion.sum(0), float(len(labels))
    held = true > 0
    judged = held if positive is None else held & (np.arange(classes) == positive)
    recalls, several = hits[held] / true[held], held.sum() > 1
    spread = np.sqrt((rows**2 - said @ said) * (rows**2 - true @ true))
    return {
        "f1": _mean_ratio(2 * hits, true + said, judged),
        "gmean": float(np.prod(recalls ** (1 / len(recalls)))) if several else np.nan,
        "precision": _mean_ratio(hits, said, judged),
        "recall": _mean_ratio(hits, true, judged),
        "specificity": _mean_ratio(
            rows - true - said + hits, rows - true, held if positive is None else np.arange(classes) == positive
        ),
        "balanced_accuracy": float(recalls.mean()) if several else np.nan,
        "accuracy": float(hits.sum() / rows),
        "mcc": np.nan if not several else float((hits.sum() * rows - true @ said) / spread) if spread else 0.0,
    }


def _mean_ratio(above: np.ndarray, below: np.ndarray, which: np.ndarray) -> float:
    which = which & (below > 0)
    return float((above[which] / below[which]).mean()) if which.any() else np.nan

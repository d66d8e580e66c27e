"""The scores of one fold's predictions. A score that is undefined is NaN."""

import numpy as np

from skewlab.numerics.auc import ranking_scores
from skewlab.numerics.moments import moments

LOWER_IS_BETTER = {"brier"}
IBA_ALPHA = 0.1  # the weight of recall's lead over specificity (García, Mollineda and Sánchez, 2009)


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
        found["brier"] = float(squared_errors(labels, probabilities, positive).mean())
    if tuned:
        for name in ("f1", "gmean"):
            found[f"{name}_tuned"] = decision_scores(labels, tuned[name], classes, positive)[name]
    return found


def squared_errors(labels: np.ndarray, probabilities: np.ndarray, positive: int | None) -> np.ndarray:
    """Each row's part in the Brier score."""
    errors = (probabilities - (labels[:, None] == np.arange(probabilities.shape[1]))) ** 2
    return errors.sum(1) if positive is None else errors[:, positive]


def decision_scores(labels: np.ndarray, predicted: np.ndarray, classes: int, positive: int | None) -> dict[str, float]:
    """The scores that follow from the confusion matrix."""
    n_correct, n_true, n_predicted = (
        np.bincount(codes, minlength=classes) for codes in (labels[labels == predicted], labels, predicted)
    )
    return {name: float(value) for name, value in scores_of_counts(n_correct, n_true, n_predicted, positive).items()}


def scores_of_counts(
    n_correct: np.ndarray, n_true: np.ndarray, n_predicted: np.ndarray, positive: int | None
) -> dict[str, np.ndarray]:
    """`decision_scores` from each class's correct, true and predicted rows. The classes are the last axis."""
    n_correct, n_true, n_predicted = n_correct.astype(float), n_true.astype(float), n_predicted.astype(float)
    rows, correct, present = n_true.sum(-1), n_correct.sum(-1), n_true > 0
    has_two_classes = present.sum(-1) > 1
    others = rows[..., None] - n_true
    recall, specificity = ratio(n_correct, n_true), ratio(others - n_predicted + n_correct, others)
    precision, f1 = ratio(n_correct, n_predicted), ratio(2 * n_correct, n_true + n_predicted)
    if positive is None:
        # As in scikit-learn, a class that is never predicted has a precision of 0.
        by_class = {"f1": f1, "precision": np.where(present & (n_predicted == 0), 0, precision), "recall": recall}
        by_class["specificity"] = np.where(present, specificity, np.nan)
        found = {name: moments(values).mean for name, values in by_class.items()}
    else:
        by_class = {"f1": f1, "precision": precision, "recall": recall}
        found = {name: np.where(present, values, np.nan)[..., positive] for name, values in by_class.items()}
        found["specificity"] = specificity[..., positive]
    above_chance = correct * rows - (n_true * n_predicted).sum(-1)
    spread = np.sqrt((rows**2 - (n_predicted**2).sum(-1)) * (rows**2 - (n_true**2).sum(-1)))
    need_two_classes = {
        "gmean": np.nanprod(recall ** ratio(1, present.sum(-1, keepdims=True)), axis=-1),
        "balanced_accuracy": moments(recall).mean,
        "mcc": np.nan_to_num(ratio(above_chance, spread)),
        "kappa": ratio(above_chance, rows**2 - (n_true * n_predicted).sum(-1)),
    }
    found |= {name: np.where(has_two_classes, values, np.nan) for name, values in need_two_classes.items()}
    found["accuracy"] = ratio(correct, rows)
    dominance = found["recall"] - found["specificity"]
    found["iba"] = (1 + IBA_ALPHA * dominance) * found["recall"] * found["specificity"]
    return found


def ratio(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    """A quotient that is NaN where the divisor is zero."""
    return numerator / np.where(denominator > 0, denominator, np.nan)

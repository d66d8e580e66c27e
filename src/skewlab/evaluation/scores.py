"""The scores of one fold's predictions. A score that is undefined is NaN."""

import numpy as np

from skewlab.evaluation.paired import moments
from skewlab.numerics.auc import ranking_scores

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
    hits, true, said = (
        np.bincount(codes, minlength=classes) for codes in (labels[labels == predicted], labels, predicted)
    )
    return {name: float(value) for name, value in scores_of_counts(hits, true, said, positive).items()}


def scores_of_counts(
    hits: np.ndarray, true: np.ndarray, said: np.ndarray, positive: int | None
) -> dict[str, np.ndarray]:
    """`decision_scores` from each class's correct, true and predicted rows. The classes are the last axis."""
    hits, true, said = hits.astype(float), true.astype(float), said.astype(float)
    rows, correct, held = true.sum(-1), hits.sum(-1), true > 0
    several = np.where(held.sum(-1) > 1, 1, np.nan)  # a factor for the scores that need two classes
    others = rows[..., None] - true
    recall, specificity = ratio(hits, true), ratio(others - said + hits, others)
    precision, f1 = ratio(hits, said), ratio(2 * hits, true + said)
    if positive is None:
        # As in scikit-learn, a class that is never predicted has a precision of 0.
        by_class = {"f1": f1, "precision": np.where(held & (said == 0), 0, precision), "recall": recall}
        by_class["specificity"] = np.where(held, specificity, np.nan)
        found = {name: moments(values)[1] for name, values in by_class.items()}
    else:
        by_class = {"f1": f1, "precision": precision, "recall": recall}
        found = {name: np.where(held, values, np.nan)[..., positive] for name, values in by_class.items()}
        found["specificity"] = specificity[..., positive]
    above_chance = correct * rows - (true * said).sum(-1)
    spread = np.sqrt((rows**2 - (said**2).sum(-1)) * (rows**2 - (true**2).sum(-1)))
    return found | {
        "gmean": several * np.nanprod(recall ** ratio(1, held.sum(-1, keepdims=True)), axis=-1),
        "balanced_accuracy": several * moments(recall)[1],
        "accuracy": ratio(correct, rows),
        "mcc": several * np.nan_to_num(ratio(above_chance, spread)),
        "kappa": several * ratio(above_chance, rows**2 - (true * said).sum(-1)),
        "iba": (1 + IBA_ALPHA * (found["recall"] - found["specificity"])) * found["recall"] * found["specificity"],
    }


def ratio(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """A quotient that is NaN where the divisor is zero."""
    return above / np.where(below > 0, below, np.nan)

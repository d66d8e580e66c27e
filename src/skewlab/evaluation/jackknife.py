"""One fold's scores again with each batch of its rows left out in turn, from counts and with one sort.

Every function gives, for each score, an array: the score without each batch, and last the score of all the rows.
"""

import numpy as np

from skewlab.numerics.auc import ranking_scores
from skewlab.numerics.moments import moments
from skewlab.numerics.scores import ratio, scores_of_counts

MOST_LEVELS = 64  # scores of positive rows at which the curves are measured; more change no standard error visibly


def left_out_decisions(
    labels: np.ndarray, predicted: np.ndarray, classes: int, positive: int | None, batch: np.ndarray, batches: int
) -> dict[str, np.ndarray]:
    """The scores of the confusion matrix."""
    right = labels == predicted
    n_correct = _left_out_counts(batch[right], batches, labels[right], classes)
    n_true, n_predicted = (_left_out_counts(batch, batches, codes, classes) for codes in (labels, predicted))
    return scores_of_counts(n_correct, n_true, n_predicted, positive)


def left_out_ranking(
    labels: np.ndarray, scores: np.ndarray, positive: int | None, batch: np.ndarray, batches: int
) -> dict[str, np.ndarray]:
    """`auc` and `pr_auc`."""
    judged = range(scores.shape[1]) if positive is None else [positive]
    by_class = [_left_out_areas(labels == label, scores[:, label], batch, batches) for label in judged]
    auc, pr_auc = moments(np.stack(by_class, axis=-1)).mean
    exact = ranking_scores(labels, scores, positive)  # the levels may be coarse, so only the changes are taken
    return {"auc": auc - auc[-1] + exact["auc"], "pr_auc": pr_auc - pr_auc[-1] + exact["pr_auc"]}


def left_out_mean(values: np.ndarray, batch: np.ndarray, batches: int) -> np.ndarray:
    """The mean of a number that each row has."""
    sums, rows = np.bincount(batch, values, batches + 1), np.bincount(batch, minlength=batches + 1)
    return ratio(sums.sum() - sums, rows.sum() - rows)


def _left_out_counts(batch: np.ndarray, batches: int, codes: np.ndarray, kinds: int) -> np.ndarray:
    """How many rows have each code."""
    counts = np.bincount(batch * kinds + codes, minlength=(batches + 1) * kinds).reshape(batches + 1, kinds)
    return counts.sum(0) - counts


def _left_out_areas(truth: np.ndarray, scores: np.ndarray, batch: np.ndarray, batches: int) -> np.ndarray:
    levels = np.sort(-scores[truth])
    if len(levels) > MOST_LEVELS:
        # Closer together at the top of the ranking, where precision changes fastest.
        levels = levels[(np.linspace(0, 1, MOST_LEVELS) ** 1.5 * (len(levels) - 1)).astype(int)]
    levels = np.unique(levels)
    # Odd steps hold the rows that tie with a level, and even steps those between two levels.
    step = np.searchsorted(levels, -scores, "left") + np.searchsorted(levels, -scores, "right")
    gained, false_alarms = (
        _left_out_counts(batch[rows], batches, step[rows], 2 * len(levels) + 1) for rows in (truth, ~truth)
    )
    caught, flagged = gained.cumsum(1), (gained + false_alarms).cumsum(1)
    auc = ratio((false_alarms * (caught - gained / 2)).sum(1), caught[:, -1] * false_alarms.sum(1))
    pr_auc = ratio((gained * caught / flagged.clip(1)).sum(1), caught[:, -1])
    return np.array([auc, np.where(np.isnan(auc), np.nan, pr_auc)])

"""From calibrated probabilities to decisions.

Each class has a threshold, and a row gets the class whose probability is the largest multiple of its threshold. For two
classes the thresholds are 1 - t and t, which is the usual threshold t on the positive class.
"""

import numpy as np

from skewlab.numerics.auc import descending_counts
from skewlab.pipeline.decision import Decision

NEAR_BEST = 0.97  # thresholds with this share of the best F1 cannot be told from the best one
RECALL_MARGIN = 1.0  # standard errors
PRECISION_MARGIN = 1.645  # more, since of the many thresholds that are tried some reach the target by luck
STEPS = np.geomspace(0.4, 2.5, 19)  # the factors by which one of several classes' thresholds may move at a time


def choose_thresholds(
    decision: Decision, probabilities: np.ndarray, labels: np.ndarray, positive: int | None
) -> tuple[dict[str, np.ndarray], bool]:
    """The thresholds for F1, G-mean and the decision's rule, from held-out rows; and whether its target is reached.

    A rule that gives each row a threshold of its own has none here.
    """
    shares = probabilities.mean(0)  # flagging from a class's share maximises the expected G-mean
    # F1 is measured against the mean of the labels and the probabilities. The labels alone are too few and noisy, and
    # the probabilities alone are only as good as the calibration.
    targets = (probabilities + (labels[:, None] == np.arange(len(shares)))) / 2
    if positive is None:
        return {"f1": _macro_f1_thresholds(probabilities, targets), "gmean": shares}, True
    probability, truth, reached = probabilities[:, positive], labels == positive, True
    thresholds = {"f1": f1_threshold(probability, targets[:, positive]), "gmean": shares[positive]}
    if decision.rule == "cost" and not decision.has_row_thresholds:
        miss, false_alarm = float(decision.miss_cost or 0), float(decision.false_alarm_cost or 0)
        thresholds["cost"] = false_alarm / (false_alarm + miss)
    elif decision.share:
        thresholds["top"] = np.quantile(probability, 1 - decision.share)
    elif decision.at_least and decision.rule == "recall":
        thresholds["recall"], reached = _recall_threshold(probability, truth, decision.at_least)
    elif decision.at_least:
        thresholds["precision"], reached = _precision_threshold(probability, truth, decision.at_least)
    return {rule: thresholds_at(threshold, positive) for rule, threshold in thresholds.items()}, reached


def thresholds_at(threshold: float, positive: int) -> np.ndarray:
    """The thresholds of two classes, given that of the positive one."""
    return np.where(np.arange(2) == positive, threshold, 1 - threshold)


def decide(probabilities: np.ndarray, thresholds: np.ndarray, positive: int | None) -> np.ndarray:
    """Each row's class, as a position among the columns of `probabilities`."""
    if positive is None:
        return (probabilities / thresholds).argmax(1)
    return np.where(probabilities[:, positive] >= thresholds[positive], positive, 1 - positive)


def f1_threshold(probability: np.ndarray, targets: np.ndarray) -> float:
    """The middle of the thresholds whose F1 is near the best. `targets` says how far each row counts as positive."""
    flagged, hits = descending_counts(targets, probability)
    levels, f1 = np.unique(probability)[::-1], 2 * hits / (flagged + hits[-1])
    near_best = np.flatnonzero(f1 >= NEAR_BEST * f1.max())
    middle = (levels[near_best[0]] + levels[near_best[-1]]) / 2
    return _just_below(levels, near_best[np.abs(levels[near_best] - middle).argmin()])


def _macro_f1_thresholds(probabilities: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Coordinate ascent on the macro F1, from half of each class's best expected F1 against the rest."""
    rows, classes = probabilities.shape
    hits = np.sort(probabilities, axis=0)[::-1].cumsum(0)
    thresholds = (hits / (np.arange(1, rows + 1)[:, None] + hits[-1])).max(0)
    row_numbers, totals = np.arange(rows), targets.sum(0)

    def macro_f1(predicted: np.ndarray) -> float:
        hits = np.bincount(predicted, targets[row_numbers, predicted], classes)
        return float(np.mean(2 * hits / (np.bincount(predicted, minlength=classes) + totals)))

    factors = STEPS[np.argsort(np.abs(np.log(STEPS)))]  # so that a tie goes to the smallest move
    for label in np.tile(np.arange(classes), 2):
        multiples = probabilities / thresholds
        own = multiples[:, label].copy()
        multiples[:, label] = 0
        rival = multiples.argmax(1)
        to_beat = multiples[row_numbers, rival]
        f1 = [macro_f1(np.where(own > factor * to_beat, label, rival)) for factor in factors]
        thresholds[label] *= factors[np.argmax(f1)]
    return thresholds


def _recall_threshold(probability: np.ndarray, truth: np.ndarray, at_least: float) -> tuple[float, bool]:
    """The highest threshold with that recall and a margin, or else one below every case; and whether it is reached."""
    _, hits = descending_counts(truth, probability)
    enough = (_lower_bound(hits, hits[-1], RECALL_MARGIN) >= at_least) | (hits == hits[-1])
    # A new case falls below all n known ones with a chance of 1 / (n + 1).
    reached = bool(hits[-1] / (hits[-1] + 1) >= at_least)
    return _just_below(np.unique(probability)[::-1], int(enough.argmax())), reached


def _precision_threshold(probability: np.ndarray, truth: np.ndarray, at_least: float) -> tuple[float, bool]:
    """The lowest threshold at which the labels have that precision with a margin, and the probabilities expect it.

    If there is none, it is not reached. Then only rows whose own probability is the target or more are flagged, as far
    as the labels bear that out, which may be no row.
    """
    flagged, hits = descending_counts(truth, probability)
    levels, expected = np.unique(probability)[::-1], descending_counts(probability, probability)[1] / flagged
    reliable = np.flatnonzero(np.minimum(_lower_bound(hits, flagged, PRECISION_MARGIN), expected) >= at_least)
    if len(reliable):
        return _just_below(levels, reliable[-1]), True
    likely = np.flatnonzero(np.minimum(hits / flagged, levels) >= at_least)
    return max(_just_below(levels, likely[-1]), at_least) if len(likely) else 1.0, False


def _lower_bound(hits: np.ndarray, trials: np.ndarray, z: float) -> np.ndarray:
    """Wilson's lower bound of a share, at `z` standard errors."""
    return np.asarray((hits + z**2 / 2 - z * np.sqrt(hits * (1 - hits / trials) + z**2 / 4)) / (trials + z**2))


def _just_below(levels: np.ndarray, last: int) -> float:
    """The threshold halfway between `levels[last]` and the next lower of the distinct probabilities."""
    return float(levels[last : last + 2].mean()) if last + 1 < len(levels) else 0.0

"""From calibrated probabilities to decisions.

Each class has a threshold, and a row gets the class whose probability is the largest multiple of its threshold. For two
classes the thresholds are 1 - t and t, which is the usual threshold t on the positive class.
"""

from typing import Literal

import numpy as np

from skewlab.data.errors import Refusal
from skewlab.data.parameters import BadParameter, OpenShare, Positive, check_parameters, parameters
from skewlab.numerics.auc import descending_counts

NEAR_BEST = 0.97  # thresholds with this share of the best F1 cannot be told from the best one
STEPS = np.geomspace(0.4, 2.5, 19)  # the factors by which one of several classes' thresholds may move at a time


@parameters
class Decision:
    """The rule by which a pipeline flags rows.

    Parameters
    ----------
    rule : {"f1", "gmean", "recall", "precision", "cost"}
        Best F1, best G-mean, a least recall, a least precision, or the lowest cost. The last three need two classes.
    at_least : float or None
        The recall or precision to reach.
    miss_cost, false_alarm_cost : float or None
        What the two errors cost, in any one unit.

    Examples
    --------
    >>> Decision(rule="recall", at_least=0.9).describe()
    'a recall of at least 90%'
    """

    rule: Literal["f1", "gmean", "recall", "precision", "cost"] = "f1"
    at_least: OpenShare | None = None
    miss_cost: Positive | None = None
    false_alarm_cost: Positive | None = None

    def check(self, classes: int) -> None:
        """Refuse a rule that lacks its figures, or has figures that it would ignore."""
        check_parameters(self, "decision")
        needs = {"at_least": ("recall", "precision"), "miss_cost": ("cost",), "false_alarm_cost": ("cost",)}
        for name, rules in needs.items():
            if self.rule in rules and getattr(self, name) is None:
                raise BadParameter(f"decision.rule={self.rule} needs a figure. Set decision.{name}.")
            if self.rule not in rules and getattr(self, name) is not None:
                raise BadParameter(
                    f"decision.{name} means nothing to rule {self.rule}. Set decision.rule={' or '.join(rules)}."
                )
        if classes > 2 and self.rule not in ("f1", "gmean"):
            raise Refusal(f"decision.rule={self.rule} needs two classes. Set dataset.positive to the class to flag.")

    def describe(self) -> str:
        """The rule's aim, in words."""
        if self.at_least is not None:
            return f"a {self.rule} of at least {100 * self.at_least:g}%"
        if self.rule == "cost":
            return f"the lowest cost ({self.miss_cost:g} a miss, {self.false_alarm_cost:g} a false alarm)"
        return "the best F1" if self.rule == "f1" else "the best G-mean"

    def __repr__(self) -> str:
        return f"Decision({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value is not None)})"


def choose_thresholds(
    decision: Decision, probabilities: np.ndarray, labels: np.ndarray, positive: int | None
) -> tuple[dict[str, np.ndarray], list[str]]:
    """The thresholds for F1, for G-mean and for the decision's rule, from held-out rows; and notes."""
    shares = probabilities.mean(0)  # flagging from a class's share maximises the expected G-mean
    # F1 on a few labels is noisy, and F1 expected from the probabilities trusts the calibration. The mean does better.
    targets = (probabilities + (labels[:, None] == np.arange(len(shares)))) / 2
    if positive is None:
        return {"f1": _macro_f1_thresholds(probabilities, targets), "gmean": shares}, []
    probability, truth, notes = probabilities[:, positive], labels == positive, []
    thresholds = {"f1": f1_threshold(probability, targets[:, positive]), "gmean": shares[positive]}
    if decision.miss_cost and decision.false_alarm_cost:
        thresholds["cost"] = decision.false_alarm_cost / (decision.false_alarm_cost + decision.miss_cost)
    elif decision.at_least and decision.rule == "recall":
        thresholds["recall"] = _recall_threshold(probability, truth, decision.at_least)
    elif decision.at_least:
        thresholds["precision"], reached = _precision_threshold(probability, truth, decision.at_least)
        if not reached:
            notes.append(
                f"No threshold gave {decision.describe()} reliably on held-out rows, so the most precise one is used."
            )
    return {rule: thresholds_at(threshold, positive) for rule, threshold in thresholds.items()}, notes


def thresholds_at(threshold: float, positive: int) -> np.ndarray:
    """The thresholds of two classes, given that of the positive one."""
    return np.where(np.arange(2) == positive, threshold, 1 - threshold)


def decide(probabilities: np.ndarray, thresholds: np.ndarray, positive: int | None) -> np.ndarray:
    """The code of each row's class."""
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


def _recall_threshold(probability: np.ndarray, truth: np.ndarray, at_least: float) -> float:
    """The highest threshold with that recall on average."""
    _, hits = descending_counts(truth, probability)
    # A new positive row is as likely to fall in any of the n + 1 intervals that the n known ones mark off.
    enough = hits >= min(at_least * (hits[-1] + 1), hits[-1])
    return _just_below(np.unique(probability)[::-1], int(enough.argmax()))


def _precision_threshold(probability: np.ndarray, truth: np.ndarray, at_least: float) -> tuple[float, bool]:
    """The lowest threshold with that precision, or else the most precise one; and whether it has that precision.

    Of many thresholds some reach the target by luck. So the labels must reach it with one standard error to spare
    (Wilson's lower bound), and the calibrated probabilities must expect it too.
    """
    flagged, hits = descending_counts(truth, probability)
    lower_bound = (hits + 1 / 2 - np.sqrt(hits * (1 - hits / flagged) + 1 / 4)) / (flagged + 1)
    expected = descending_counts(probability, probability)[1] / flagged
    precision = np.minimum(lower_bound, expected)
    enough = np.flatnonzero(precision >= at_least)
    last = enough[-1] if len(enough) else precision.argmax()
    return _just_below(np.unique(probability)[::-1], int(last)), bool(len(enough))


def _just_below(levels: np.ndarray, last: int) -> float:
    """A threshold that flags the descending `levels` up to the `last`, halfway to the next."""
    return float(levels[last : last + 2].mean()) if last + 1 < len(levels) else 0.0

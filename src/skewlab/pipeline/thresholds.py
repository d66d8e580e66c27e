"""From calibrated probabilities to decisions.

A rule is a cut for each class, and a row gets the class whose probability is the largest multiple of its cut. For two
classes the cuts are 1 - t and t, which is the threshold t.
"""

from typing import Literal

import numpy as np

from skewlab.data.errors import Refusal
from skewlab.data.parameters import BadParameter, OpenShare, Positive, check_parameters, parameters
from skewlab.numerics.auc import descending_counts

F1_CUT = 0.4  # of the best F1; 0.5 would be best if the probabilities were exact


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
    """The cuts for F1, for G-mean and for the decision's rule, from held-out rows; and notes.

    F1 and G-mean go by what the probabilities promise, not by the best cut on a few labels, which is mostly luck.
    """
    shares = probabilities.mean(0)  # the classes' shares, as the same probabilities put them
    if positive is None:
        return {"f1": np.array([F1_CUT * promised_f1(column) for column in probabilities.T]), "gmean": shares}, []
    chances, notes = probabilities[:, positive], []
    thresholds = {"f1": F1_CUT * promised_f1(chances), "gmean": shares[positive]}
    if decision.miss_cost and decision.false_alarm_cost:
        thresholds["cost"] = decision.false_alarm_cost / (decision.false_alarm_cost + decision.miss_cost)
    elif decision.at_least:
        thresholds[decision.rule], reached = _reaching(decision, chances, labels == positive)
        if not reached:
            notes.append(f"No threshold gave {decision.describe()} on held-out rows, so the most precise one is used.")
    return {rule: thresholds_at(threshold, positive) for rule, threshold in thresholds.items()}, notes


def thresholds_at(threshold: float, positive: int) -> np.ndarray:
    """The cuts of two classes for a threshold on the positive one."""
    return np.where(np.arange(2) == positive, threshold, 1 - threshold)


def decide(probabilities: np.ndarray, cuts: np.ndarray, positive: int | None) -> np.ndarray:
    """The code of each row's class."""
    if positive is None:
        return (probabilities / cuts).argmax(1)
    return np.where(probabilities[:, positive] >= cuts[positive], positive, 1 - positive)


def promised_f1(chances: np.ndarray) -> float:
    """The best F1 of any threshold, if each row is positive with the given chance."""
    hits = np.sort(chances)[::-1].cumsum()
    return float((2 * hits / (np.arange(1, len(hits) + 1) + hits[-1])).max())


def _reaching(decision: Decision, chances: np.ndarray, positive: np.ndarray) -> tuple[float, bool]:
    """The highest threshold with the wanted recall, or the lowest with the wanted precision; and whether one exists."""
    (flagged, hits), levels = descending_counts(positive, chances), np.unique(chances)[::-1]
    if decision.rule == "recall":
        # A new case is as likely to fall in any of the n + 1 gaps between the n known ones.
        enough = np.flatnonzero(hits >= min(decision.at_least * (hits[-1] + 1), hits[-1]))[:1]
    else:
        enough = np.flatnonzero(hits / flagged >= decision.at_least)
    last = enough[-1] if len(enough) else (hits / flagged).argmax()
    return float(levels[last : last + 2].mean()) if last + 1 < len(levels) else 0.0, bool(len(enough))

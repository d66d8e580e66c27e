"""What cross-validation promised of a saved model, and whether its scores on new rows keep that promise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skewlab.evaluation.groups import least_difference
from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.outcomes import Outcomes, Rate, Score

# How far a score may fall, beyond its noise, before the model is clearly worse. The rule's balanced accuracy has more
# room, since the saved model's threshold is not that of any fold.
ALLOWED_FALL = {"auc": 0.01, "pr_auc": 0.03, "balanced_accuracy": 0.05}
PROMISED = ["auc", "pr_auc", "recall", "precision", "false_alarm_rate", "f1", "balanced_accuracy", "brier"]


@dataclass(frozen=True)
class Promise:
    """The cross-validated figures of a model's decision rule.

    Attributes
    ----------
    scores
        Each of `PROMISED`, with its interval.
    class_shares
        The share of the rows in each class.
    """

    scores: dict[str, Score]
    class_shares: list[float]

    @classmethod
    def of(cls, outcomes: Outcomes) -> "Promise":
        """The figures of some test rows. Without thresholds only the ranking is known."""
        names = PROMISED if outcomes.calibrated else ["auc", "pr_auc"]
        shares = np.bincount(outcomes.labels, minlength=len(outcomes.classes)) / len(outcomes.labels)
        return cls({name: outcomes.intervals[name] for name in names}, shares.tolist())

    def to_json(self) -> dict[str, Any]:
        """As plain values."""
        scores = {name: score._asdict() for name, score in self.scores.items()}
        return {"scores": scores, "class_shares": self.class_shares}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Promise":
        """Undoes `to_json`."""
        scores: dict[str, Score] = {
            name: Rate(**fields) if "rows" in fields else Interval(**fields)
            for name, fields in stored["scores"].items()
        }
        return cls(scores, stored["class_shares"])

    def broken_by(self, found: "Promise", positive: int | None) -> list[str]:
        """The scores in which new rows are clearly worse."""
        allowed = dict(ALLOWED_FALL)
        # PR-AUC falls with a class's share, at most in proportion, although the model ranks as well as before.
        kept = np.minimum(1, np.divide(found.class_shares, np.maximum(self.class_shares, 1e-12)))
        allowed["pr_auc"] += self.scores["pr_auc"].score * (1 - (kept.mean() if positive is None else kept[positive]))
        return [
            name
            for name, fall in allowed.items()
            if name in self.scores and least_difference(self.scores[name], found.scores[name]) > fall
        ]

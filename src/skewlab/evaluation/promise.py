"""What is promised of a saved model, and whether its figures on new rows keep that promise."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from skewlab.evaluation.bands import risk_by_band
from skewlab.evaluation.groups import least_difference
from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.outcomes import Outcomes, Rate, Score
from skewlab.evaluation.paired import LEVEL

Verdict = Literal["fails", "inconclusive", "holds"]

FAIL_LEVEL = LEVEL / 5  # of the intervals by which a figure fails, since about five can fail apart
MOST_SWING = 0.2  # which takes a slight margin up to the gross one, so that twice the expected cases always fail
OF_RANKING = ["auc", "pr_auc"]
OF_RULE = ["flagged", "recall", "precision", "false_alarm_rate", "f1", "balanced_accuracy", "cost"]
PROMISED = [*OF_RANKING, *OF_RULE, "brier"]


class Margins(NamedTuple):
    """A figure fails if it clearly misses by more than `slight`, and holds if it clearly misses by less than `gross`.

    `misses` are the signs of the changes that count. `relative` margins are shares of the lower of the two figures.
    """

    slight: float
    gross: float
    misses: tuple[int, ...] = (-1,)
    relative: bool = False


MARGINS = {
    "auc": Margins(0.01, 0.05),
    "pr_auc": Margins(0.03, 0.12),
    "balanced_accuracy": Margins(0.05, 0.1),
    "target": Margins(0.02, 0.1),
    "flagged": Margins(0.15, 0.5, (-1, 1), relative=True),
    "cases": Margins(0.15, 0.5, (-1, 1), relative=True),
    "cost": Margins(0.15, 0.5, (1,), relative=True),
}


class Check(NamedTuple):
    """One figure of new rows beside what was promised of it. `label` is the class that it is about, of several."""

    promised: Score
    found: Score
    verdict: Verdict
    label: str = ""


@dataclass(frozen=True)
class Promise:
    """What to expect of a model on new rows like those of training. One that was not cross-validated has no figures.

    Attributes
    ----------
    scores
        Those of `PROMISED` that the model has, with their intervals.
    class_shares
        The share of the rows in each class.
    design_effect
        How many rows tell as much as one independent row; over 1 where rows come in groups.
    swings
        For the share `flagged` and the `cases`: by what share they differed between the folds, beyond chance.
    revised
        The figures that are those of the saved model's own held-out rows, and not of the folds.
    """

    scores: Mapping[str, Score] = field(default_factory=dict)
    class_shares: tuple[float, ...] = ()
    design_effect: float = 1.0
    swings: Mapping[str, float] = field(default_factory=dict)
    revised: tuple[str, ...] = ()

    @classmethod
    def of(cls, outcomes: Outcomes) -> "Promise":
        """The figures of some test rows. Without thresholds only the ranking is known."""
        names = [name for name in (PROMISED if outcomes.calibrated else OF_RANKING) if name in outcomes.intervals]
        shares = np.bincount(outcomes.labels, minlength=len(outcomes.classes)) / len(outcomes.labels)
        effect = 1.0
        if outcomes.predictions.time is None:  # what changes from month to month is for `judge` to find
            rarest = np.where(shares > 0, shares, 1).argmin()
            rates = [outcomes.rate(classes == rarest) for classes in (outcomes.labels, outcomes.decided)]
            effect = max((outcomes.rows / rate.rows for rate in rates if 0 < rate.score < 1), default=1)
        return cls({name: outcomes.intervals[name] for name in names}, tuple(shares.tolist()), effect)

    def to_json(self) -> dict[str, Any]:
        """As plain values."""
        return vars(self) | {"scores": {name: score._asdict() for name, score in self.scores.items()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Promise":
        """Undoes `to_json`."""
        scores = {name: (Rate if "rows" in own else Interval)(**own) for name, own in stored["scores"].items()}
        return cls(**{**stored, "scores": scores})

    def checked_against(self, held_out: Outcomes, flagged: float | None = None, in_time: bool = False) -> "Promise":
        """The promise of the folds' models, with each figure replaced that the saved model's held-out rows break.

        In time the rule's figures are always theirs, since they are the newest rows. `flagged` is the saved model's
        own share of them.
        """
        own = dict(held_out.intervals)
        if flagged is not None:
            own["flagged"] = own["flagged"]._replace(score=flagged)
        broken = {name for name, check in self.judge(held_out, LEVEL).items() if check.verdict == "fails"}
        rule = held_out.predictions.rule
        if rule.has_row_thresholds or rule.share:  # it has no one threshold
            broken -= set(OF_RULE)
        elif in_time or broken & set(OF_RULE):  # these all follow from that threshold
            broken |= set(OF_RULE)
        revised = [name for name in self.scores if name in broken & own.keys()]
        scores = {name: _as_wide_as(self._widened(own[name]), self.scores[name]) for name in revised}
        return replace(self, scores={**self.scores, **scores}, revised=tuple(revised))

    def allowing_for_folds(self, outcomes: Outcomes) -> "Promise":
        """The saved model is one more draw beside the folds' models, and a new month beside their test periods."""
        folds = outcomes.predictions.fold_rows().values()
        if "flagged" not in self.scores or len(folds) < 2:
            return self

        def swing(happened: np.ndarray, expected: np.ndarray) -> float:
            errors, sizes = np.transpose([(np.mean(happened[rows] - expected[rows]), len(rows)) for rows in folds])
            by_chance = self.design_effect * np.var(happened - expected) * np.mean(1 / sizes)
            beyond_chance = np.sqrt(max(np.var(errors, ddof=1) - by_chance, 0))
            return float(min(beyond_chance / max(happened.mean(), 1e-9), MOST_SWING))

        swings = {"flagged": swing(outcomes.flagged, np.zeros(len(outcomes.labels)))}
        if outcomes.predictions.time is not None:
            swings["cases"] = swing(*stated_risks(outcomes))
        return replace(self, swings=swings)

    @property
    def expected(self) -> dict[str, Score]:
        """The `scores`, with intervals that allow for the swings."""
        return {name: self._swinging(name, score) for name, score in self.scores.items()}

    def judge(self, outcomes: Outcomes, level: float = FAIL_LEVEL) -> dict[str, Check]:
        """A check for each promised figure that has `MARGINS`."""
        names = [name for name in MARGINS if name in self.scores and name in outcomes.intervals]
        if outcomes.predictions.rule.share:  # it flags its share, whatever the rows
            names = [name for name in names if name != "flagged"]
        promised = dict(self.scores)
        if "pr_auc" in names:
            promised["pr_auc"] = self._pr_auc_at(outcomes)
        return {name: self._check(name, promised[name], outcomes.intervals[name], level) for name in names}

    def judge_target(self, outcomes: Outcomes) -> Check:
        """The rule's least recall or precision. It fails only below what cross-validation too had led one to expect."""
        rule, margins = outcomes.predictions.rule, MARGINS["target"]
        target, found = rule.at_least or 0, self._widened(outcomes.intervals[rule.rule])
        expected = np.fmin(target, self.scores[rule.rule].bounds()[0]) if rule.rule in self.scores else target
        low, high = found.bounds()
        fails = found.bounds(FAIL_LEVEL)[1] < expected - margins.slight
        return Check(Rate(target, np.nan), found, _verdict(fails, low >= target - margins.gross and high >= target))

    def judge_calibration(self, outcomes: Outcomes, calibration_rows: float) -> tuple[Check, Check | None]:
        """The share of cases beside the mean probability; and the same in a band of probability where it is wrong.

        The probabilities are themselves estimates, from `calibration_rows`. Of several classes the worst is given.
        """

        def check(stated: float, observed: float, share: float, tests: int, floor: float = 0) -> Check:
            promised, found = Rate(stated, share * calibration_rows), Rate(observed, share * outcomes.rows)
            return self._check("cases", self._widened(promised), found, FAIL_LEVEL / tests, floor)

        labels = range(len(outcomes.classes)) if outcomes.positive is None else [outcomes.positive]
        by_class = []
        for label in labels:
            own = check(outcomes.probabilities[:, label].mean(), np.mean(outcomes.labels == label), 1, len(labels))
            by_class.append(own._replace(label=outcomes.classes[label]))
        worst = min(by_class, key=lambda own: (get_args(Verdict).index(own.verdict), own.promised.score))
        # A relative error in a tiny probability harms nobody.
        bands, floor = calibration_bands(outcomes), stated_risks(outcomes)[1].mean()
        by_band = (check(band["predicted"], band["observed"], band["share"], len(bands), floor) for band in bands[::-1])
        return worst, next((own for own in by_band if own.verdict == "fails"), None)

    def _check(self, name: str, promised: Score, found: Score, level: float, floor: float = 0) -> Check:
        """To fail, a miss must exceed the noise of both figures. To hold, the new rows must rule out a gross one."""
        margins, found, fails, holds = MARGINS[name], self._widened(found), False, True
        slight = margins.slight + (margins.gross - margins.slight) * self.swings.get(name, 0) / MOST_SWING
        for sign in margins.misses:
            higher, lower = (found, promised) if sign > 0 else (promised, found)
            scale = max(lower.score, floor) if margins.relative else 1
            fails |= least_difference(higher, lower, level) > slight * scale
            worst = found.bounds()[sign > 0]
            scale = min(worst, promised.score) if margins.relative else 1
            holds &= sign * (worst - promised.score) <= margins.gross * scale
        return Check(self._swinging(name, promised), found, _verdict(fails, holds))

    def _swinging(self, name: str, score: Score) -> Score:
        if not isinstance(score, Rate) or not 0 < score.score < 1:
            return score
        variance = (self.swings.get(name, 0) * score.score) ** 2
        return score.widened(1 + variance * score.rows / (score.score * (1 - score.score)))

    def _widened(self, score: Score) -> Score:
        return score.widened(self.design_effect)

    def _pr_auc_at(self, outcomes: Outcomes) -> Score:
        """PR-AUC falls with a class's share, at most in proportion, although the model ranks as well as before."""
        shares = np.bincount(outcomes.labels, minlength=len(outcomes.classes)) / len(outcomes.labels)
        kept = np.minimum(1, shares / np.maximum(self.class_shares, 1e-12))
        promised = self.scores["pr_auc"]
        return promised._replace(
            score=promised.score * (kept.mean() if outcomes.positive is None else kept[outcomes.positive])
        )


def stated_risks(outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row is a case, and its probability. Of several classes, a case is a row not of its likeliest."""
    if outcomes.positive is None:
        return outcomes.labels != outcomes.probabilities.argmax(1), 1 - outcomes.probabilities.max(1)
    return outcomes.is_case, outcomes.probabilities[:, outcomes.positive]


def calibration_bands(outcomes: Outcomes) -> list[dict[str, Any]]:
    """The `risk_by_band` of the `stated_risks` themselves."""
    is_case, stated = stated_risks(outcomes)
    return risk_by_band(pd.Series(stated.round(3)), is_case, stated)


def _as_wide_as(score: Score, other: Score) -> Score:
    """Held-out rows do not know their groups and times, so their figure is no surer than that of the folds."""
    own, others = (np.ptp(one.bounds()) for one in (score, other))
    return score.widened((others / own) ** 2) if others > own > 0 else score


def _verdict(fails: Any, holds: Any) -> Verdict:
    return "fails" if fails else "holds" if holds else "inconclusive"

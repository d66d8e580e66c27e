"""What is promised of a saved model, and whether its figures on new rows keep that promise."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from skewlab.evaluation.bands import risk_by_band
from skewlab.evaluation.groups import least_difference
from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.outcomes import Outcomes, Rate, Score
from skewlab.evaluation.paired import LEVEL

Verdict = Literal["holds", "fails", "inconclusive"]

FAIL_LEVEL = LEVEL / 5  # of the intervals by which a figure fails, since about five can fail apart
MOST_SWING = 0.2  # that a promise allows for, so that twice the expected cases always fail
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
    """One figure of new rows beside what was promised of it."""

    promised: Score
    found: Score
    verdict: Verdict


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
    swing
        By what share of the expected cases the test periods differed from them, beyond chance; 0 without such.
    revised
        The figures that are those of the saved model's own held-out rows, since those contradicted the folds.
    """

    scores: Mapping[str, Score] = field(default_factory=dict)
    class_shares: tuple[float, ...] = ()
    design_effect: float = 1.0
    swing: float = 0.0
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

    def checked_against(self, held_out: Outcomes) -> "Promise":
        """The promise of the folds' models, with each figure replaced that the saved model's held-out rows break."""
        broken = {name for name, check in self.judge(held_out, LEVEL).items() if check.verdict == "fails"}
        if held_out.predictions.rule.has_row_thresholds:  # the costs of those rows are not known
            broken -= set(OF_RULE)
        if broken & set(OF_RULE):  # these all follow from one threshold
            broken |= set(OF_RULE)
        kept = {name: score for name, score in self.scores.items() if name not in broken}
        own = {name: held_out.intervals[name] for name in self.scores if name in broken & held_out.intervals.keys()}
        return replace(
            self,
            scores=kept | {name: _as_wide_as(self._widened(own[name]), self.scores[name]) for name in own},
            revised=tuple(own),
        )

    def allowing_for_folds(self, outcomes: Outcomes) -> "Promise":
        """The saved model is one more draw beside the folds' models, and a new month beside their test periods."""
        flagged, folds = self.scores.get("flagged"), outcomes.predictions.fold_rows().values()
        if not isinstance(flagged, Rate) or len(folds) < 2:
            return self

        def variance_beyond_chance(happened: np.ndarray, expected: np.ndarray) -> float:
            errors, sizes = np.transpose([(np.mean(happened[rows] - expected[rows]), len(rows)) for rows in folds])
            return max(
                np.var(errors, ddof=1) - self.design_effect * np.var(happened - expected) * np.mean(1 / sizes), 0
            )

        of_models = variance_beyond_chance(outcomes.flagged, np.zeros(len(outcomes.labels)))
        is_case, stated = stated_risks(outcomes)
        swing = (
            0 if outcomes.predictions.time is None else np.sqrt(variance_beyond_chance(is_case, stated)) / stated.mean()
        )
        scores = {**self.scores, "flagged": _with_variance(flagged, of_models)}
        return replace(self, scores=scores, swing=float(min(swing, MOST_SWING)))

    def judge(self, outcomes: Outcomes, level: float = FAIL_LEVEL) -> dict[str, Check]:
        """A check for each promised figure that has `MARGINS`."""
        names = [name for name in MARGINS if name in self.scores and name in outcomes.intervals]
        if outcomes.predictions.rule.share:  # it flags its share, whatever the rows
            names = [name for name in names if name != "flagged"]
        promised = dict(self.scores)
        if "pr_auc" in names:
            promised["pr_auc"] = self._pr_auc_at(outcomes)
        return {name: self._check(MARGINS[name], promised[name], outcomes.intervals[name], level) for name in names}

    def judge_target(self, outcomes: Outcomes) -> Check:
        """The rule's least recall or precision. It fails only below what cross-validation too had led one to expect."""
        rule, margins = outcomes.predictions.rule, MARGINS["target"]
        target, found = rule.at_least or 0, self._widened(outcomes.intervals[rule.rule])
        expected = np.fmin(target, self.scores[rule.rule].bounds()[0]) if rule.rule in self.scores else target
        low, high = found.bounds()
        holds = low >= target - margins.gross and high >= target
        return Check(
            Rate(target, np.nan), found, _verdict(found.bounds(FAIL_LEVEL)[1] < expected - margins.slight, holds)
        )

    def judge_calibration(self, outcomes: Outcomes, calibration_rows: float) -> tuple[Check, Check | None]:
        """The share of cases beside the mean probability; and the same in a band of probability where it is wrong.

        The probabilities are themselves estimates, from `calibration_rows`.
        """
        is_case, stated = stated_risks(outcomes)
        rate, bands = float(stated.mean()), calibration_bands(outcomes)
        expected = self._expected(rate, calibration_rows)
        overall = self._check(MARGINS["cases"], expected, Rate(float(is_case.mean()), outcomes.rows))
        for band in reversed(bands):
            promised = self._expected(band["predicted"], band["share"] * calibration_rows)
            # A relative error in a tiny probability harms nobody.
            margins = Margins(MARGINS["cases"].slight * max(band["predicted"], rate), 1, (-1, 1))
            found = Rate(band["observed"], band["share"] * outcomes.rows)
            if (check := self._check(margins, promised, found, FAIL_LEVEL / len(bands))).verdict == "fails":
                return overall, check
        return overall, None

    def _check(self, margins: Margins, promised: Score, found: Score, level: float = FAIL_LEVEL) -> Check:
        """To fail, a miss must exceed the noise of both figures. To hold, the new rows must rule out a gross one."""
        found, fails, holds = self._widened(found), False, True
        for sign in margins.misses:
            higher, lower = (found, promised) if sign > 0 else (promised, found)
            fails |= least_difference(higher, lower, level) > margins.slight * (lower.score if margins.relative else 1)
            worst = found.bounds()[sign > 0]
            holds &= sign * (worst - promised.score) <= margins.gross * (
                min(worst, promised.score) if margins.relative else 1
            )
        return Check(promised, found, _verdict(fails, holds))

    def _expected(self, probability: float, rows: float) -> Rate:
        rate = Rate(probability, rows).widened(self.design_effect)
        return _with_variance(rate, (self.swing * min(probability, 1 - probability)) ** 2)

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


def _with_variance(rate: Rate, further: float) -> Rate:
    return rate.widened(1 + further * rate.rows / max(rate.score * (1 - rate.score), 1 / rate.rows))


def _verdict(fails: Any, holds: Any) -> Verdict:
    return "fails" if fails else "holds" if holds else "inconclusive"

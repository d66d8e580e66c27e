"""A saved model on new, labelled rows, beside what cross-validation promised."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.words import count, listing, percent, sentences
from skewlab.evaluation.bands import risk_by_band
from skewlab.evaluation.chance import beats_chance
from skewlab.evaluation.groups import least_difference
from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.promise import PROMISED, Promise
from skewlab.pipeline.drift.shifts import Shift
from skewlab.report.decision import DecisionReport, figure, with_interval
from skewlab.report.wording import SCORE_NAMES

NEAR_CHANCE = 0.6  # without a promise, a model whose AUC is surely below this has failed
CALIBRATION_SLACK = 0.2  # the part of a stated probability by which it may be off, beyond three standard errors
NAMES = {**SCORE_NAMES, "false_alarm_rate": "False-alarm rate"}


@dataclass
class ModelCheck:
    """What `skewlab evaluate` found.

    Attributes
    ----------
    source
        The name of the file.
    promise
        None for a model that was stored without its cross-validation.
    shifts, warnings, notes
        The columns that moved; all warnings about the rows, as sentences; and what was decided on the way.
    """

    source: str
    report: DecisionReport
    promise: Promise | None
    shifts: list[Shift]
    warnings: list[str]
    notes: list[str]

    @cached_property
    def found(self) -> Promise:
        return Promise.of(self.report.outcomes)

    @cached_property
    def broken(self) -> list[str]:
        """The scores that are clearly worse than promised."""
        return self.promise.broken_by(self.found, self.report.outcomes.positive) if self.promise else []

    @cached_property
    def beats_chance(self) -> bool | None:
        outcomes = self.report.outcomes
        counts = np.bincount(outcomes.labels, minlength=len(outcomes.classes))
        ranking = {name: score for name, score in outcomes.intervals.items() if isinstance(score, Interval)}
        return beats_chance(ranking, [counts], outcomes.positive)

    @property
    def is_worse(self) -> bool:
        """Whether the model is clearly worse than promised; without a promise, whether it is clearly near chance."""
        if self.promise:
            return bool(self.broken)
        return self.found.scores["auc"].bounds()[1] < NEAR_CHANCE

    @cached_property
    def calibration(self) -> list[dict[str, Any]]:
        """The `risk_by_band` of the probability itself; of several classes, that of each row's likeliest."""
        outcomes = self.report.outcomes
        judged = outcomes.probabilities.argmax(1) if outcomes.positive is None else outcomes.positive
        stated = outcomes.probabilities[np.arange(len(outcomes.labels)), judged]
        return risk_by_band(pd.Series(stated.round(3)), outcomes.labels == judged, stated)

    def sentences(self) -> list[str]:
        """The answer."""
        report = self.report
        rule = sentences("The saved rule:", report.instruction(), *report.against_chance())
        said = [self._verdict(), rule, report.cost_sentence()]
        return list(
            filter(None, [*said, self._too_good(), self._calibration(), self._drift(), *report.gap_sentences()])
        )

    def score_rows(self) -> list[tuple[str, tuple[str, str], tuple[str, str], str]]:
        """For each score: its name, its figure and interval here and as promised, and a remark."""
        promised = self.promise.scores if self.promise else {}
        return [
            (
                NAMES[name],
                with_interval(name, self.found.scores[name]),
                with_interval(name, promised[name]) if name in promised else ("n/a", ""),
                "worse" if name in self.broken else "",
            )
            for name in PROMISED
        ]

    def score_caption(self) -> str:
        return sentences(
            "Each with its 95% interval; the promise is that of cross-validation.",
            "AUC, PR-AUC and the Brier score use no threshold, and the others use the saved rule's.",
            self.report.threshold_note(),
            "" if self.report.has_two_classes else "The scores of a class are averaged over the classes.",
        )

    def _verdict(self) -> str:
        score = next(iter(self.broken), "auc")
        value, interval = with_interval(score, self.found.scores[score])
        found = f"{NAMES[score]} is {value}" + (f" (95% interval {interval})" if interval else "")
        chance = "It does not beat chance on these rows." if self.beats_chance is False else ""
        if not self.promise:
            unknown = "The model was stored without its cross-validation, so there is no promise to compare with."
            if self.is_worse:
                chance = chance or "That is little better than chance."
            return sentences(f"On {self.source}, {found}, where chance gives 0.5.", chance, unknown)
        compared = f"{found}, against {figure(score, self.promise.scores[score].score)}."
        if self.broken:
            return sentences(
                f"On {self.source} the model is clearly worse than cross-validation promised: {compared}", chance
            )
        if not self.beats_chance:
            return sentences(
                f"{self.source} cannot show that the model holds, nor that it is worse than promised: {compared}",
                chance,
            )
        return f"On {self.source} the model holds what cross-validation promised: {compared}"

    def _too_good(self) -> str:
        if not self.promise or not least_difference(self.found.scores["auc"], self.promise.scores["auc"]) > 0:
            return ""
        return "AUC is clearly better than promised. If the model was trained on some of these rows, it is too good."

    def _calibration(self) -> str:
        outcomes, expected = self.report.outcomes, ""
        if outcomes.positive is not None:
            total = outcomes.probabilities[:, outcomes.positive].sum()
            expected = f"The model expected {total:,.0f} cases, and there were {outcomes.is_case.sum():,}."
        bands = pd.DataFrame(self.calibration)  # an error too small to see in any band can show in all together
        overall = {"share": 1, **(bands["share"] @ bands[["predicted", "observed"]])}
        worst = max([*self.calibration, overall], key=self._excess_error)
        if self._excess_error(worst) <= 0:
            return sentences(expected, "These rows show no clear error in its calibration.")
        stated, observed = percent(worst["predicted"]), percent(worst["observed"])
        said = f"it said {stated} on average, and" if worst is overall else f"where it said {stated},"
        return sentences(expected, f"Its calibration is off: {said} the true share was {observed}.")

    def _excess_error(self, band: dict[str, Any]) -> float:
        stated, rows = band["predicted"], band["share"] * self.report.outcomes.rows
        noise = 3 * np.sqrt(stated * (1 - stated) / rows) + 2 / rows
        return float(abs(band["observed"] - stated) - noise - CALIBRATION_SLACK * min(stated, 1 - stated))

    def _drift(self) -> str:
        columns = list(dict.fromkeys(shift.column for shift in self.shifts))
        if not columns:
            return "Each column looks as it did in training."
        return f"Since training, {count(len(columns), 'column has', 'columns have')} moved: {listing(columns)}."

"""A saved model on new, labelled rows, beside what was promised of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from skewlab.data.words import count, listing, percent, sentences
from skewlab.evaluation.chance import beats_chance
from skewlab.evaluation.groups import least_difference
from skewlab.evaluation.intervals import Interval
from skewlab.evaluation.outcomes import Score
from skewlab.evaluation.promise import OF_RANKING, PROMISED, Check, Promise, Verdict, calibration_bands
from skewlab.pipeline.drift.shifts import Shift
from skewlab.report.decision import DecisionReport, figure, with_interval
from skewlab.report.findings import DescribedFinding
from skewlab.report.wording import SCORE_NAMES

NEAR_CHANCE = 0.6  # without a promise, a model whose AUC is surely below this has failed
CALIBRATION = {
    "holds": "These rows show no clear error in its calibration.",
    "fails": "Its calibration is off.",
    "inconclusive": "These rows do not confirm its calibration.",
}
REMARKS = {"holds": "kept", "fails": "broken", "inconclusive": "inconclusive"}


@dataclass
class ModelCheck:
    """What `skewlab evaluate` found.

    Attributes
    ----------
    source
        The name of the file.
    calibration_rows
        How many held-out rows the model was calibrated on.
    shifts, warnings, notes
        The columns that moved; all warnings about the rows, as sentences; and what was decided on the way.
    """

    source: str
    report: DecisionReport
    promise: Promise
    calibration_rows: int
    shifts: list[Shift]
    warnings: list[str]
    notes: list[str]

    @cached_property
    def checks(self) -> dict[str, Check]:
        """The promised figures that are judged, then the rule's `target`, the `cases` and a `band` that is wrong."""
        outcomes = self.report.outcomes
        checks = self.promise.judge(outcomes)
        if self.report.rule.at_least:
            checks["target"] = self.promise.judge_target(outcomes)
        if outcomes.calibrated:
            checks["cases"], band = self.promise.judge_calibration(outcomes, self.calibration_rows)
            checks |= {"band": band} if band else {}
        return checks

    @cached_property
    def beats_chance(self) -> bool | None:
        outcomes = self.report.outcomes
        ranking = {name: score for name, score in outcomes.intervals.items() if isinstance(score, Interval)}
        return beats_chance(ranking, [outcomes.predictions])

    @property
    def verdict(self) -> Verdict:
        """`fails` if any check does. `holds` needs a promise, and every check to hold."""
        if self._with("fails") or self._is_near_chance:
            return "fails"
        is_shown = self.promise.scores and self.beats_chance and not self._with("inconclusive")
        return "holds" if is_shown else "inconclusive"

    @cached_property
    def calibration(self) -> list[dict[str, Any]]:
        return calibration_bands(self.report.outcomes)

    def sentences(self) -> list[str]:
        """The answer."""
        report = self.report
        rule = sentences("The saved rule:", report.instruction(), *report.against_chance())
        said = [self._verdict(), rule, report.cost_sentence(), self._too_good(), self._calibration(), self._drift()]
        return list(filter(None, [*said, *report.gap_sentences()]))

    def findings(self) -> list[DescribedFinding]:
        """The promises that are broken, and the columns that have moved."""
        broken = [
            DescribedFinding(
                "broken_promise",
                True,
                f"Worse than promised: {self._compared(name)}.",
                facts={
                    "figure": name,
                    "found": self.checks[name].found.score,
                    "promised": self.checks[name].promised.score,
                },
            )
            for name in self._with("fails")
        ]
        return broken + [
            DescribedFinding("drift", False, one.sentence, [one.column], facts=vars(one)) for one in self.shifts
        ]

    def figures(self) -> dict[str, tuple[Score, Score | None, str]]:
        """Each figure of these rows, with what was promised of it and its verdict, if it has those."""
        found, verdicts = self.report.outcomes.intervals, {name: own.verdict for name, own in self.checks.items()}
        figures: dict[str, tuple[Score, Score | None, str]] = {
            name: (
                found[name].widened(self.promise.design_effect),
                self.promise.expected.get(name),
                verdicts.get(name, ""),
            )
            for name in PROMISED
            if name in found
        }
        return figures | {
            name: (own.found, own.promised, own.verdict) for name, own in self.checks.items() if name not in figures
        }

    def frame(self) -> pd.DataFrame:
        """What an evaluation's `summary.csv` holds."""
        rows = []
        for name, (found, promised, verdict) in self.figures().items():
            row: dict[str, Any] = {"figure": name, "verdict": verdict or None}
            for side, score in {"found": found, "promised": promised}.items():
                values = (score.score, *score.bounds()) if score else [float("nan")] * 3
                row |= dict(zip([side, f"{side}_low", f"{side}_high"], values, strict=True))
            rows.append(row)
        return pd.DataFrame(rows)

    def score_rows(self) -> list[tuple[str, tuple[str, str], tuple[str, str], str]]:
        """For each figure: its name, its value and interval here and as promised, and a remark."""
        return [
            (
                self._name(name),
                with_interval(name, found),
                with_interval(name, promised) if promised else ("n/a", ""),
                REMARKS.get(verdict, ""),
            )
            for name, (found, promised, verdict) in self.figures().items()
        ]

    def score_caption(self) -> str:
        return sentences(
            "Each with its 95% interval. AUC, PR-AUC and the Brier score use no threshold.",
            self.report.threshold_note(),
            self._rarer_class(),
            "" if self.report.has_two_classes else "The scores of a class are averaged over the classes.",
        )

    def _with(self, verdict: Verdict) -> list[str]:
        return [name for name, check in self.checks.items() if check.verdict == verdict]

    @property
    def _is_near_chance(self) -> bool:
        return not self.promise.scores and self.report.outcomes.intervals["auc"].bounds()[1] < NEAR_CHANCE

    def _name(self, name: str) -> str:
        cases = in_band = "Share of cases"
        if name in ("cases", "band") and not self.report.has_two_classes:
            cases, in_band = f'Share of "{self.checks["cases"].label}"', "Share not of the likeliest class"
        names = {"target": f"{SCORE_NAMES[self.report.rule.rule]} that the rule aims at", "cases": cases}
        return (names | {"band": f"{in_band} in one band of probability"}).get(name, SCORE_NAMES[name])

    def _in_sentence(self, name: str) -> str:
        words = SCORE_NAMES[self.report.rule.rule] if name == "target" else self._name(name)
        return words if name in OF_RANKING else f"the {words[0].lower()}{words[1:]}"

    def _compared(self, name: str) -> str:
        found, promised, _ = self.figures()[name]
        value, interval = with_interval(name, found)
        against = f", against {figure(name, promised.score)}" if promised else ", where chance gives 0.5"
        return f"{self._in_sentence(name)} is {value}" + (f" (95% interval {interval})" if interval else "") + against

    def _verdict(self) -> str:
        failed, unsure = self._with("fails"), listing(list(map(self._in_sentence, self._with("inconclusive"))), 9)
        named = ["auc", *failed] if self._is_near_chance else failed or ["auc"]
        compared = "; ".join(self._compared(name) for name in named if name != "band" or named == ["band"])
        if self._is_near_chance:
            said = f"On {self.source} the model is little better than chance: {compared}."
        elif failed:
            said = f"On {self.source} the model is clearly worse than promised: {compared}."
        elif self.verdict == "holds":
            said = f"On {self.source} the model holds what cross-validation promised: {compared}."
        else:
            doubt = f", but these rows do not confirm {unsure}" if unsure else ""
            said = f"Inconclusive on {self.source}: nothing is clearly worse than promised{doubt}. {compared}."
        return sentences(
            said,
            "It does not beat chance on these rows." if self.beats_chance is False else "",
            ""
            if self.promise.scores
            else "It was stored without its cross-validation, so it has no promise of scores.",
        )

    def _rarer_class(self) -> str:
        if (
            "pr_auc" not in self.checks
            or (lowered := self.checks["pr_auc"].promised.score) > self.promise.scores["pr_auc"].score - 0.01
        ):
            return ""
        return f"A class is rarer here than in training, which can lower PR-AUC to {lowered:.3f}; it is judged by that."

    def _too_good(self) -> str:
        found, promised, _ = self.figures()["auc"]
        if not promised or not least_difference(found, promised) > 0:
            return ""
        return "AUC is clearly better than promised. If the model was trained on some of these rows, it is too good."

    def _calibration(self) -> str:
        if "cases" not in self.checks:
            return ""
        check, rows = self.checks["cases"], self.report.outcomes.rows
        cases = "cases" if self.report.has_two_classes else f'rows of "{check.label}"'
        stated, found = check.promised.score * rows, check.found.score * rows
        expected = f"The model expected {stated:,.0f} {cases}, and there were {found:,.0f}."
        if band := self.checks.get("band"):
            said, true = percent(band.promised.score), percent(band.found.score)
            return f"{expected} Its calibration is off: where it said {said}, the true share was {true}."
        return f"{expected} {CALIBRATION[check.verdict]}"

    def _drift(self) -> str:
        columns = list(dict.fromkeys(shift.column for shift in self.shifts))
        if not columns:
            return "Each column looks as it did in training."
        return f"Since training, {count(len(columns), 'column has', 'columns have')} moved: {listing(columns)}."

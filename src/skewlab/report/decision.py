"""One model's decisions in plain words, for someone who has to act on them or answer for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.words import listing, percent, plain_number, sentences
from skewlab.evaluation.groups import GROUP_SCORES, Group, clear_gaps, score_groups
from skewlab.evaluation.outcomes import Outcomes, Score
from skewlab.evaluation.promise import MOST_SWING, OF_RANKING, Promise
from skewlab.evaluation.record import RunRecord
from skewlab.pipeline.decision import Decision
from skewlab.pipeline.predictions import Predictions

GROUP_SCORE_NAMES = dict(zip(GROUP_SCORES, ["Recall", "False-alarm rate", "Precision", "AUC"], strict=True))
TOPS = (0.05, 0.1, 0.2)
RATES = ("flagged", "recall", "precision", "false_alarm_rate", "target", "cases", "band")
FIGURE_WORDS = {
    "flagged": "a share flagged of",
    "pr_auc": "a PR-AUC of",
    "false_alarm_rate": "a false-alarm rate of",
    "recall": "a recall of",
    "precision": "a precision of",
    "auc": "an AUC of",
}


@dataclass
class DecisionReport:
    """What a rule did on labelled rows.

    Attributes
    ----------
    target
        The name of the column of labels.
    threshold
        That of the saved model, if the decisions are made at it.
    fold_thresholds
        Those that the folds of a cross-validation chose, if the decisions are made at those.
    risks
        For each of the main columns, its `risk_by_band`.
    promise
        What is promised of the model that the run saved.
    """

    outcomes: Outcomes
    target: str
    threshold: float | None = None
    fold_thresholds: Sequence[float] = ()
    risks: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    promise: Promise = field(default_factory=Promise)

    @classmethod
    def of_runs(cls, runs: Sequence[RunRecord], target: str) -> "DecisionReport | None":
        """Of runs that differ only in their seed; None if they tested no row."""
        if not (tested := [run.tested for run in runs if run.tested]):
            return None
        pooled, saved = Predictions.concat(tested), runs[0].saved if len(runs) == 1 else {}
        if not saved:  # each seed has its own saved threshold
            pooled = replace(pooled, decisions={name: own for name, own in pooled.decisions.items() if name != "saved"})
        report = cls(Outcomes(pooled), target, risks=runs[0].details.get("risk_by_column", {}))
        if "promise" in saved:
            report.promise = Promise.from_json(saved["promise"])
        if "saved" in pooled.decisions:
            return replace(report, threshold=saved.get("threshold"))
        folds = [fold for run in runs for fold in run.details["folds"]]
        return replace(report, fold_thresholds=[fold["threshold"] for fold in folds if "threshold" in fold])

    @property
    def rule(self) -> Decision:
        return self.outcomes.predictions.rule

    @property
    def has_two_classes(self) -> bool:
        return self.outcomes.positive is not None

    @property
    def case(self) -> str:
        """What a case is, such as `Churn = Yes`."""
        return f"{self.target} = {self.outcomes.classes[self.outcomes.positive or 0]}"

    @cached_property
    def groups(self) -> list[Group]:
        return score_groups(self.outcomes)

    def instruction(self) -> str:
        """The rule, as one would tell it to a colleague."""
        if not self.has_two_classes:
            return (
                f"Give each row the class of {self.target} whose probability is furthest above that class's threshold."
            )
        if self.rule.share:
            return f"Flag the {100 * self.rule.share:g}% of the rows that are likeliest to have {self.case}."
        if self.rule.has_row_thresholds:
            return f"Flag a row when the expected cost of missing {self.case} outweighs that of a false alarm."
        return f"Flag a row when its probability of {self.case} reaches {self._thresholds()}."

    def threshold_note(self) -> str:
        """Which threshold a figure of the rule's decisions uses."""
        aim = self.rule.describe()
        if not self.outcomes.calibrated:
            return "Threshold: the model's own, which picks the class with the highest score."
        if not self.has_two_classes:
            return f"Threshold: one for each class, set for {aim}."
        if self.rule.has_row_thresholds:
            return f"Threshold: each row's own, set for {aim}."
        if self.rule.share:
            return f"Threshold: whatever flags {aim}" + (" in each test fold." if self.fold_thresholds else ".")
        return f"Threshold: {self._thresholds()}, set for {aim}."

    def in_use(self) -> list[str]:
        """The rule and what it achieves on the test rows, with what else to expect of the saved model."""
        first, *others = self.against_chance()
        said = [sentences(self.instruction(), first), sentences(*others, self._lift())]
        if revised := self._revised():
            of_folds = self.against_chance("With the models of the test folds, the same rule")
            said = [sentences(self.instruction(), revised), sentences(*of_folds, self._lift())]
        return list(filter(None, [*said, self._by_period()]))

    def against_chance(self, subject: str = "That") -> list[str]:
        """What the rule achieves, beside doing as much at random."""
        outcomes = self.outcomes
        if not self.has_two_classes:
            right, commonest = np.mean(outcomes.decided == outcomes.labels), np.bincount(outcomes.labels).max()
            recall, classes = outcomes.intervals["recall"].score, len(np.unique(outcomes.labels))
            return [
                f"{subject} is right for {percent(right)} of {outcomes.rows:,} rows, where always naming the "
                f"commonest class would be right for {percent(commonest / len(outcomes.labels))}.",
                f"It finds {percent(recall)} of a class's rows on average, and chance finds {percent(1 / classes)}.",
            ]
        flagged, cases = outcomes.flagged, outcomes.is_case
        if not flagged.any():
            return [
                f"{subject} flags none of the {outcomes.rows:,} rows, and misses all {outcomes.count(cases):,} cases."
            ]
        recall, precision = outcomes.recall, outcomes.precision
        if not cases.any():
            return [
                f"{subject} flags {outcomes.count(flagged):,} of {outcomes.rows:,} rows, among which there is no case."
            ]
        return [
            f"{subject} flags {outcomes.count(flagged):,} of {outcomes.rows:,} rows and catches {percent(recall)} of "
            f"the {outcomes.count(cases):,} cases. Flagging as many by chance would catch {percent(flagged.mean())}.",
            f"Of the flags {percent(precision)} are right, against {percent(cases.mean())} by chance: "
            f"{precision / cases.mean():.1f} times as many.",
        ]

    def cost_sentence(self) -> str:
        """The total cost beside flagging nobody and everybody; empty without costs."""
        costs = self.outcomes.total_costs()
        if costs is None:
            return ""
        rule, nobody, everybody = (plain_number(cost, 3) for cost in costs)
        saving = min(costs.nobody, costs.everybody) - costs.rule
        return sentences(
            f"The total cost on {self.outcomes.rows:,} rows is {rule} ({self.rule.describe_costs()}), against {nobody} "
            f"for flagging nobody and {everybody} for flagging everybody.",
            f"That saves {plain_number(saving, 3)} on the cheaper of the two." if saving > 0 else "That saves nothing.",
        )

    def gap_sentences(self) -> list[str]:
        """For each column of groups, the gaps that are more than noise, or that there are none."""
        gaps, said = clear_gaps(self.groups), []
        for column in dict.fromkeys(group.column for group in self.groups):
            by_value: dict[str, list[str]] = {}
            for gap in (gap for gap in gaps if gap.group.column == column):
                own, others = (
                    figure(gap.score, side[gap.score].score) for side in (gap.group.scores, gap.group.of_others)
                )
                by_value.setdefault(gap.group.value, []).append(f"{FIGURE_WORDS[gap.score]} {own} against {others}")
            parts = [f"{column} = {value} has {listing(words)}" for value, words in by_value.items()]
            if parts:
                said.append(f"Compared with other rows, {'; '.join(parts)}. That is more than noise.")
            elif sum(group.column == column for group in self.groups) == 1:
                said.append(f"All rows are in one group of {column}.")
            else:
                said.append(f"The groups of {column} differ by no more than noise could explain.")
        return said

    def group_rows(self) -> list[tuple[Group, list[tuple[str, str]]]]:
        """Each group, with each of its scores and that score's interval as text."""
        return [(group, [with_interval(name, group.scores[name]) for name in GROUP_SCORES]) for group in self.groups]

    def group_frame(self) -> pd.DataFrame:
        """What `tables/groups.csv` holds."""
        rows = []
        for group in self.groups:
            row = {"column": group.column, "group": group.value, "rows": group.rows}
            row |= {"cases": group.cases} if self.has_two_classes else {}
            for name in GROUP_SCORES:
                low, high = group.scores[name].bounds()
                row |= {name: group.scores[name].score, f"{name}_low": low, f"{name}_high": high}
            rows.append(row)
        return pd.DataFrame(rows)

    def _thresholds(self) -> str:
        ends = dict.fromkeys(f"{end(self.fold_thresholds or [self.threshold or 0]):.3g}" for end in (min, max))
        return f"each test fold's own threshold ({' to '.join(ends)})" if len(ends) > 1 else next(iter(ends))

    def _lift(self) -> str:
        if not self.has_two_classes or not self.outcomes.is_case.any():
            return ""
        flagged, hits = self.outcomes.hits_curve()
        caught = np.interp(np.multiply(TOPS, flagged[-1]), flagged, hits) / hits[-1]
        tops = [f"the top {top:.0%} hold {share:.0%}" for top, share in zip(TOPS, caught, strict=True)]
        return f"Ranked by probability, {tops[0]} of the cases, {tops[1]} and {tops[2]}."

    def _by_period(self) -> str:
        predictions = self.outcomes.predictions
        folds = predictions.fold_rows().values()
        if predictions.time is None or not self.has_two_classes or self.rule.share or len(folds) < 2:
            return ""
        shares = listing([percent(self.outcomes.flagged[rows].mean()) for rows in folds], 12)
        said = f"From the oldest test period to the newest, the share flagged is {shares}."
        is_wild = self.promise.swings.get("flagged") == MOST_SWING
        return said + " It swings so much that the next may well lie outside the promised interval." * is_wild

    def _revised(self) -> str:
        expected, named = self.promise.expected, (*OF_RANKING, "flagged", "recall", "precision")
        shown = [name for name in self.promise.revised if name in named and not np.isnan(expected[name].score)]
        if not shown:
            return ""
        figures = ["{} {} ({})".format(FIGURE_WORDS[name], *with_interval(name, expected[name])) for name in shown]
        rows = "its own held-out rows" if self.outcomes.predictions.time is None else "the newest rows"
        return f"Going by {rows}, expect the saved model to have {listing(figures)}, with 95% intervals."


def figure(score: str, value: float) -> str:
    """A rate in percent, a cost with three digits, or another score with three decimals."""
    if np.isnan(value):
        return "n/a"
    return percent(value) if score in RATES else plain_number(value, 3) if score == "cost" else f"{value:.3f}"


def with_interval(score: str, interval: Score) -> tuple[str, str]:
    """A score and its 95% interval, which is empty where there is none."""
    low, high = interval.bounds()
    return figure(score, interval.score), f"{figure(score, low)} to {figure(score, high)}" if low <= high else ""

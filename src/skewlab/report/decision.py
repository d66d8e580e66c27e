"""One model's decisions in plain words, for someone who has to act on them or answer for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.words import listing, percent, plain_number, sentences
from skewlab.evaluation.groups import GROUP_SCORES, Group, clear_gaps, score_groups
from skewlab.evaluation.outcomes import Outcomes, Score
from skewlab.evaluation.predictions import classes_of
from skewlab.evaluation.record import RunRecord
from skewlab.pipeline.decision import Decision

GROUP_SCORE_NAMES = dict(zip(GROUP_SCORES, ["Recall", "False-alarm rate", "Precision", "AUC"], strict=True))
GAP_WORDS = {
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
        That of the saved model, if there is one and it has one.
    fold_thresholds
        Those that the folds of a cross-validation chose.
    risks
        For each of the main columns, its `risk_by_band`.
    """

    outcomes: Outcomes
    rule: Decision
    target: str
    threshold: float | None = None
    fold_thresholds: Sequence[float] = ()
    risks: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    @classmethod
    def of_runs(cls, runs: Sequence[RunRecord], dataset: dict[str, Any]) -> "DecisionReport | None":
        """Of runs that differ only in their seed; None if they tested no row."""
        runs = [run for run in runs if len(run.predictions)]
        if not runs or not dataset.get("classes"):
            return None
        rule, details = Decision(**runs[0].config.get("decision", {})), runs[0].details
        outcomes = Outcomes(pd.concat([run.predictions for run in runs]), *classes_of(dataset), rule.rule)
        saved = details.get("saved", {}).get("threshold") if len(runs) == 1 else None
        of_folds = [fold["threshold"] for run in runs for fold in run.details["folds"] if "threshold" in fold]
        return cls(outcomes, rule, dataset["target"], saved, of_folds, details.get("risk_by_column", {}))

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
        threshold = (
            f"about {np.mean(self.fold_thresholds or [0]):.2g}" if self.threshold is None else f"{self.threshold:.3g}"
        )
        return f"Flag a row when its probability of {self.case} reaches {threshold}."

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
        ends = dict.fromkeys(f"{end(self.fold_thresholds or [self.threshold or 0]):.3g}" for end in (min, max))
        if len(ends) == 1 and (self.threshold is None or f"{self.threshold:.3g}" in ends):
            return f"Threshold: {next(iter(ends))}, set for {aim}."
        saved = "" if self.threshold is None else f" and {self.threshold:.3g} in the saved model"
        return f"Threshold: {' to '.join(ends)} in the test folds{saved}, set for {aim}."

    def against_chance(self) -> list[str]:
        """What the rule achieves, beside doing as much at random."""
        outcomes = self.outcomes
        if not self.has_two_classes:
            right, commonest = np.mean(outcomes.decided == outcomes.labels), np.bincount(outcomes.labels).max()
            recall, classes = outcomes.intervals["recall"].score, len(np.unique(outcomes.labels))
            return [
                f"That is right for {percent(right)} of {outcomes.rows:,} rows, where always naming the commonest "
                f"class would be right for {percent(commonest / len(outcomes.labels))}.",
                f"It finds {percent(recall)} of a class's rows on average, and chance finds {percent(1 / classes)}.",
            ]
        flagged, cases = outcomes.flagged, outcomes.is_case
        if not flagged.any():
            return [
                f"That flags none of the {outcomes.rows:,} rows, and so misses all {outcomes.count(cases):,} cases."
            ]
        recall, precision = (outcomes.intervals[name].score for name in ("recall", "precision"))
        return [
            f"That flags {outcomes.count(flagged):,} of {outcomes.rows:,} rows and catches {percent(recall)} of the "
            f"{outcomes.count(cases):,} cases. Flagging as many by chance would catch {percent(flagged.mean())}.",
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
                by_value.setdefault(gap.group.value, []).append(f"{GAP_WORDS[gap.score]} {own} against {others}")
            parts = [f"{column} = {value} has {listing(words)}" for value, words in by_value.items()]
            if parts:
                said.append(f"Beside the other rows, {'; '.join(parts)}. That is more than noise.")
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


def figure(score: str, value: float) -> str:
    """A rate in percent, or another score with three decimals."""
    if np.isnan(value):
        return "n/a"
    return percent(value) if score in ("recall", "precision", "false_alarm_rate") else f"{value:.3f}"


def with_interval(score: str, interval: Score) -> tuple[str, str]:
    """A score and its 95% interval, which is empty where there is none."""
    low, high = interval.bounds()
    return figure(score, interval.score), f"{figure(score, low)} to {figure(score, high)}" if low <= high else ""

"""The scores of each group of rows, and the gaps between groups that are more than noise."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from skewlab.evaluation.bands import bands
from skewlab.evaluation.outcomes import Outcomes, Score
from skewlab.evaluation.paired import LEVEL

GROUP_SCORES = ["recall", "false_alarm_rate", "precision", "auc"]
MOST_GROUPS = 60


@dataclass(frozen=True)
class Group:
    """The rows that share a value of a column, with their scores and those of all other rows."""

    column: str
    value: str
    rows: int
    cases: int
    scores: dict[str, Score]
    of_others: dict[str, Score]


class Gap(NamedTuple):
    """A score in which a group differs from the other rows by at least `size`."""

    group: Group
    score: str
    is_worse: bool
    size: float


def group_columns(table: pd.DataFrame) -> dict[str, pd.Categorical]:
    """Each row's group in each of the user's columns. Many numbers or dates are cut into quartiles."""
    return {name: bands(table[name], ranges=4, categories=MOST_GROUPS) for name in table.columns}


def score_groups(outcomes: Outcomes) -> list[Group]:
    """Each group of each column of groups."""
    groups = []
    for name, column in outcomes.predictions.groups.items():
        codes, values = pd.factorize(column)
        for code, value in sorted(enumerate(values), key=lambda pair: _natural_order(pair[1])):
            own = codes == code
            of_others = {} if own.all() else outcomes.intervals_of(~own)
            rows, cases = outcomes.count(own), outcomes.count(own & outcomes.is_case)
            groups.append(Group(name, value, rows, cases, outcomes.intervals_of(own), of_others))
    return groups


def clear_gaps(groups: list[Group]) -> list[Gap]:
    """For each column and score, the widest significant gap; one to a group's harm comes before one to its benefit.

    Bonferroni's correction covers all groups and scores. Two groups of one column make one comparison.
    """
    sizes = pd.Series([group.column for group in groups]).value_counts()
    level = LEVEL / max(1, len(GROUP_SCORES) * sizes.replace({1: 0, 2: 1}).sum())
    gaps = []
    for group in groups:
        for score in GROUP_SCORES if group.of_others else []:
            own, others = group.scores[score], group.of_others[score]
            is_higher = own.score > others.score
            size = least_difference(own, others, level) if is_higher else least_difference(others, own, level)
            if size > 0:
                gaps.append(Gap(group, score, is_higher == (score == "false_alarm_rate"), size))
    gaps.sort(key=lambda gap: (gap.is_worse, gap.size))
    widest = {(gap.group.column, gap.score): gap for gap in gaps}
    return sorted(widest.values(), key=lambda gap: -gap.size)


def least_difference(first: Score, second: Score, level: float = LEVEL) -> float:
    """The lower end of the interval of `first - second`, from their own intervals (Newcombe, 1998); or NaN."""
    below, above = first.score - first.bounds(level)[0], second.bounds(level)[1] - second.score
    return float(first.score - second.score - (below**2 + above**2) ** 0.5)


def _natural_order(name: str) -> tuple[bool, float, str]:
    """Numbers and ranges by their size, words by the alphabet, and "(missing)" and "(others)" last."""
    number = re.match(r"-?\d[\d,]*(\.\d+)?", name)
    return name.startswith("("), float(number[0].replace(",", "")) if number else float("inf"), name

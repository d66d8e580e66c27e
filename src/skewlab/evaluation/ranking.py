"""Rank all methods: across data sets by Friedman's test, and on one by the corrected t-test."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from skewlab.evaluation.grid import Grid
from skewlab.evaluation.paired import DECIMALS, FEWEST_FAMILIES, LEVEL, corrected_t, holm


@dataclass
class Ranking:
    """Mean ranks over the tasks on which all the ranked methods can be compared; 1 is best.

    Attributes
    ----------
    by_task, by_family
        Each method's mean rank, best first, counting each task or each family once.
    tasks
        The tasks that were used.
    families
        How many families those are.
    statistic, p, critical_difference
        Friedman's chi-square and Nemenyi's critical difference, by family; NaN with too few families or methods.
    """

    by_task: pd.Series
    by_family: pd.Series
    tasks: list[str]
    families: int
    statistic: float = np.nan
    p: float = np.nan
    critical_difference: float = np.nan


def rank(grid: Grid, score: str) -> Ranking:
    """Rank the methods across the tasks."""
    merits = _without_gaps(grid.merits(score))
    families = merits.groupby(grid.families[merits.index]).mean().round(DECIMALS)
    by_task, by_family = (
        table.rank(axis="columns", ascending=False).mean().sort_values(kind="stable") for table in (merits, families)
    )
    ranking = Ranking(by_task, by_family, list(merits.index), len(families))
    count, methods = families.shape
    if count >= FEWEST_FAMILIES and methods >= 3:
        from scipy.stats import friedmanchisquare

        all_tied = bool((np.ptp(families.to_numpy(), axis=1) == 0).all())
        ranking.statistic, ranking.p = (0.0, 1.0) if all_tied else friedmanchisquare(*families.to_numpy().T)
        ranking.critical_difference = _studentized_range(methods) * np.sqrt(methods * (methods + 1) / (12 * count))
    return ranking


def against_leader(grid: Grid, task: str) -> pd.Series:
    """The methods that can be compared on a task, best first, each with its adjusted p against the first.

    The leader is picked after seeing the scores, so Holm's adjustment runs over all pairs, not only the leader's.
    """
    order = grid.merits(grid.metric).loc[task].dropna().sort_values(ascending=False, kind="stable").index
    if len(order) < 2:
        return pd.Series(np.nan, order)
    folds = grid.folds[task]
    scores = folds.scores[grid.metric][pd.Index(grid.methods).get_indexer(order)]
    first, second = np.triu_indices(len(order), k=1)
    adjusted = holm(corrected_t(scores[first] - scores[second], folds.test_share).p)
    return pd.Series([np.nan, *adjusted[first == 0]], order)


def _without_gaps(merits: pd.DataFrame) -> pd.DataFrame:
    """Leave out the tasks with a gap; but first the methods with most gaps, until at least half the tasks stay."""
    merits = merits.dropna(how="all")
    while 2 * len(merits.dropna()) < len(merits):
        merits = merits.drop(columns=merits.count()[::-1].idxmin()).dropna(how="all")
    return merits.dropna()


@cache
def _studentized_range(methods: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - LEVEL, methods, np.inf))

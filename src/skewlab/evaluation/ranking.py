"""Rank methods: across data sets by Friedman's test (Demšar, 2006), and on one by the corrected t-test."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from skewlab.evaluation.grid import Grid
from skewlab.evaluation.paired import DECIMALS, FEWEST_FAMILIES, LEVEL, corrected_t, holm


@dataclass
class Ranking:
    """Mean ranks over the tasks on which all the ranked methods can be compared; 1 is best.

    The tests count each family once. Their figures are NaN with too few families, or fewer than three methods.

    Attributes
    ----------
    by_task, by_family
        Each method's mean rank, best first, counting each task or each family once.
    tasks
        The tasks that were used.
    families
        How many families those are.
    statistic, p
        Friedman's chi-square, corrected for ties.
    f_statistic, f_p
        Iman and Davenport's F, which as published has no such correction.
    critical_difference
        Nemenyi's.
    """

    by_task: pd.Series
    by_family: pd.Series
    tasks: list[str]
    families: int
    statistic: float = np.nan
    p: float = np.nan
    f_statistic: float = np.nan
    f_p: float = np.nan
    critical_difference: float = np.nan

    @property
    def leaders(self) -> list[str]:
        """The methods that share the best mean rank."""
        return list(self.by_family.index[self.by_family == self.by_family.iloc[0]])

    @property
    def standard_error(self) -> float:
        """Of the difference between two mean ranks, if all methods are alike."""
        methods = len(self.by_family)
        return float(np.sqrt(methods * (methods + 1) / (6 * self.families)))

    def against(self, reference: str) -> dict[str, tuple[float, float, float]]:
        """For each other method: z (positive if it ranks behind the reference), p, and Holm's adjusted p."""
        from scipy.special import ndtr

        if np.isnan(self.p) or reference not in self.by_family:
            return {}
        ranks = self.by_family.to_dict()
        own = ranks.pop(reference)
        z = (np.array(list(ranks.values())) - own) / self.standard_error
        p = 2 * ndtr(-np.abs(z))
        return dict(zip(map(str, ranks), zip(z, p, holm(p), strict=True), strict=True))


def rank(grid: Grid, score: str, methods: Iterable[str] | None = None) -> Ranking:
    """Rank some methods, by default all, across the tasks."""
    merits = grid.merits(score)
    merits = _complete_part(merits if methods is None else merits[list(methods)])
    values, family = merits.to_numpy(), np.array([grid.families[task] for task in merits.index])
    family_means = [values[family == name].mean(axis=0).round(DECIMALS) for name in dict.fromkeys(family)]
    if not family_means:
        return Ranking(pd.Series(dtype=float), pd.Series(dtype=float), [], 0)
    task_ranks, family_ranks = _ranks(values), _ranks(np.array(family_means))
    by_task, by_family = (
        pd.Series(ranks.mean(axis=0), merits.columns).sort_values(kind="stable") for ranks in (task_ranks, family_ranks)
    )
    ranking = Ranking(by_task, by_family, list(merits.index), len(family_means))
    if ranking.families >= FEWEST_FAMILIES and len(by_family) >= 3:
        ranking.statistic, ranking.p, ranking.f_statistic, ranking.f_p = _friedman(family_ranks)
        ranking.critical_difference = _studentized_range(len(by_family)) / np.sqrt(2) * ranking.standard_error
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


def _ranks(values: np.ndarray) -> np.ndarray:
    """The ranks within each row, with 1 for the highest value. Ties share their mean rank."""
    return pd.DataFrame(values).rank(axis="columns", ascending=False).to_numpy()


def _friedman(ranks: np.ndarray) -> tuple[float, float, float, float]:
    """The chi-square and its p, then F and its p, from ranks of families by methods."""
    from scipy.special import chdtrc, fdtrc

    families, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    between, total = np.sum(centred.sum(axis=0) ** 2), np.sum(centred**2)
    corrected = (methods - 1) * between / total if total else 0.0
    plain = 12 * between / (families * methods * (methods + 1))
    unexplained = round(families * (methods - 1) - plain, DECIMALS)
    f = (families - 1) * plain / unexplained if unexplained > 0 else np.inf
    return corrected, chdtrc(methods - 1, corrected), f, fdtrc(methods - 1, (methods - 1) * (families - 1), f)


def _complete_part(merits: pd.DataFrame) -> pd.DataFrame:
    """Leave out the tasks that lack a method; but first the methods that lack most, until half the tasks stay."""
    if not np.isnan(merits.to_numpy()).any():
        return merits
    merits = merits.dropna(how="all")
    while 2 * len(merits.dropna()) < len(merits):
        merits = merits.drop(columns=merits.count()[::-1].idxmin()).dropna(how="all")
    return merits.dropna()


@cache
def _studentized_range(methods: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - LEVEL, methods, np.inf))

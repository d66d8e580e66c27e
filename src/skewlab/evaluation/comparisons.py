"""Decide which methods to set against each other, and test each pair."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from skewlab.evaluation.grid import Grid
from skewlab.evaluation.methods import Method
from skewlab.evaluation.paired import DECIMALS, FEWEST_FAMILIES, LEVEL, corrected_t, holm, signed_rank
from skewlab.numerics.moments import moments

WILCOXON, CORRECTED_T = "wilcoxon", "corrected_t"
FEW_DATASETS, FEW_FOLDS = "none: too few data sets", "none: too few shared folds"
NO_RESAMPLER = "none"
ALL = "all"  # the `within` of methods that share neither model nor resampler


class Pair(NamedTuple):
    """Two methods by their full names, and by the names `a` and `b` that suffice `within` what they share."""

    first: str
    second: str
    within: str
    a: str
    b: str


class RankingGroup(NamedTuple):
    """Methods that are ranked together: their full names with the names that suffice here, and the reference's."""

    members: dict[str, str]
    reference: str


class Reference(NamedTuple):
    """The resampler or model that the others are tested against, and why it is that one."""

    side: str
    name: str
    reason: str


@dataclass
class Comparison:
    """One test. `gain`, `r_plus` and `wins` are in favour of the pair's first method, whichever way the score runs.

    `task` is empty for a test across data sets, whose wins, ties and losses count families; on one they count folds.
    """

    score: str
    task: str
    pair: Pair
    test: str
    gain: float
    wins: int
    ties: int
    losses: int
    p: float
    p_holm: float = np.nan
    r_plus: float = np.nan
    r_minus: float = np.nan
    low: float = np.nan
    high: float = np.nan

    @property
    def significant(self) -> bool:
        return bool(self.p_holm < LEVEL)

    @property
    def first_leads(self) -> bool:
        return bool(self.gain > 0 if self.task else self.r_plus > self.r_minus)


def choose_reference(grid: Grid) -> Reference:
    """The user's reference; otherwise one that is chosen without looking at any score."""
    methods = list(grid.methods.values())
    names = {side: [getattr(method, side) for method in methods] for side in ("resampler", "model")}
    asked = grid.about.get("reference") or ""
    for side in names:
        if asked in names[side]:
            return Reference(side, asked, "as asked for")
    for method in methods:
        if _has_reference_loss(grid, method):
            return Reference("model", method.model, f"with the loss {asked}, as asked for")
    absent = f", since {asked} was not run" if asked else ""
    models = {halves["model"] for halves in grid.halves.values()}
    side = "resampler" if len(models) < len(methods) else "model"
    if side == "resampler" and NO_RESAMPLER in names[side]:
        return Reference(side, NO_RESAMPLER, f"the baseline without resampling{absent}")
    return Reference(side, names[side][0], f"the first {side} listed{absent}")


def ranking_groups(grid: Grid) -> dict[str, RankingGroup]:
    """The methods of each model, or of each resampler if the reference is a model.

    Ranked all together, good and bad models would make the resamplers seem to differ. That group is added only where
    some method would otherwise have no rival.
    """
    if len(grid.methods) < 2:
        return {}
    side, name, _ = choose_reference(grid)
    sharing = _differing_in(grid, side)
    groups = {within: members for within, members in sharing.items() if len(members) > 1}
    if len(groups) < len(sharing):
        groups = {ALL: {method: method for method in grid.methods}, **groups}
    return {
        within: RankingGroup(members, _nearest_defaults(grid, list(members), side, name))
        for within, members in groups.items()
    }


def pairs_with(grid: Grid, side: str, name: str) -> list[Pair]:
    """Each method, second, with the one that differs from it only in having `name` as its resampler or model."""
    pairs = []
    for within, group in _differing_in(grid, side).items():
        if first := _nearest_defaults(grid, list(group), side, name):
            pairs += [Pair(first, other, within, group[first], group[other]) for other in group if other != first]
    return pairs


def against_reference(grid: Grid) -> list[Comparison]:
    """The reference against each rival, for each score. Holm's adjustment runs over one score's `within`."""
    if len(grid.methods) < 2:
        return []
    side, name, _ = choose_reference(grid)
    pairs = pairs_with(grid, side, name)
    paired = {method for pair in pairs for method in (pair.first, pair.second)}
    first = _nearest_defaults(grid, list(grid.methods), side, name)
    pairs += [Pair(first, other, ALL, first, other) for other in grid.methods if other not in {*paired, first}]
    comparisons = [comparison for score in grid.scores for comparison in compare(grid, pairs, score, score)]
    groups = defaultdict(list)
    for comparison in comparisons:
        groups[comparison.score, comparison.task, comparison.pair.within].append(comparison)
    for group in groups.values():
        adjust(group)
    return comparisons


def against_threshold(grid: Grid) -> list[Comparison]:
    """Each model without resampling, its threshold moved, against the same model with each resampler.

    A comparison's `score` is the resampler's: `f1` for its own decision, `f1_tuned` with its threshold moved too.
    Holm's adjustment runs over all of one score's comparisons, since the question is whether any resampler wins.
    """
    pairs = pairs_with(grid, "resampler", NO_RESAMPLER)
    comparisons = []
    for score in ("f1", "gmean", "f1_tuned", "gmean_tuned"):
        tuned = score.removesuffix("_tuned") + "_tuned"
        comparisons += adjust([one for one in compare(grid, pairs, tuned, score) if not np.isnan(one.gain)])
    return comparisons


def compare(grid: Grid, pairs: Sequence[Pair], first_score: str, second_score: str) -> list[Comparison]:
    """Test across the data sets; and on each one, for a pair that has too few families for that."""
    position = {method: number for number, method in enumerate(grid.methods)}
    first, second = [position[pair.first] for pair in pairs], [position[pair.second] for pair in pairs]
    gains, by_fold = defaultdict(list), {}
    for (task, folds), family in zip(grid.folds.items(), grid.families.values(), strict=True):
        shared = folds.finished[first] & folds.finished[second]
        a, b = (
            grid.sign(second_score) * np.where(shared, scores, np.nan)
            for scores in (folds.scores[first_score][first], folds.scores[second_score][second])
        )
        comparable = folds.comparable[first] & folds.comparable[second]
        gains[family].append(np.where(comparable, moments(a).mean - moments(b).mean, np.nan))
        by_fold[task] = a - b
    by_family = np.transpose([moments(np.transpose(members)).mean for members in gains.values()])
    across = []
    if len(grid.tasks) > 1:
        across = [_across(second_score, pair, own) for pair, own in zip(pairs, by_family, strict=True)]
    few_families = np.isfinite(by_family).sum(axis=-1) < FEWEST_FAMILIES
    on_one = []
    for task, differences in by_fold.items():
        if not few_families.any():
            break
        estimate = corrected_t(differences, grid.folds[task].test_share)
        for number, pair in enumerate(pairs):
            if few_families[number] and {pair.first, pair.second} <= grid.row(task).keys():
                low, high, p = (float(values[number]) for values in estimate[2:])
                test, tally = FEW_FOLDS if np.isnan(p) else CORRECTED_T, _tally(differences[number])
                on_one.append(Comparison(second_score, task, pair, test, *tally, p, low=low, high=high))
    return across + on_one


def adjust(comparisons: list[Comparison]) -> list[Comparison]:
    """Fill in `p_holm`, over these comparisons alone."""
    for comparison, p in zip(comparisons, holm(np.array([one.p for one in comparisons])), strict=True):
        comparison.p_holm = float(p)
    return comparisons


def _across(score: str, pair: Pair, gains: np.ndarray) -> Comparison:
    r_plus, r_minus, p = signed_rank(gains[~np.isnan(gains)])
    test = FEW_DATASETS if np.isnan(p) else WILCOXON
    return Comparison(score, "", pair, test, *_tally(gains), p, r_plus=r_plus, r_minus=r_minus)


def _differing_in(grid: Grid, side: str) -> dict[str, dict[str, str]]:
    """The methods that differ only in their resampler, or their model, by what they share; each with that half."""
    shared = "model" if side == "resampler" else "resampler"
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for method, halves in grid.halves.items():
        groups[halves[shared]][method] = halves[side]
    return groups


def _tally(gains: np.ndarray) -> tuple[float, int, int, int]:
    rounded = gains.round(DECIMALS)
    return float(moments(rounded).mean), int((rounded > 0).sum()), int((rounded == 0).sum()), int((rounded < 0).sum())


def _nearest_defaults(grid: Grid, methods: list[str], side: str, name: str) -> str:
    """The method that stands for a resampler or model; empty if none has it.

    One with the loss that `reference` names comes first, then a labelled one, then the one with fewest settings.
    """
    matching = {key: grid.methods[key] for key in methods if getattr(grid.methods[key], side) == name}

    def order(key: str) -> tuple[bool, bool, int]:
        method = matching[key]
        return not _has_reference_loss(grid, method), not method.label, len(method.settings)

    return min(matching, key=order, default="")


def _has_reference_loss(grid: Grid, method: Method) -> bool:
    return f"model.loss={grid.about.get('reference')}" in method.settings

"""Find out whether rows depend on each other, by one test: does a quick forest score worse under a stricter split?"""

import logging
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import logit

from skewlab.audit.candidates import (
    MAX_SHARE_OF_GROUP,
    Grouping,
    column_groupings,
    is_quantity,
    near_copy_grouping,
    orders_to_test,
    suspects_near_copies,
)
from skewlab.audit.near_copies import LEVELS, LOOSE_LEVELS
from skewlab.audit.probe import FOLDS, TREES, Probe, Sample, draw_sample
from skewlab.data.dataset import Dataset
from skewlab.data.partition import SplitConstraints, deal, groups_per_class, join_groups

MIN_RARE_ROWS = 10
MIN_Z = 3  # standard errors by which the Brier score must rise
SCREENING_TREES, SCREENING_Z = 4, 1  # a first look, which ends most tests early
MIN_FALL = 0.02  # of the PR-AUC
MIN_FALL_OF_LOG_ODDS = 0.4  # such as from 0.27 to 0.20
STRETCHES = (25, 100)
MAX_ROWS_TO_LOOK_WIDER = 200_000
MIN_CHANGE = 0.02  # a grouping that merges a smaller share of the groups of every class is not tested

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dependence:
    """A way in which rows depend on each other, with the forest's PR-AUC when the split ignores it and respects it."""

    kind: Literal["copies", "entity", "near_copies", "time"]
    column: str | None
    loose: float
    strict: float


def find_dependence(
    dataset: Dataset, labels: np.ndarray, known: SplitConstraints
) -> tuple[SplitConstraints, list[Dependence]]:
    """The groups and times that a split must respect, the `known` ones included, and the reasons for the others.

    Each candidate is tested on top of those already found.
    """
    if _rare_rows(labels) < MIN_RARE_ROWS:
        return known, []
    single_rows = np.arange(len(labels))
    groups = single_rows if known.groups is None else known.groups
    by_column = column_groupings(dataset, labels, np.unique(groups, return_index=True)[1])
    by_code = [one for one in by_column if not is_quantity(dataset, one.column)]
    by_quantity = [one for one in by_column if is_quantity(dataset, one.column)]
    # The order of codes may follow the labels, which would hide their leak from the test.
    shuffled = {
        one.column: np.random.default_rng(0).permutation(len(labels))[one.codes]
        for one in by_code
        if one.kind == "entity" and one.column and one.column in dataset.features
    }
    features = dataset.features.assign(**shuffled)
    test = _SplitTest(features, labels, tuple(one.column for one in by_column if one.column))

    of_copies = []
    has_many_copies = dataset.aside.empty and _merges_many(labels, single_rows, groups, share=0.1)
    if has_many_copies and (scores := test.by_group(single_rows, groups)):
        of_copies.append(Dependence("copies", None, *scores))

    found: list[Dependence] = []

    def take_if_it_matters(grouping: Grouping) -> bool:
        nonlocal groups
        joined = join_groups(groups, grouping.codes)
        assert joined is not None
        if not (_can_split(labels, joined) and _merges_many(labels, groups, joined)):
            return False
        logger.debug("Testing %s of %s", grouping.kind, grouping.column)
        if scores := test.by_group(groups, joined):
            groups = joined
            found.append(Dependence(grouping.kind, grouping.column, *scores))
        return scores is not None

    for grouping in by_code:
        take_if_it_matters(grouping)
    if suspects_near_copies(dataset, labels, groups):
        look_wider = take_if_it_matters(near_copy_grouping(dataset, labels, LEVELS))
    else:
        look_wider = suspects_near_copies(dataset, labels, groups, among_rare=True)
    if look_wider and len(labels) <= MAX_ROWS_TO_LOOK_WIDER:
        take_if_it_matters(near_copy_grouping(dataset, labels, LOOSE_LEVELS))
    for grouping in by_quantity:  # last, since a quantity mostly repeats because whole rows do
        take_if_it_matters(grouping)

    times = known.times
    for column, order in orders_to_test(dataset, labels, groups) if times is None else []:
        logger.debug("Testing the order of %s", column)
        if scores := test.by_time(groups, order, is_feature=column in dataset.features):
            times = order
            found.append(Dependence("time", column, *scores))
            break
    # Only the first was set against random folds. Of two findings of one thing, the later has the final score.
    found = list({(one.kind, one.column): replace(one, loose=found[0].loose) for one in found}.values())
    return SplitConstraints(None if groups is single_rows else groups, times), of_copies + found


@dataclass(frozen=True)
class _SplitTest:
    """Scores one sample of rows under a loose and a strict split. Gives both scores if the second is clearly lower."""

    features: pd.DataFrame
    labels: np.ndarray
    code_columns: tuple[str, ...]

    def by_group(self, loose: np.ndarray, strict: np.ndarray) -> tuple[float, float] | None:
        """Folds that keep the `loose` groups whole, against folds that keep the `strict` ones whole."""
        sample = draw_sample(self.labels, strict)
        probe = Probe(self.features, self.labels, sample, self.code_columns)
        return _compare(probe, self._random_folds(sample, loose), self._random_folds(sample, strict))

    def by_time(self, groups: np.ndarray, times: np.ndarray, is_feature: bool) -> tuple[float, float] | None:
        """Random folds against thirds of the time. One row stands for each group, so that only time ties the rows."""
        shuffled = np.random.default_rng(0).permutation(len(groups))
        rows = shuffled[np.unique(groups[shuffled], return_index=True)[1]]
        if _rare_rows(self.labels[rows]) < MIN_RARE_ROWS:
            return None
        drawn = draw_sample(self.labels[rows], np.arange(len(rows)))
        sample = Sample(rows[drawn.rows], drawn.weights)
        elapsed = np.searchsorted(np.sort(times[rows]), times[sample.rows]) / len(rows)
        probe = Probe(self.features, self.labels, sample, self.code_columns)
        if is_feature:  # boosted trees find short bursts in a date, which random thresholds would mostly miss
            for rows_per_stretch in STRETCHES:
                probe.add_codes((elapsed * len(elapsed) / rows_per_stretch).astype(int))
        return _compare(probe, self._random_folds(sample, groups), (elapsed * FOLDS).astype(int))

    def _random_folds(self, sample: Sample, groups: np.ndarray) -> np.ndarray:
        return deal(self.labels[sample.rows], groups[sample.rows], [1] * FOLDS, np.random.default_rng(0))


def _compare(probe: Probe, loose_folds: np.ndarray, strict_folds: np.ndarray) -> tuple[float, float] | None:
    if min(len(np.unique(values)) for values in (loose_folds, strict_folds, probe.labels)) < 2:
        return None
    for trees, min_z in [(SCREENING_TREES, SCREENING_Z), (TREES, MIN_Z)]:
        before, after = probe.predict(loose_folds, trees), probe.predict(strict_folds, trees)
        rise = probe.squared_errors(after) - probe.squared_errors(before)
        z = rise.mean() * np.sqrt(len(rise)) / (rise.std() + 1e-12)
        if z <= min_z:
            logger.debug("z %.1f with %d trees", z, trees)
            return None
    loose, strict = probe.pr_auc(before), probe.pr_auc(after)
    logger.debug("PR-AUC %.3f against %.3f, z %.1f", loose, strict, z)
    matters = loose - strict >= MIN_FALL and logit(min(loose, 1)) - logit(strict) >= MIN_FALL_OF_LOG_ODDS
    return (loose, strict) if matters else None


def _rare_rows(labels: np.ndarray) -> int:
    return int(len(labels) - np.bincount(labels).max())


def _merges_many(labels: np.ndarray, before: np.ndarray, after: np.ndarray, share: float = MIN_CHANGE) -> bool:
    """Whether some class lies in fewer groups `after` than `before`, by at least this share."""
    return bool((groups_per_class(labels, after) <= (1 - share) * groups_per_class(labels, before)).any())


def _can_split(labels: np.ndarray, groups: np.ndarray) -> bool:
    """Whether no group is huge, and every class lies in at least two."""
    is_even = np.bincount(groups).max() <= 2 * MAX_SHARE_OF_GROUP * len(groups)
    return bool(is_even and groups_per_class(labels, groups).min() >= 2)

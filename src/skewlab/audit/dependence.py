"""Find out whether rows depend on each other, by one test: does a quick forest score worse under a stricter split?"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import logit

from skewlab.audit.near_copies import near_copies
from skewlab.audit.probe import FOLDS, Probe, Sample, draw_sample
from skewlab.data.dataset import Dataset
from skewlab.data.partition import Ties, deal, join_groups

MIN_ROWS_OF_RARE_CLASSES = 10
MIN_Z = 3  # standard errors by which the squared error must rise
MIN_FALL = 0.02  # of the PR-AUC
MIN_FALL_OF_LOG_ODDS = 0.4
MAX_COLUMNS_TRIED = 2
MAX_TIMES_TRIED = 2
MAX_SHARE_OF_GROUP = 0.2
_NAMED_AS_TIME = re.compile(
    r"(?:.* )?(?:timestamp|date|datetime)|(?:time|day|week|month|year|period|step)(?: no| num| number| index)?"
)
_NAMED_AS_ENTITY = re.compile(
    r"(?:subject|patient|participant|person|speaker|customer|client|user|member|account|household|device|machine)"
    r"(?: ?(?:id|no|nr|number|code|name))?|id"
)
_NAMED_AS_BIRTH = re.compile(r"birth|\bborn\b|\bdob\b|出生")


@dataclass(frozen=True)
class Dependence:
    """A way in which rows depend on each other, with the forest's PR-AUC when the split ignores and respects it."""

    kind: Literal["copies", "entity", "near_copies", "time"]
    column: str | None
    loose: float
    strict: float


def find_dependence(dataset: Dataset, labels: np.ndarray, known: Ties) -> tuple[Ties, list[Dependence]]:
    """The groups and the times that a split must respect beyond the `known` ones, and why.

    Each is tested on top of those already found.
    """
    copies = known.groups
    if len(labels) - np.bincount(labels).max() < MIN_ROWS_OF_RARE_CLASSES:
        return known, []
    features, alone = dataset.features, np.arange(len(labels))
    groups, found = alone if copies is None else copies, list[Dependence]()
    distinct = np.unique(groups, return_index=True)[1]
    entities = _entity_columns(dataset, labels, distinct)
    tester = _Tester(features, labels, tuple(name for name in entities if name is not None))
    if dataset.aside.empty and len(distinct) < 0.95 * len(labels) and (scores := tester.groups(alone, groups)):
        found.append(Dependence("copies", None, *scores))
    for kind, column, codes in _groupings(dataset, labels, entities):
        joined = join_groups(groups, codes)
        assert joined is not None
        if _can_split(labels, joined) and joined.max() < groups.max() and (scores := tester.groups(groups, joined)):
            groups = joined
            found.append(Dependence(kind, column, *scores))
    kept = None if groups is alone else groups
    if known.times is not None:
        return Ties(kept, known.times), found
    for column, times in list(_time_columns(features))[:MAX_TIMES_TRIED]:
        if scores := tester.times(groups, times):
            return Ties(kept, times), [*found, Dependence("time", column, *scores)]
    return Ties(kept), found


class _Tester:
    """Scores the same sample of rows under a loose and a strict split."""

    def __init__(self, features: pd.DataFrame, labels: np.ndarray, codes: tuple[str, ...]) -> None:
        self.features, self.labels, self.codes = features, labels, codes

    def groups(self, loose: np.ndarray, strict: np.ndarray) -> tuple[float, float] | None:
        sample = draw_sample(self.labels, strict)
        return self._fall(sample, self._deal(sample, loose), self._deal(sample, strict))

    def times(self, groups: np.ndarray, times: np.ndarray) -> tuple[float, float] | None:
        """Random folds against thirds of the time. One row stands for each group, so that only time ties the rows."""
        shuffled = np.random.default_rng(0).permutation(len(groups))
        rows = shuffled[np.unique(groups[shuffled], return_index=True)[1]]
        if len(rows) - np.bincount(self.labels[rows]).max() < MIN_ROWS_OF_RARE_CLASSES:
            return None
        drawn = draw_sample(self.labels[rows], np.arange(len(rows)))
        sample = Sample(rows[drawn.rows], drawn.weights)
        thirds = np.searchsorted(np.sort(times[rows]), times[sample.rows]) * FOLDS // len(rows)
        return self._fall(sample, self._deal(sample, groups), thirds)

    def _deal(self, sample: Sample, groups: np.ndarray) -> np.ndarray:
        return deal(self.labels[sample.rows], groups[sample.rows], [1] * FOLDS, np.random.default_rng(0))

    def _fall(self, sample: Sample, loose_folds: np.ndarray, strict_folds: np.ndarray) -> tuple[float, float] | None:
        """The two scores, if the second is lower by more than noise and by enough to matter."""
        if min(len(np.unique(folds)) for folds in (loose_folds, strict_folds, self.labels[sample.rows])) < 2:
            return None
        probe = Probe(self.features, self.labels, sample, self.codes)
        before, after = probe.predict(loose_folds), probe.predict(strict_folds)
        rise = probe.squared_errors(after) - probe.squared_errors(before)
        loose, strict = probe.pr_auc(before), probe.pr_auc(after)
        significant = rise.mean() > MIN_Z * rise.std() / np.sqrt(len(rise))
        matters = loose - strict >= MIN_FALL and logit(loose) - logit(strict) >= MIN_FALL_OF_LOG_ODDS
        return (loose, strict) if significant and matters else None


def _groupings(
    dataset: Dataset, labels: np.ndarray, entities: Mapping[str | None, np.ndarray]
) -> Iterator[tuple[Literal["entity", "near_copies"], str | None, np.ndarray]]:
    for column, codes in entities.items():
        yield "near_copies" if column is None or column in dataset.text_codes else "entity", column, codes
    identical = dataset.copies.groups
    distinct = np.unique(identical, return_index=True)[1]
    clumps = near_copies(dataset.features.iloc[distinct], labels[distinct])
    if clumps is not None:
        is_linked = np.bincount(clumps)[clumps] > 1
        yield (
            "near_copies",
            None,
            np.where(is_linked[identical], clumps[identical], len(clumps) + np.arange(len(labels))),
        )


def _entity_columns(dataset: Dataset, labels: np.ndarray, distinct: np.ndarray) -> dict[str | None, np.ndarray]:
    """The few columns that are worth a test, the likeliest first, with a group for each row. None is the whole row."""
    is_rare = labels != np.bincount(labels).argmax()
    candidates = []
    for name, values in _values_to_group_by(dataset):
        if strength := _agreement(
            values[distinct], is_rare[distinct], bool(_NAMED_AS_ENTITY.fullmatch(_words(name or "")))
        ):
            candidates.append((strength, name, values))
    entities = {}
    for _, name, values in sorted(candidates, key=lambda candidate: -candidate[0])[:MAX_COLUMNS_TRIED]:
        codes = pd.factorize(values)[0] + 1
        is_placeholder = (codes == 0) | (np.bincount(codes)[codes] > MAX_SHARE_OF_GROUP * len(codes))
        entities[name] = pd.factorize(np.where(is_placeholder, -1 - np.arange(len(codes)), codes))[0]
    return entities


def _values_to_group_by(dataset: Dataset) -> Iterator[tuple[str | None, np.ndarray]]:
    """Columns as numbers. Only quantities keep their order; codes are shuffled."""

    def shuffled(codes: np.ndarray) -> np.ndarray:
        return np.where(codes < 0, np.nan, np.random.default_rng(0).permutation(int(codes.max()) + 2)[codes])

    for name, codes in (dataset.unused | dataset.text_codes).items():
        yield name, shuffled(codes)
    for name, column in dataset.features.items():
        if column.dtype == "category":
            yield str(name), shuffled(column.cat.codes.to_numpy())
        elif column.dtype.kind == "M":
            yield str(name), column.rank(method="dense").to_numpy()
        elif column.dtype.kind == "f":
            yield str(name), column.to_numpy()
    if dataset.copies.twins:
        yield None, shuffled(dataset.copies.groups)


def _agreement(values: np.ndarray, is_rare: np.ndarray, named_as_entity: bool) -> float:
    """How much more often rows with one value share a label than rows with neighbouring values; 0 if not worth a test.

    Few and large groups, such as regions, are taken for categories unless their name or their labels say otherwise.
    """
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[np.argsort(values[rows])]
    is_new_value = np.diff(values[rows], prepend=np.nan) != 0
    codes = is_new_value.cumsum() - 1
    sizes, rare = np.bincount(codes), np.bincount(codes, is_rare[rows])
    is_group = sizes <= MAX_SHARE_OF_GROUP * len(values)
    sizes, rare = sizes[is_group], rare[is_group]
    repeated = sizes > 1
    if len(sizes) < 10 or repeated.sum() < 5:
        return 0.0
    rates = rare / sizes
    # Of the rare rows with a mate, the share whose mate is rare too, against the same for the neighbouring value.
    mates = (rare * (rare - 1) / (sizes - 1).clip(1)).sum()
    neighbours = (rare * repeated * (np.roll(rates, 1) + np.roll(rates, -1)) / 2).sum()
    excess = (mates - neighbours) / max(rare.sum() - neighbours, 1)
    are_small = len(sizes) >= 30 and sizes.mean() <= 50
    if mates - neighbours < 3 * np.sqrt(neighbours + 1) or excess < 0.05:
        return 0.0
    if named_as_entity:
        return float(excess + 0.1)
    return float(excess) if are_small or (len(sizes) >= 30 and excess >= 0.5) else 0.0


def _can_split(labels: np.ndarray, groups: np.ndarray) -> bool:
    """Whether no group is huge, and every class lies in at least two."""
    classes = labels.max() + 1
    groups_of_class = np.bincount(pd.unique(groups * classes + labels) % classes)
    return bool(np.bincount(groups).max() <= 2 * MAX_SHARE_OF_GROUP * len(groups) and groups_of_class.min() >= 2)


def _time_columns(features: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """The dates, and the numbers that are named as times, each as ranks. Rows without a time come first."""
    for name, column in sorted(features.items(), key=lambda item: item[1].dtype.kind != "M"):
        words = _words(str(name))
        is_time = column.dtype.kind == "M" or (column.dtype.kind == "f" and _NAMED_AS_TIME.fullmatch(words))
        if is_time and not _NAMED_AS_BIRTH.search(words) and column.isna().mean() <= 0.1:
            times = pd.factorize(column, sort=True)[0] + 1
            if times.max() > (5 if column.dtype.kind == "M" else 31):
                yield str(name), times


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\s-]+", " ", name).strip().lower()

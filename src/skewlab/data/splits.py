"""The outer splits: which rows each fold trains on and which it tests."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal
from skewlab.data.parameters import Count, OpenShare, Several, check_parameters, parameters
from skewlab.data.partition import (
    Pair,
    SplitConstraints,
    deal,
    forward_pairs,
    groups_per_class,
    groups_with_copies,
    pair_of,
    without_test_groups,
)

MAX_GIVEN_FOLDS = 1000


class Fold(NamedTuple):
    """The indices of one fold's training and test rows."""

    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


class Folds(NamedTuple):
    """A data set's folds, the ties that they respect, and what was decided for the user."""

    folds: list[Fold]
    ties: SplitConstraints
    notes: list[str]


@parameters
class Split:
    """A way to set test rows aside."""

    duplicates: Literal["auto", "together", "ignore"] = "auto"

    def __post_init__(self) -> None:
        check_parameters(self, "split")

    def reading(self) -> dict[str, Any]:
        """What the split needs of `load_dataset`."""
        return {}

    def make(self, dataset: Dataset, seed: int, found: SplitConstraints | None = None) -> Folds:
        """Split a data set. The folds depend on its rows and the seed alone, so every method sees the same.

        The ties that the audit `found` take the place of the split's own.
        """
        labels, classes = pd.factorize(dataset.labels, sort=True)
        is_pooled = dataset.folds and not isinstance(self, Given)
        if is_pooled and sum(len(test) for _, test in dataset.folds) < len(labels):
            raise Refusal(
                f"The training files of {dataset.name} hold rows that its test files do not, so they cannot be pooled "
                "and split anew. Leave split out, or name the data set's whole file."
            )
        ties, notes = found or self.ties(dataset), list[str]()
        available = groups_per_class(labels, ties.groups)
        if available.min() < 2:
            rarest = available.argmin()
            what = "one row" if np.bincount(labels)[rarest] < 2 else "rows of only one group or copied record"
            raise Refusal(
                f'In {dataset.name}, class "{classes[rarest]}" has {what}, so it cannot be both trained on and '
                "tested. Add rows, leave that class out, or set dataset.positive to put one class against the rest."
                + (
                    " Copies join their groups; split.duplicates=ignore does not."
                    if self.duplicates != "ignore" and ties.groups is not None
                    else ""
                )
            )
        repeats = self._pairs(dataset, labels, ties, seed, notes)
        folds = [Fold(repeat, fold, *pair) for repeat, pairs in enumerate(repeats) for fold, pair in enumerate(pairs)]
        return Folds(folds, ties, notes)

    def keeps_copies_together(self, dataset: Dataset) -> bool:
        """Whether no copy of a test row is trained on."""
        return self.duplicates != "ignore"

    def ties(self, dataset: Dataset) -> SplitConstraints:
        """The groups or times that the user named, with copies joined to the groups."""
        named = self._named_ties(dataset)
        return SplitConstraints(groups_with_copies(lambda: dataset.copies, self.duplicates, named.groups), named.times)

    def _named_ties(self, dataset: Dataset) -> SplitConstraints:
        return SplitConstraints()

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        raise NotImplementedError


@parameters
class CrossValidation(Split):
    """Stratified folds. Without copied rows they are those of scikit-learn's `RepeatedStratifiedKFold`."""

    folds: Several = 5
    repeats: Count = 1

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        count = min(self.folds, int(groups_per_class(labels, ties.groups).min()))
        if count < self.folds:
            notes.append(f"The rarest class can fill only {count} folds, so there are {count}, not {self.folds}.")
        if ties.groups is None:
            splitter = RepeatedStratifiedKFold(n_splits=count, n_repeats=self.repeats, random_state=seed)
            pairs = list(splitter.split(labels, labels))
            return [pairs[start : start + count] for start in range(0, len(pairs), count)]
        rng = np.random.default_rng(seed)
        parts = [deal(labels, ties.groups, [1] * count, rng) for _ in range(self.repeats)]
        return [[pair_of(part == fold) for fold in np.unique(part)] for part in parts]


@parameters
class Holdout(Split):
    """One stratified test set for each repeat, with `test_size` of the rows."""

    test_size: OpenShare = 0.2
    repeats: Count = 1

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        shares = [self.test_size, 1 - self.test_size]
        if groups_per_class(labels, ties.groups).min() * min(shares) <= 0.5:
            raise Refusal(
                f"The rarest class of {dataset.name} is too small to have rows on both sides of a split with "
                f"split.test_size={self.test_size}. Move that nearer to 0.5, or use split=cv."
            )
        if ties.groups is None:
            splitter = StratifiedShuffleSplit(self.repeats, test_size=self.test_size, random_state=seed)
            return [[(np.sort(train), np.sort(test))] for train, test in splitter.split(labels, labels)]
        rng = np.random.default_rng(seed)
        return [[pair_of(deal(labels, ties.groups, shares, rng) == 0)] for _ in range(self.repeats)]


@parameters
class ByGroup(CrossValidation):
    """Stratified folds that never split a group, such as a patient. `column` names it, and is not a feature."""

    column: str | None = None

    def reading(self) -> dict[str, Any]:
        if self.column is None:
            raise Refusal("split=group needs the column that gives each row's group. Set split.column.")
        return {"aside": [self.column]}

    def _named_ties(self, dataset: Dataset) -> SplitConstraints:
        return SplitConstraints(groups=dataset.aside.iloc[:, 0].to_numpy())


@parameters
class ByTime(Split):
    """Each fold tests a stretch of time and trains on all before it.

    `column` holds numbers, or dates, which stay a feature. Without one, the rows are taken to be in order of time.
    """

    column: str | None = None
    folds: Count = 5

    def reading(self) -> dict[str, Any]:
        return {} if self.column is None else {"aside": [self.column], "keep_dates": True}

    def _named_ties(self, dataset: Dataset) -> SplitConstraints:
        if self.column is None:
            return SplitConstraints(times=np.arange(len(dataset.labels)))
        times = dataset.aside.iloc[:, 0]
        if times.dtype.kind not in "iufM":
            raise Refusal(f'Column "{self.column}" holds neither dates nor numbers. Set split.column to one that does.')
        if times.isna().any():
            raise Refusal(f'{times.isna().sum():,} rows have no "{self.column}". Fill them in, or leave them out.')
        return SplitConstraints(times=pd.factorize(dataset.moments(times), sort=True)[0])

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        pairs = forward_pairs(ties, [step / (self.folds + 1) for step in range(1, self.folds + 2)])
        pairs = [(train, test) for train, test in pairs if len(np.unique(labels[train])) > 1]
        if not pairs:
            raise Refusal(f"No stretch of time in {dataset.name} has two classes before it to train on. Use split=cv.")
        if len(pairs) < self.folds:
            notes.append(f"Only {len(pairs)} of {self.folds} stretches of time have rows, and two classes before them.")
        return [pairs]


@parameters
class Auto(CrossValidation):
    """Stratified folds that respect the groups which the audit finds, or a split in time if it finds that."""

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        if ties.times is None:
            return super()._pairs(dataset, labels, ties, seed, notes)
        if self.repeats > 1:
            notes.append("A split in time is the same every time, so it is not repeated.")
        return ByTime(folds=self.folds)._pairs(dataset, labels, ties, seed, notes)


@parameters
class Given(Split):
    """Test rows that someone else chose.

    Each value of `column` is a test fold, exactly as given. Without one, the test rows are those of the file at
    `path`, or the data set's published test part or folds.
    """

    path: str | None = None
    column: str | None = None

    def reading(self) -> dict[str, Any]:
        if self.column is None:
            return {"test_path": self.path}
        if self.path is not None:
            raise Refusal("split=given takes its test rows from split.path or from split.column. Set only one.")
        return {"aside": [self.column]}

    def keeps_copies_together(self, dataset: Dataset) -> bool:
        return self.duplicates != "ignore" and dataset.held_out is not None and self.column is None

    def _pairs(
        self, dataset: Dataset, labels: np.ndarray, ties: SplitConstraints, seed: int, notes: list[str]
    ) -> list[list[Pair]]:
        if self.column is not None:
            return [_given_folds(dataset.aside.iloc[:, 0], labels, notes)]
        if dataset.held_out is None and dataset.folds:
            return [list(dataset.folds)]
        if dataset.held_out is None:
            raise Refusal(
                f"{dataset.name} has no test part of its own. Set split.path to a file of test rows, or split.column "
                "to a column of fold numbers."
            )
        train, test = pair_of(dataset.held_out)
        kept = without_test_groups(train, test, ties.groups)
        if len(np.unique(labels[kept])) < 2:
            raise Refusal("The test file holds copies of the training rows. Set split.path to a file of other rows.")
        if len(kept) < len(train):
            notes.append(f"{len(train) - len(kept):,} training rows are copies of test rows, and were left out.")
        notes.append(f"{len(test):,} of these rows are the given test rows.")
        return [[(kept, test)]]


def default_split(dataset: Dataset, auto: CrossValidation) -> tuple[str, Split]:
    """The split for a user who named none, and its name. A benchmark keeps that of its published figures."""
    if not dataset.published:
        return "auto", auto
    if not dataset.folds:
        return "cv", CrossValidation(**vars(auto))
    if (auto.folds, auto.repeats) not in [(CrossValidation.folds, 1), (len(dataset.folds), 1)]:
        raise Refusal(f"{dataset.name} comes with {len(dataset.folds)} folds. To make others, set split=cv too.")
    return "given", Given(duplicates=auto.duplicates)


def _given_folds(column: pd.Series, labels: np.ndarray, notes: list[str]) -> list[Pair]:
    """A fold for each value, in sorted order. Rows without a value are only trained on."""
    fold_of_row, values = pd.factorize(column, sort=True)
    if not 1 <= len(values) <= MAX_GIVEN_FOLDS:
        raise Refusal(
            f'Column "{column.name}" has {len(values):,} values, and each would be a fold. Give from 2 to '
            f"{MAX_GIVEN_FOLDS:,}, or set split=group to keep the rows of each value together."
        )
    pairs = [pair_of(fold_of_row == fold) for fold in range(len(values))]
    for value, (train, _) in zip(values, pairs, strict=True):
        if len(np.unique(labels[train])) < 2:
            raise Refusal(
                f'The rows outside fold {value} of "{column.name}" hold fewer than two classes, so there is nothing '
                "to train on. Set split.column to a column of fold numbers."
            )
    if untested := int((fold_of_row < 0).sum()):
        notes.append(f'{untested:,} rows have no "{column.name}", so they are trained on and never tested.')
    return pairs

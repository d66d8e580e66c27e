"""Deal rows into parts that keep classes in proportion, groups whole and time in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewlab.data.copies import Copies

Pair = tuple[np.ndarray, np.ndarray]
VALIDATION_SHARE = 1 / 8
MIN_VALIDATION_ROWS = 50  # validation rows of each class but the largest, on average
INNER_FOLDS = 3
CROSS_FOLDS = 5
MAX_PLACED_SINGLY = 2000  # the largest groups are placed singly; the rest are small enough to be dealt in bulk


@dataclass(frozen=True)
class SplitConstraints:
    """What a split must respect: a group and a time for each row, where there are any."""

    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    def __getitem__(self, which: np.ndarray) -> "SplitConstraints":
        return SplitConstraints(*(None if column is None else column[which] for column in (self.groups, self.times)))


def groups_with_copies(
    find_copies: Callable[[], Copies], duplicates: str, groups: np.ndarray | None = None
) -> np.ndarray | None:
    """Codes for the `groups`, joined wherever two of them hold copies of a record. A row with no group is its own."""
    if groups is not None:
        codes = pd.factorize(groups)[0]
        groups = np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
    copies = None
    if duplicates != "ignore":
        found = find_copies()
        if found.twins:
            copies = found.groups if duplicates == "together" else found.together
    return join_groups(copies, groups)


def join_groups(first: np.ndarray | None, second: np.ndarray | None) -> np.ndarray | None:
    """The smallest groups that split neither the `first` groups nor the `second`, both given as codes from 0."""
    if first is None or second is None:
        return second if first is None else first
    offset = first.max() + 1
    return pd.factorize(linked(first, offset + second, offset + second.max() + 1)[first])[0]


def groups_per_class(labels: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """For each class, how many groups hold it; without groups, how many rows."""
    if groups is None:
        return np.bincount(labels)
    classes = labels.max() + 1
    return np.bincount(pd.unique(groups * classes + labels) % classes)


def linked(left: np.ndarray, right: np.ndarray, count: int) -> np.ndarray:
    """A code for each of `count` items, equal for those that a chain of (`left`, `right`) pairs connects."""
    from scipy.sparse import coo_array  # Reading a file imports this module, and does not need SciPy.
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(left), bool), (left, right)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)


def deal(
    labels: np.ndarray, groups: np.ndarray | None, shares: Sequence[float], rng: np.random.Generator
) -> np.ndarray:
    """The part of each row, such that each part has about its share of every class and no group is split.

    Groups of several rows go first, the largest first, each to the part that is emptiest of its classes. The
    remaining rows then fill each part up to its share, the rarest class first.
    """
    group = np.arange(len(labels)) if groups is None else pd.factorize(groups)[0]
    totals, wanted = np.bincount(labels), np.asarray(shares) / np.sum(shares)
    counts = np.bincount(group * len(totals) + labels, minlength=(group.max() + 1) * len(totals))
    counts = counts.reshape(-1, len(totals))
    part, load = np.full(len(counts), -1), np.zeros((len(wanted), len(totals)))
    order, sizes = rng.permutation(len(counts)), counts.sum(1)
    larger_groups = order[sizes[order] > 1]
    fractions = counts[larger_groups] / totals.clip(1)
    for position in np.argsort(-fractions.max(1), kind="stable")[:MAX_PLACED_SINGLY]:
        one = larger_groups[position]
        class_shares = (load + counts[one] / 2) / totals.clip(1)  # parts by classes, with half of this group added
        fullness = class_shares @ fractions[position] / wanted
        part[one] = np.argmin(fullness + 1e-9 * load.sum(1) / len(labels))
        load[part[one]] += counts[one]
    for label in np.argsort(totals, kind="stable"):
        waiting = order[(part[order] < 0) & (counts[order, label] > 0)]
        if len(waiting):
            room = (wanted * totals[label] - load[:, label]).clip(0).cumsum()
            held = counts[waiting, label]
            part[waiting] = np.searchsorted(room[:-1] / room[-1], (held.cumsum() - held / 2) / held.sum())
            np.add.at(load, part[waiting], counts[waiting])
    return part[group]


def forward_pairs(ties: SplitConstraints, edges: Sequence[float]) -> list[Pair]:
    """For each stretch of time between two `edges` (shares of the rows): the rows before it, and its own.

    Rows of one moment stay on one side, and an earlier row whose group is tested is not trained on.
    """
    assert ties.times is not None
    before = np.searchsorted(np.sort(ties.times), ties.times) / len(ties.times)
    stretch = np.searchsorted(edges, before + 1e-12)
    pairs = [(np.flatnonzero(stretch < one), np.flatnonzero(stretch == one)) for one in range(1, len(edges))]
    return [_pair_of_separate_groups(train, test, ties.groups) for train, test in pairs if len(test)]


def _pair_of_separate_groups(train: np.ndarray, test: np.ndarray, groups: np.ndarray | None) -> Pair:
    """Where nearly every group spans both sides, as in a monthly panel, only half of the groups are tested."""
    if groups is not None and len(without_test_groups(train, test, groups)) < len(train) / 4:
        test = test[np.isin(groups[test], np.unique(groups[test])[::2])]
    return without_test_groups(train, test, groups), test


def without_test_groups(train: np.ndarray, test: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """The training rows that share no group with a test row."""
    return train if groups is None else train[~np.isin(groups[train], groups[test])]


def pair_of(held: np.ndarray) -> Pair:
    """The (train, test) indices for a mask of the held-out rows."""
    return np.flatnonzero(~held), np.flatnonzero(held)


def can_spare_validation(counts: np.ndarray) -> bool:
    """Whether, with these class counts, the validation rows would be enough to stop early by."""
    return bool(VALIDATION_SHARE * np.sort(counts)[:-1].mean() >= MIN_VALIDATION_ROWS)


def validation_pair(labels: np.ndarray, ties: SplitConstraints, seed: int) -> Pair:
    """Training and validation rows. Nothing is set aside if that would leave a class without training rows."""
    if ties.times is not None:
        pairs = forward_pairs(ties, [1 - VALIDATION_SHARE, 1])
    else:
        shares = [VALIDATION_SHARE, 1 - VALIDATION_SHARE]
        pairs = [pair_of(deal(labels, ties.groups, shares, np.random.default_rng(seed)) == 0)]
    return next(iter(_with_every_class(pairs, labels)), pair_of(np.zeros(len(labels), bool)))


def inner_pairs(labels: np.ndarray, ties: SplitConstraints, seed: int) -> list[Pair]:
    """Folds inside the training rows, for when the validation rows alone are too few to learn from."""
    if ties.times is not None:
        return _with_every_class(forward_pairs(ties, np.linspace(0.4, 1, INNER_FOLDS + 1).tolist()), labels)
    part = deal(labels, ties.groups, [1] * INNER_FOLDS, np.random.default_rng(seed))
    return _with_every_class([pair_of(part == fold) for fold in range(INNER_FOLDS)], labels)


def cross_folds(labels: np.ndarray, ties: SplitConstraints, seed: int) -> np.ndarray:
    """A fold for each training row, for target encodings and bagging. With times, each fold is one stretch of time.

    A class that lies in one fold gets the fold -1, which is never held out, so that every model trains on it.
    """
    if ties.times is None:
        folds = deal(labels, ties.groups, [1] * CROSS_FOLDS, np.random.default_rng(seed))
    else:
        times = ties.times if ties.groups is None else pd.Series(ties.times).groupby(ties.groups).transform("min")
        folds = np.searchsorted(np.sort(times), times) * CROSS_FOLDS // len(labels)
    in_one_fold = pd.Series(folds).groupby(labels).transform("nunique").to_numpy() == 1
    folds[in_one_fold] = -1
    folds[~in_one_fold] = np.unique(folds[~in_one_fold], return_inverse=True)[1]
    return folds


def sample_of_each_class(labels: np.ndarray, size: int, fewest: int = 100) -> np.ndarray:
    """The indices of about `size` rows with the classes in proportion, and `fewest` of each that has so many."""
    # A stream that no seed gives. The one that dealt the folds would put the whole sample into the first fold.
    order = np.random.default_rng([0, 0, 1]).permutation(len(labels))
    wanted = np.maximum(np.bincount(labels) * size / len(labels), fewest)
    rank_in_class = pd.Series(order).groupby(labels[order]).cumcount().to_numpy()
    return np.sort(order[rank_in_class < wanted[labels[order]]])


def _with_every_class(pairs: list[Pair], labels: np.ndarray) -> list[Pair]:
    """The pairs that hold rows out and train on every class."""
    classes = labels.max() + 1
    return [(train, held) for train, held in pairs if len(held) and np.bincount(labels[train], minlength=classes).all()]

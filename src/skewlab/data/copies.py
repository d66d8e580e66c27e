"""Tell copied records from rows that coincide by chance."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

SHUFFLES = 3
FREQUENT_SHARE, FREQUENT_COUNT = 0.01, 50  # a row that repeats more often than both is frequent


@dataclass(frozen=True)
class Copies:
    """The identical rows of a table.

    Attributes
    ----------
    groups
        A number for each row, equal for identical rows.
    twins
        How many rows have a twin.
    expected
        How many have one when each column is shuffled by itself.
    together
        The groups to keep on one side of every split; None when chance explains the twins.
    """

    groups: np.ndarray
    twins: int
    expected: float
    together: np.ndarray | None

    def distinct_rows(self) -> np.ndarray | slice:
        """An index of the rows in which each copied record occurs once."""
        return slice(None) if self.together is None else np.unique(self.together, return_index=True)[1]


def find_copies(features: pd.DataFrame, text_codes: Mapping[str, np.ndarray] | None = None) -> Copies:
    """The copies among a table's rows, labels aside. Texts with equal `text_codes` count as equal."""
    columns = []
    for name, column in features.items():
        if text_codes and name in text_codes:
            # Twice, since texts hold many values each: two rows that share one do not do so by chance.
            columns += [text_codes[name] + 1] * 2
        elif column.dtype.kind == "f":
            columns.append(column.to_numpy())
        else:
            columns.append(pd.factorize(column)[0] + 1)
    return copies_among(np.array(columns, float).T)


def copies_among(values: np.ndarray) -> Copies:
    """The copies among the rows of a matrix.

    A row that repeats is a copied record unless its values are so common that independent columns would repeat it
    too, or it is a blank record, such as all zeros.
    """
    groups = pd.factorize(row_hashes(values))[0]
    sizes = np.bincount(groups)[groups]
    twins = int((sizes > 1).sum())
    if not twins:
        return Copies(groups, 0, 0.0, None)
    rng = np.random.default_rng(0)
    shuffled = [row_hashes(values, rng) for _ in range(SHUFFLES if len(values) < 100_000 else 1)]
    expected = float(np.mean([pd.Series(hashes).duplicated(keep=False).sum() for hashes in shuffled]))
    chance_twins = _chance_twins(values, groups, sizes > max(FREQUENT_SHARE * len(values), FREQUENT_COUNT))
    copied = (sizes > 1) & (chance_twins < 0.5)
    # Of the rows that chance would leave alone, more must have a twin than chance gives them.
    by_chance = -np.expm1(-chance_twins[chance_twins < 0.5]).sum()
    if copied.sum() <= 1.5 * by_chance + 4 * np.sqrt(by_chance):
        return Copies(groups, twins, expected, None)
    return Copies(groups, twins, expected, pd.factorize(np.where(copied, groups, -1 - np.arange(len(values))))[0])


def _chance_twins(values: np.ndarray, groups: np.ndarray, frequent: np.ndarray) -> np.ndarray:
    """How many rows would equal each row if the columns were independent.

    A `frequent` row makes its own values common, so they are counted among the distinct rows. Its blanks (zeros,
    missing values, a column's dominant value) are no sign of copying, and are passed over.
    """
    expected = np.full(len(values), float(len(values)))
    distinct = np.unique(groups, return_index=True)[1]
    for column in values.T:
        codes, found = pd.factorize(column, use_na_sentinel=False)
        counts = np.bincount(codes)
        shares = (counts / len(values))[codes]
        if frequent.any():
            runner_up = np.sort(counts)[-2:][0]
            blank = (np.nan_to_num(found) == 0) | (counts > 2 * runner_up)
            among_distinct = np.where(blank, 1, np.bincount(codes[distinct]) / len(distinct))
            shares[frequent] = among_distinct[codes[frequent]]
        expected *= shares
    return expected


def first_equal_rows(values: np.ndarray) -> np.ndarray:
    """For each row, the position of the first with the very same bytes. `row_hashes` would join `UNSEEN` to NaN."""
    bits = np.ascontiguousarray(values, float).view(np.uint64)
    odd = np.arange(1, bits.shape[1] + 1, dtype=np.uint64) ** 3 * np.uint64(0x9E3779B97F4A7C16) + np.uint64(1)
    codes = pd.factorize((bits ^ (bits >> np.uint64(32))) @ odd)[0]
    first = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))[codes]  # codes follow first appearance
    later = np.flatnonzero(first != np.arange(len(first)))
    unlike = later[(bits[later] != bits[first[later]]).any(1)]  # their hashes collide
    first[unlike] = unlike
    return first


def row_hashes(values: np.ndarray, shuffle: np.random.Generator | None = None) -> np.ndarray:
    """A 64-bit number for each row, equal for equal rows; with `shuffle`, after shuffling each column."""
    hashes = np.zeros(len(values), np.uint64)
    for column in values.T:
        bits = np.where(np.isnan(column), np.nan, column + np.float64(0)).view(np.uint64)  # one NaN and one zero
        hashes = (hashes ^ (shuffle.permutation(bits) if shuffle else bits)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(31)
        hashes *= np.uint64(0xBF58476D1CE4E5B9)
        hashes ^= hashes >> np.uint64(29)
    return hashes

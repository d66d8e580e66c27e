"""The groupings and orders of a table's rows that are worth a test for dependence."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from skewlab.audit.near_copies import has_near_copies, near_copies
from skewlab.columns.identifiers import NAMED_AS_BIRTH, is_named_as_entity, is_named_as_identifier, name_words
from skewlab.data.dataset import Dataset

MAX_COLUMNS_TRIED = 2
MAX_TIMES_TRIED = 2
MAX_SHARE_OF_GROUP = 0.2  # a commoner value is a placeholder, such as "unknown"
MANY_GROUPS, SMALL_GROUP = 30, 50
MIN_BURSTS = 8
_NAMED_AS_TIME = re.compile(
    r"(?:.* )?(?:timestamp|date|datetime|unix time)|ts|epoch|.* (?:at|ts)"
    r"|(?:time|day|week|month|year|period|step)(?: no| num| number| index)?"
)


class Grouping(NamedTuple):
    """A group for each row, as codes from 0, and the column that gave it, if one did."""

    kind: Literal["entity", "near_copies"]
    column: str | None
    codes: np.ndarray


def column_groupings(dataset: Dataset, labels: np.ndarray, distinct: np.ndarray) -> list[Grouping]:
    """The few columns whose values most often go with one label among the `distinct` rows, the likeliest first."""
    is_rare = (labels != np.bincount(labels).argmax())[distinct]
    ranked = []
    for name, values in _values_to_group_by(dataset):
        is_named = is_named_as_entity(name or "")
        if agreement := _label_agreement(values[distinct], is_rare, is_named):
            ranked.append((agreement + (0.1 if is_named else 0), name, values))
    ranked.sort(key=lambda candidate: -candidate[0])
    groupings = []
    for _, name, values in ranked[:MAX_COLUMNS_TRIED]:
        codes = pd.factorize(values)[0] + 1
        is_alone = (codes == 0) | (np.bincount(codes)[codes] > MAX_SHARE_OF_GROUP * len(codes))
        codes = pd.factorize(np.where(is_alone, -1 - np.arange(len(codes)), codes))[0]
        groupings.append(
            Grouping("near_copies" if name is None or name in dataset.text_codes else "entity", name, codes)
        )
    return groupings


def suspects_near_copies(dataset: Dataset, labels: np.ndarray, groups: np.ndarray, among_rare: bool = False) -> bool:
    """Whether near copies lie in different groups. Rare rows lie further apart, so looser copies show among them."""
    is_first = ~pd.Series(groups).duplicated().to_numpy()
    if dataset.copies.twins:
        is_first &= ~pd.Series(dataset.copies.groups).duplicated().to_numpy()
    if among_rare:
        is_first &= labels != np.bincount(labels).argmax()
    return bool(is_first.any()) and has_near_copies(dataset.features[is_first], labels[is_first])


def near_copy_grouping(dataset: Dataset, labels: np.ndarray, levels: tuple[float, ...]) -> Grouping:
    """Clumps of near copies. Labels decide no link, since that would leave a test row only unlike neighbours."""
    identical = dataset.copies.groups
    distinct = np.unique(identical, return_index=True)[1]
    clumps = near_copies(dataset.features.iloc[distinct], labels[distinct], levels)
    is_linked = np.bincount(clumps)[clumps] > 1
    alone = len(clumps) + np.arange(len(labels))
    return Grouping("near_copies", None, np.where(is_linked[identical], clumps[identical], alone))


def orders_to_test(dataset: Dataset, labels: np.ndarray, groups: np.ndarray) -> list[tuple[str | None, np.ndarray]]:
    """Columns of time, each as ranks with missing values first; or, as None, the order of the rows."""
    features = dataset.features
    dates = {str(name): dataset.moments(column) for name, column in features.items() if column.dtype.kind == "M"}
    numbers = {str(name): column for name, column in features.items() if column.dtype.kind == "f"}
    numbers |= {name: pd.Series(codes).where(codes >= 0) for name, codes in dataset.unused.items()}
    named = {name: column for name, column in numbers.items() if _NAMED_AS_TIME.fullmatch(name_words(name))}
    orders: list[tuple[str | None, np.ndarray]] = []
    for name, column in (dates | named).items():
        if column.isna().mean() <= 0.1 and not NAMED_AS_BIRTH.search(name_words(name)):
            ranks = pd.factorize(column, sort=True)[0] + 1
            if ranks.max() > (5 if name in dates else 31):  # fewer numbers may be a day of the month, or an hour
                orders.append((name, ranks))
    is_rare = labels != np.bincount(labels).argmax()
    if len(orders) > MAX_TIMES_TRIED:
        orders.sort(key=lambda order: -_autocorrelation(is_rare[np.argsort(order[1], kind="stable")]))
    if orders:
        return orders[:MAX_TIMES_TRIED]
    first_of_group = ~pd.Series(groups).duplicated().to_numpy()
    if _comes_in_bursts(labels[first_of_group], is_rare[first_of_group]):
        orders.append((None, np.arange(len(labels))))
    return orders


def _comes_in_bursts(labels: np.ndarray, is_rare: np.ndarray) -> bool:
    """Whether the rare rows lie in runs all through the file, and not in one place as in a file sorted by class."""
    bursts = np.count_nonzero(is_rare[1:] & ~is_rare[:-1])
    in_every_third = all(len(np.unique(third)) > labels.max() for third in np.array_split(labels, 3))
    return bool(bursts >= MIN_BURSTS and in_every_third and _autocorrelation(is_rare) >= 0.5)


def _autocorrelation(is_rare: np.ndarray) -> float:
    share = is_rare.mean()
    return float(((is_rare[1:] & is_rare[:-1]).mean() - share**2) / (share * (1 - share)))


def is_quantity(dataset: Dataset, name: str | None) -> bool:
    """Whether a column is a feature of numbers or dates that is not named as a code."""
    is_number = name in dataset.features and dataset.features[name].dtype.kind in "fM"
    return is_number and not is_named_as_identifier(name or "") and not is_named_as_entity(name or "")


def _values_to_group_by(dataset: Dataset) -> Iterator[tuple[str | None, np.ndarray]]:
    """Each column as numbers, and as None the whole row. Quantities keep their order, and codes are shuffled."""

    def shuffled(codes: np.ndarray) -> np.ndarray:
        return np.where(codes < 0, np.nan, np.random.default_rng(0).permutation(int(codes.max()) + 2)[codes])

    for name, codes in (dataset.unused | dataset.text_codes).items():
        yield name, shuffled(codes)
    for label, column in dataset.features.items():
        name = str(label)
        if column.dtype == "category":
            yield name, shuffled(column.cat.codes.to_numpy())
        elif is_quantity(dataset, name):
            yield name, column.to_numpy() if column.dtype.kind == "f" else column.rank(method="dense").to_numpy()
        elif column.dtype != "str":
            yield name, shuffled(pd.factorize(column)[0])
    if dataset.copies.twins:
        yield None, shuffled(dataset.copies.groups)


def _label_agreement(values: np.ndarray, is_rare: np.ndarray, is_named: bool) -> float:
    """How much more often rows with one value share a label than rows with neighbouring values, from 0 to 1.

    Few or large groups, such as regions, count as categories and get 0, unless the column `is_named` as an entity
    or its groups nearly fix the label.
    """
    known = ~np.isnan(values)
    found, sizes = np.unique(values[known], return_counts=True)
    rare = np.bincount(np.searchsorted(found, np.sort(values[known & is_rare])), minlength=len(found))
    is_group = sizes <= MAX_SHARE_OF_GROUP * len(values)
    sizes, rare = sizes[is_group], rare[is_group]
    repeated = sizes > 1
    if len(sizes) < 10 or repeated.sum() < 5:
        return 0.0
    # The rare rows expected to meet another if each is paired within its value, and if with a neighbouring value.
    rates = rare / sizes
    within = (rare * (rare - 1) / (sizes - 1).clip(1)).sum()
    between = (rare * repeated * (np.roll(rates, 1) + np.roll(rates, -1)) / 2).sum()
    agreement = float((within - between) / max(rare.sum() - between, 1))
    if within - between < 3 * np.sqrt(between + 1):
        return 0.0
    if is_named or are_many_small_groups(len(sizes), sizes.sum()):
        needed = 0.05
    else:
        needed = 0.5 if len(sizes) >= MANY_GROUPS else 0.8
    return agreement if agreement >= needed else 0.0


def are_many_small_groups(groups: int, rows: float) -> bool:
    """Whether a column's values are more like customers than like regions."""
    return groups >= MANY_GROUPS and rows <= SMALL_GROUP * groups

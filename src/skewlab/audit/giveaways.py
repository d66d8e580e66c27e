"""Find a column, or a pattern of missing values, from which the label can be read off."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

_ROWS_A_CLASS = 5000
_FEW_VALUES = 20
_MOST_GAP_COLUMNS = 4
# Honest measurements come close to a clean cut more often than honest categories do, so they must come closer.
_RECALL_OF_CATEGORIES = 0.95
_RECALL_OF_MEASUREMENTS = 0.99


@dataclass(frozen=True)
class Leak:
    """Columns that tell the label.

    Attributes
    ----------
    columns
        One column, or those whose missing values tell it together.
    by_gaps
        Whether it is enough to know which of their values are missing.
    share
        The share of each class's rows that are told rightly, as a mean over the classes; or that of `label` alone.
    label
        The one class that is told, if not all are.
    measured
        Whether the column is a quantity with many values.
    """

    columns: list[str]
    by_gaps: bool
    share: float
    label: str | None = None
    measured: bool = False


def find_leaks(features: pd.DataFrame, classes: np.ndarray, names: list[str]) -> list[Leak]:
    """The leaks, judged on up to 5,000 rows of each class. `classes` are each row's place in `names`."""
    totals = np.bincount(classes)
    if _chance_of_a_clean_cut(totals) * features.shape[1] > 0.01:
        return []
    rng = np.random.default_rng(0)
    members = [np.flatnonzero(classes == kind) for kind in range(len(totals))]
    rows = np.concatenate([rng.choice(own, min(len(own), _ROWS_A_CLASS), replace=False) for own in members])
    sample, judge = features.iloc[rows], _Judge(classes[rows], totals, names)
    gaps = sample.isna()
    by_gaps = _gap_leaks(gaps.loc[:, gaps.any()], judge)
    explained = {name for leak in by_gaps if len(leak.columns) == 1 for name in leak.columns}
    found = (_value_leak(str(name), values, judge) for name, values in sample.items() if name not in explained)
    return by_gaps + [leak for leak in found if leak]


class _Judge:
    """Scores a grouping of the sampled rows by how well each row's class follows from the others in its group."""

    def __init__(self, classes: np.ndarray, totals: np.ndarray, names: list[str]) -> None:
        self.classes, self.totals, self.names = classes, totals, names
        self.sizes = np.bincount(classes)

    def counts(self, groups: np.ndarray) -> np.ndarray:
        kinds = len(self.sizes)
        return np.bincount(groups * kinds + self.classes, minlength=(groups.max() + 1) * kinds).reshape(-1, kinds)

    def fit(self, groups: np.ndarray) -> float:
        """The mean recall when each group is given the class that has the largest share of its rows there."""
        return float((self.counts(groups) / self.sizes).max(axis=1).sum() / len(self.sizes))

    def recall(self, groups: np.ndarray) -> float:
        """The same, with each row judged without its own vote, so that rare values earn nothing."""
        counts = self.counts(groups)
        shares = counts / self.sizes
        best = np.partition(shares, -2, axis=1)
        right = (counts - 1) / self.sizes > best[:, -2:-1]
        return float(((counts * right).sum(axis=0) / self.sizes).mean())

    def leak(self, columns: list[str], by_gaps: bool, groups: np.ndarray) -> Leak | None:
        """A leak if the groups tell every class, or if some hold most of the rarer of two classes and nothing else."""
        if (share := self.recall(groups)) >= _RECALL_OF_CATEGORIES:
            return Leak(columns, by_gaps, share)
        if len(self.sizes) > 2:
            return None
        rare, counts = int(self.totals.argmin()), self.counts(groups)
        in_file = counts * (self.totals / self.sizes)
        own = counts[(counts[:, rare] >= 10) & (in_file[:, rare] >= 0.99 * in_file.sum(axis=1)), rare].sum()
        told = own >= max(20, self.sizes[rare] / 2)
        return Leak(columns, by_gaps, float(own / self.sizes[rare]), self.names[rare]) if told else None


def _value_leak(name: str, values: pd.Series, judge: _Judge) -> Leak | None:
    groups, found = pd.factorize(values, use_na_sentinel=False)
    if isinstance(values.dtype, pd.CategoricalDtype) or len(found) <= len(judge.sizes) + 1:
        return judge.leak([name], False, groups)
    unusual = groups != np.bincount(groups).argmax()
    if unusual.mean() < 0.9 and (leak := judge.leak([name], False, unusual.astype(np.intp))):
        return leak  # Such as a refund, which is zero for everyone who stayed.
    if len(found) > _FEW_VALUES:
        groups = _bands(values.to_numpy(), judge)
    share = judge.recall(groups)
    return Leak([name], False, share, measured=len(found) > _FEW_VALUES) if share >= _RECALL_OF_MEASUREMENTS else None


def _bands(values: np.ndarray, judge: _Judge) -> np.ndarray:
    """Cut a quantity where each class begins and ends, with and without its outliers. Gaps get a band of their own."""
    present = ~np.isnan(values)
    ranks = np.unique(values, return_inverse=True)[1]
    edges = []
    for kind in range(len(judge.sizes)):
        own = np.sort(ranks[present & (judge.classes == kind)])
        for outliers in {0, len(own) // 200, len(own) // 50} if len(own) else ():
            edges += [own[outliers], own[-1 - outliers] + 1]
    cuts = np.unique(edges)
    return np.where(present, np.searchsorted(cuts, ranks, side="right"), len(cuts) + 1)


def _gap_leaks(gaps: pd.DataFrame, judge: _Judge) -> list[Leak]:
    """Each column whose missing values tell the label; else a few whose do together; else their number in a row."""
    masks = {str(name): mask.to_numpy().astype(np.intp) for name, mask in gaps.items()}
    alone = [leak for name, mask in masks.items() if (leak := judge.leak([name], True, mask))]
    if alone or len(masks) < 2:
        return alone
    chosen: list[str] = []
    pattern = np.zeros(len(gaps), dtype=np.intp)
    for _ in range(min(_MOST_GAP_COLUMNS, len(masks))):
        fits = {name: judge.fit(2 * pattern + mask) for name, mask in masks.items() if name not in chosen}
        chosen.append(max(fits, key=fits.__getitem__))
        pattern = 2 * pattern + masks[chosen[-1]]
        if leak := judge.leak(chosen, True, pattern):
            return [leak]
    leak = judge.leak(list(masks), True, gaps.to_numpy().sum(axis=1))
    return [leak] if leak else []


def _chance_of_a_clean_cut(totals: np.ndarray) -> float:
    """How often the rows outside the largest class would lie side by side in a column of noise."""
    rows, largest = int(totals.sum()), int(totals.max())
    orders = math.lgamma(rows + 1) - math.lgamma(largest + 1) - math.lgamma(rows - largest + 1)
    return math.exp(math.log(largest + 1) - orders)

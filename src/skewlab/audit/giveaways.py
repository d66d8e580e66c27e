"""Find the columns from which the label can be read off.

A column is suspect if one of its regions (some values, a range, its missing values) holds much of one class and
little else. It is cleared if the task is simply easy, so that other columns find the same rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from skewlab.audit.probe import FOLDS, Probe, Sample
from skewlab.data.partition import deal

ROWS_OF_A_CLASS = 5000
MIN_SHARE, MIN_PURITY = 0.2, 0.98  # a region holds this much of its class, which fills it this far;
WHOLE_SHARE, WHOLE_PURITY = 0.95, 0.75  # or nearly all of the class, and few other rows
MAX_SHARE_OF_CLASS = 0.6  # regions without any rare rows are common, so a class this large is not looked for
EDGE_ROWS = 20
EASY_PR_AUC = 0.9
EASY_COLUMNS = 3  # so many measurements that each separate a class show an easy task
MAX_MISSING_COLUMNS = 8


@dataclass(frozen=True)
class Giveaway:
    """A column, or several by their missing values, that picks out a `share` of the rows of the class `label`.

    Its `kind` is `values`, `range` or `missing`; or `index` for a row number, which has no label.
    """

    columns: list[str]
    kind: str
    label: int = -1
    share: float = 1.0
    purity: float = 1.0


def find_giveaways(features: pd.DataFrame, labels: np.ndarray) -> list[Giveaway]:
    """The giveaways among a table's distinct rows, judged on up to 5,000 rows of each class."""
    indexes = [Giveaway([str(name)], "index") for name, column in features.items() if _counts_rows(column, labels)]
    features = features.drop(columns=[index.columns[0] for index in indexes])
    rng, totals = np.random.default_rng(0), np.bincount(labels)
    rows = np.concatenate(
        [rng.permutation(np.flatnonzero(labels == label))[:ROWS_OF_A_CLASS] for label in range(len(totals))]
    )
    sample, labels = features.iloc[rows], labels[rows]
    regions = _Regions(labels, totals / np.minimum(totals, ROWS_OF_A_CLASS).clip(1), features.size)
    suspects = [suspect for name, column in sample.items() if (suspect := regions.best([str(name)], column))]
    named = [name for giveaway, _ in suspects for name in giveaway.columns]
    if suspect := regions.of_missing_together(sample.drop(columns=named).isna()):
        suspects.append(suspect)
    return indexes + _not_cleared(suspects, sample, regions)


def _counts_rows(column: pd.Series, labels: np.ndarray) -> bool:
    """Whether numbers were handed out, perhaps anew for each class.

    A measurement whose values often lie one step apart also repeats values, about half as often. An index does not.
    """
    if column.dtype.kind != "f" or column.head(2000).nunique() < min(len(column), 2000) / (labels.max() + 2):
        return False
    values = column.to_numpy()
    steps = np.concatenate([np.diff(np.sort(values[labels == label])) for label in range(labels.max() + 1)])
    smallest = steps[steps > 0].min(initial=np.inf)
    adjacent, repeats = ((steps > 0) & (steps < 1.001 * smallest)).sum(), (steps == 0).sum()
    return bool(adjacent >= 30 and repeats <= adjacent // 50)


class _Regions:
    """Finds the regions of columns that tell a class. Each row of a class stands for `weights[class]` in the file."""

    def __init__(self, labels: np.ndarray, weights: np.ndarray, cells: int) -> None:
        self.labels, self.weights = labels, weights
        self.sizes = np.bincount(labels, minlength=len(weights))
        self.priors = self.sizes * weights / (self.sizes @ weights)
        self.classes = np.flatnonzero((self.priors <= MAX_SHARE_OF_CLASS) & (self.sizes > 0))
        self.min_evidence = np.log(1000 * max(cells, 1))  # log odds against chance, among all regions tried

    def best(self, names: list[str], column: pd.Series) -> tuple[Giveaway, np.ndarray] | None:
        """The region that holds most of a class, with a mask of its rows."""
        codes = pd.factorize(column, sort=column.dtype.kind in "fM")[0] + 1
        counts = np.bincount(codes * len(self.sizes) + self.labels, minlength=(codes.max() + 1) * len(self.sizes))
        counts, best = counts.reshape(-1, len(self.sizes)), None
        for kind, label, chosen in self._candidates(counts, ordered=column.dtype.kind in "fM"):
            inside = chosen @ counts
            hits, share = inside[label], inside[label] / self.sizes[label]
            if hits < 10 or share < MIN_SHARE:
                continue
            purity = hits * self.weights[label] / (inside @ self.weights)
            others = (inside.sum() - hits) / max(self.sizes.sum() - self.sizes[label], 1)
            is_whole = share >= WHOLE_SHARE and purity >= WHOLE_PURITY and others <= 1 - WHOLE_SHARE
            beyond_chance = hits * np.log(purity / self.priors[label]) >= self.min_evidence
            if (purity >= MIN_PURITY or is_whole) and beyond_chance and (not best or share > best[0].share):
                best = Giveaway(names, kind, int(label), float(share), float(purity)), chosen[codes]
        return best

    def of_missing_together(self, missing: pd.DataFrame) -> tuple[Giveaway, np.ndarray] | None:
        """The same for the pattern of missing values in the columns where their share differs by class."""
        rates = missing.groupby(self.labels).mean()
        differences = (rates.max() - rates.min()).nlargest(MAX_MISSING_COLUMNS)
        names = differences.index[differences >= MIN_SHARE].tolist()
        if len(names) < 2:
            return None
        suspect = self.best(names, (missing[names] @ 2 ** np.arange(len(names))).astype("category"))
        return suspect and (Giveaway(names, "missing", suspect[0].label, suspect[0].share), suspect[1])

    def _candidates(self, counts: np.ndarray, ordered: bool) -> Iterator[tuple[str, int, np.ndarray]]:
        """Masks over the values, of which the first is the missing one. `counts` is values by classes."""
        rows, in_file, values = counts.sum(axis=1), counts * self.weights, np.arange(len(counts))
        unusual = (values != rows.argmax()) & (values > 0)
        for label in self.classes:
            yield "missing", label, values == 0
            yield "missing", label, values > 0
            yield "values", label, unusual  # such as a refund, which is zero for everyone who stayed
            own, others = in_file[:, label], in_file.sum(axis=1) - in_file[:, label]
            if ordered and (rows > 0).sum() > len(self.sizes) + 1:
                yield "range", label, self._sharp_range(own, others, counts[:, label], rows)
            else:
                frequent = counts[:, label] >= max(5, 0.03 * self.sizes[label])  # unlike one customer's rows
                yield "values", label, frequent & (own >= 20 * others)
                yield "values", label, frequent & (own >= others)

    def _sharp_range(self, own: np.ndarray, others: np.ndarray, hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The range that is richest in a class, if the class stops at its edges. An honest measurement fades out."""
        gains = np.concatenate([[0], (own - 10 * others)[1:].cumsum()])
        last = int((gains - np.minimum.accumulate(gains)).argmax())
        first = int(gains[: last + 1].argmin()) + 1
        chosen = np.zeros(len(own), bool)
        for outwards in (np.arange(first - 1, 0, -1), np.arange(last + 1, len(own))):
            edge = outwards[: np.searchsorted(rows[outwards].cumsum(), EDGE_ROWS) + 1]
            if hits[edge].sum() > 0.2 * rows[edge].sum():
                return chosen
        chosen[first : last + 1] = True
        return chosen


def _not_cleared(
    suspects: list[tuple[Giveaway, np.ndarray]], sample: pd.DataFrame, regions: _Regions
) -> list[Giveaway]:
    """Leave aside the suspects of an easy task, but never one that is the label of two classes in all but name."""
    if sum(giveaway.kind == "range" for giveaway, _ in suspects) >= EASY_COLUMNS:
        suspects = [(giveaway, region) for giveaway, region in suspects if giveaway.kind != "range"]
    if not suspects:
        return []
    labels, weights = regions.labels, regions.weights[regions.labels]
    rows = np.flatnonzero(pd.Series(labels).groupby(labels).cumcount() < 3000 / len(regions.sizes))
    weights = (regions.priors / np.bincount(labels[rows], minlength=len(regions.sizes)).clip(1))[labels[rows]]
    others = sample.drop(columns=[name for giveaway, _ in suspects for name in giveaway.columns])
    probe = Probe(others, labels, Sample(rows, weights))
    probabilities = probe.predict(deal(labels[rows], None, [1] * FOLDS, np.random.default_rng(0)))
    present = np.unique(labels).tolist()
    found = []
    for giveaway, region in suspects:
        is_own = labels[rows] == giveaway.label
        judged = region[rows] | ~is_own
        scores = probabilities[judged, present.index(giveaway.label)]
        easy = average_precision_score(is_own[judged], scores, sample_weight=weights[judged]) >= EASY_PR_AUC
        stark = len(present) == 2 and giveaway.purity >= MIN_PURITY and giveaway.share >= 2 * MIN_SHARE
        stark &= giveaway.kind != "range" or (len(suspects) == 1 and giveaway.share >= 0.99)
        if stark or not easy:
            found.append(giveaway)
    return found

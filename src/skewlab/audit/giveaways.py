"""Find the columns from which the label can be read off.

A column is suspect if one of its regions (some values, a range, its missing values) holds much of one class and
little else. It is cleared if the task is simply easy, so that other columns find the same rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import kruskal
from sklearn.metrics import average_precision_score

from skewlab.audit.candidates import are_many_small_groups
from skewlab.audit.probe import FOLDS, Probe, Sample
from skewlab.data.partition import deal

ROWS_OF_A_CLASS = 5000
MIN_SHARE, MIN_PURITY = 0.2, 0.98  # a region holds this much of its class, which fills it this far;
WHOLE_SHARE, WHOLE_PURITY = 0.95, 0.75  # or nearly all of the class, and few other rows
MIN_SHARE_IF_PURE, MIN_ROWS_IF_PURE = 0.1, 20  # or less of the class, and no other row at all
LARGE_CLASS = 0.6  # honest regions without rare rows are common, so only missing values can give such a class away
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
    indexes = [Giveaway([str(name)], "index") for name, column in features.items() if _numbers_rows_by_class(column, labels)]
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


def _numbers_rows_by_class(column: pd.Series, labels: np.ndarray) -> bool:
    """Whether whole numbers were handed out to the rows, perhaps anew for each class, in a way that tells the class."""
    if column.dtype.kind != "f":
        return False
    head = column.head(2000)
    if (head % 1).any() or head.nunique() < len(head) / (labels.max() + 2):
        return False
    values = column.to_numpy()
    of_class = [np.sort(values[(labels == label) & ~np.isnan(values)]) for label in range(labels.max() + 1)]
    of_class = sorted((own for own in of_class if len(own)), key=lambda own: own[0])
    steps = np.concatenate([np.diff(own) for own in of_class])
    # A measurement whose values often lie one step apart also repeats values, about half as often. An index does not.
    adjacent, repeats = (steps == steps[steps > 0].min(initial=np.inf)).sum(), (steps == 0).sum()
    is_counter = adjacent >= 30 and repeats <= adjacent // 50
    is_sorted = len(steps) >= 30 and not repeats and all(one[-1] < later[0] for one, later in pairwise(of_class))
    if len(of_class) < 2 or not (is_counter or is_sorted):
        return False
    return bool(kruskal(*of_class).pvalue < 1e-4)


class _Regions:
    """Finds the regions of columns that tell a class. Each row of a class stands for `weights[class]` in the file."""

    def __init__(self, labels: np.ndarray, weights: np.ndarray, cells: int) -> None:
        self.labels, self.weights = labels, weights
        self.sizes = np.bincount(labels, minlength=len(weights))
        self.priors = self.sizes * weights / (self.sizes @ weights)
        self.min_evidence = np.log(1000 * max(cells, 1))  # log odds against chance, among all regions tried

    def best(self, names: list[str], column: pd.Series) -> tuple[Giveaway, np.ndarray] | None:
        """The region that holds most of a class, with a mask of its rows."""
        codes = pd.factorize(column, sort=column.dtype.kind in "fM")[0] + 1
        counts = np.bincount(codes * len(self.sizes) + self.labels, minlength=(codes.max() + 1) * len(self.sizes))
        counts, best = counts.reshape(-1, len(self.sizes)), None
        for kind, label, chosen in self._candidates(counts, ordered=column.dtype.kind in "fM"):
            inside = chosen @ counts
            share = inside[label] / self.sizes[label]
            if self._tells_class(kind, label, inside) and (not best or share > best[0].share):
                purity = inside[label] * self.weights[label] / (inside @ self.weights)
                best = Giveaway(names, kind, int(label), float(share), float(purity)), chosen[codes]
        return best

    def _tells_class(self, kind: str, label: int, inside: np.ndarray) -> bool:
        """Whether a region with these class counts holds much of a class, little else, and more than luck would."""
        hits = inside[label]
        if hits < 10:
            return False
        share = hits / self.sizes[label]
        share_of_others = (inside.sum() - hits) / max(self.sizes.sum() - self.sizes[label], 1)
        purity = hits * self.weights[label] / (inside @ self.weights)
        if hits * self.weights[label] * np.log(purity / self.priors[label]) < self.min_evidence:
            return False
        if self.priors[label] > LARGE_CLASS:
            return bool(share >= 2 * MIN_SHARE and not share_of_others)
        if kind != "range" and not share_of_others and share >= MIN_SHARE_IF_PURE and hits >= MIN_ROWS_IF_PURE:
            return True
        is_whole = share >= WHOLE_SHARE and purity >= WHOLE_PURITY and share_of_others <= 1 - WHOLE_SHARE
        return bool(is_whole or (share >= MIN_SHARE and purity >= MIN_PURITY))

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
        is_like_customers = are_many_small_groups(len(counts) - 1, in_file[1:].sum() - in_file[1:].sum(axis=1).max(initial=0))
        for label in np.flatnonzero(self.sizes).tolist():
            yield "missing", label, values == 0
            yield "missing", label, values > 0
            if self.priors[label] > LARGE_CLASS:
                continue
            yield "values", label, unusual  # such as a refund, which is zero for everyone who stayed
            own, others = in_file[:, label], in_file.sum(axis=1) - in_file[:, label]
            if ordered and (rows > 0).sum() > len(self.sizes) + 1:
                yield "range", label, self._sharp_range(own, others, counts[:, label], rows)
            elif not is_like_customers:  # whose rows share a label, and are kept together by the split
                frequent = counts[:, label] >= max(5, 0.01 * self.sizes[label])
                yield "values", label, frequent & (own >= 20 * others)
                yield "values", label, frequent & (own >= others)

    def _sharp_range(self, own: np.ndarray, others: np.ndarray, hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The range that is richest in a class, if the class stops at its edges. An honest measurement fades out."""
        gains = np.concatenate([[0], (own - 10 * others)[1:].cumsum()])
        last = int((gains - np.minimum.accumulate(gains)).argmax())
        first = int(gains[: last + 1].argmin()) + 1
        chosen = np.zeros(len(own), bool)
        inside = slice(first, last + 1)
        rate_outside = (hits.sum() - hits[inside].sum()) / max(rows.sum() - rows[inside].sum(), 1)
        for outwards in (np.arange(first - 1, 0, -1), np.arange(last + 1, len(own))):
            edge = outwards[: np.searchsorted(rows[outwards].cumsum(), EDGE_ROWS) + 1]
            if hits[edge].sum() > (0.2 + rate_outside) * rows[edge].sum():
                return chosen
        chosen[inside] = True
        return chosen


def _not_cleared(
    suspects: list[tuple[Giveaway, np.ndarray]], sample: pd.DataFrame, regions: _Regions
) -> list[Giveaway]:
    """The suspects whose rows the other columns cannot find, and those too clean to be honest even in an easy task."""
    ranges = sum(giveaway.kind == "range" for giveaway, _ in suspects)
    if ranges >= EASY_COLUMNS:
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
        if not easy or _is_too_clean(giveaway, len(present), ranges):
            found.append(giveaway)
    return found


def _is_too_clean(giveaway: Giveaway, classes: int, ranges: int) -> bool:
    """Whether a column is a class in all but name. `ranges` is the number of measurements under suspicion."""
    if giveaway.kind == "range":
        return classes == 2 and ranges == 1 and min(giveaway.share, giveaway.purity) >= 0.999
    if giveaway.purity < MIN_PURITY:
        return False
    return giveaway.share >= (2 * MIN_SHARE if classes == 2 or giveaway.kind == "missing" else 0.99)

"""Find the columns from which the label can be read off.

A column is suspect if one of its regions (some values, a range, its missing values) holds much of one class and
little else. It is cleared if the task is simply easy, so that other columns find the same rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from scipy.stats import kruskal
from sklearn.metrics import average_precision_score, roc_auc_score

from skewlab.audit.candidates import MANY_GROUPS, are_many_small_groups
from skewlab.audit.probe import FOLDS, Probe, Sample
from skewlab.columns.date_features import MAX_DATES
from skewlab.columns.identifiers import name_words
from skewlab.data.partition import deal

ROWS_OF_A_CLASS = 5000
MIN_ROWS = 10  # of its class in a region
MIN_SHARE, MIN_PURITY = 0.2, 0.98  # a region holds this much of its class, which fills it this far;
WHOLE_SHARE, WHOLE_PURITY = 0.95, 0.75  # or nearly all of the class, and few other rows
MIN_SHARE_IF_PURE, MIN_ROWS_IF_PURE = 0.1, 20  # or less of the class, and no other row at all
LARGE_CLASS = 0.6  # honest regions without rare rows are common, so only missing values can give such a class away
MIN_DISTANCE_OF_ERRORS = 0.25  # from the edge of a range, in ranks; errors at random give 0.5
MIN_PURITY_OF_RANGE = 0.99
EDGE_ROWS = 20
MIN_PAIRS = 5000  # of a row inside a range and one outside
MIN_AUC_OF_ID = 0.9
EASY_PR_AUC = 0.9
EASY_COLUMNS = 3  # so many measurements that each separate a class show an easy task
MAX_MISSING_COLUMNS = 8


@dataclass(frozen=True)
class Giveaway:
    """A column, or several by their missing values, that picks out a `share` of the rows of the class `label`.

    Its `kind` is `values`, `range` or `missing`; or `index` for a row number, which has no label. If it is
    not a column's dates that tell, but their distance from an earlier column's, `since` names that one.
    """

    columns: list[str]
    kind: str
    label: int = -1
    share: float = 1.0
    purity: float = 1.0
    since: str | None = None


def find_giveaways(features: pd.DataFrame, labels: np.ndarray) -> list[Giveaway]:
    """The giveaways among a table's distinct rows, judged on up to 5,000 rows of each class."""
    indexes = [
        Giveaway([str(name)], "index") for name, column in features.items() if _numbers_rows_by_class(column, labels)
    ]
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
    suspects += _of_days_between(sample.drop(columns=named), regions)
    found = _not_cleared(suspects, sample, regions)
    by_missing = [giveaway for giveaway in found if giveaway.kind == "missing"]
    if len(by_missing) > 1:  # whole blocks of columns are often empty together, and make one finding
        names = [name for giveaway in by_missing for name in giveaway.columns]
        clearest = max(by_missing, key=lambda giveaway: giveaway.share)
        found = [giveaway for giveaway in found if giveaway.kind != "missing"] + [replace(clearest, columns=names)]
    return indexes + found


def _numbers_rows_by_class(column: pd.Series, labels: np.ndarray) -> bool:
    """Whether whole numbers were handed out to the rows, perhaps anew for each class, in a way that tells the class."""
    if column.dtype.kind != "f":
        return False
    values = column.to_numpy()
    head = values[:2000][np.isfinite(values[:2000])]
    if (head % 1).any():
        return False
    if name_words(str(column.name)).split()[-1:] == ["id"] and _sorts_classes(column, labels):  # even if it repeats
        return True
    if len(np.unique(head)) < len(head) / (labels.max() + 2):
        return False
    of_class = [np.sort(values[(labels == label) & np.isfinite(values)]) for label in range(labels.max() + 1)]
    of_class = sorted((own for own in of_class if len(own)), key=lambda own: own[0])
    if len(of_class) < 2:
        return False
    steps = np.concatenate([np.diff(own) for own in of_class])
    # A measurement whose values often lie one step apart also repeats values, about half as often. An index does not.
    adjacent, repeats = (steps == steps[steps > 0].min(initial=np.inf)).sum(), (steps == 0).sum()
    is_counter = adjacent >= 30 and repeats <= adjacent // 50
    is_sorted = len(steps) >= 30 and not repeats and all(one[-1] < later[0] for one, later in pairwise(of_class))
    return bool((is_counter or is_sorted) and kruskal(*of_class).pvalue < 1e-4)


def _sorts_classes(column: pd.Series, labels: np.ndarray) -> bool:
    """Whether the order of many numbers nearly parts the largest class from the others."""
    auc = roc_auc_score(labels == np.bincount(labels).argmax(), column.rank().fillna(0))
    return bool(column.nunique() >= MANY_GROUPS and max(auc, 1 - auc) >= MIN_AUC_OF_ID)


class _Regions:
    """Finds the regions of columns that tell a class. Each row of a class stands for `weights[class]` in the file."""

    def __init__(self, labels: np.ndarray, weights: np.ndarray, cells: int) -> None:
        self.labels, self.weights = labels, weights
        self.sizes = np.bincount(labels, minlength=len(weights))
        self.priors = self.sizes * weights / (self.sizes @ weights)
        self.min_evidence = np.log(1000 * max(cells, 1))  # log odds against chance, among all regions tried

    def best(self, names: list[str], column: pd.Series) -> tuple[Giveaway, np.ndarray] | None:
        """The region that holds most of a class, with a mask of its rows."""
        is_ordered = column.dtype.kind in "fM"
        codes, found = pd.factorize(column, sort=is_ordered)
        codes, values = codes + 1, found.to_numpy().astype(float).clip(-1e300, 1e300) if is_ordered else None
        counts = np.bincount(codes * len(self.sizes) + self.labels, minlength=(codes.max() + 1) * len(self.sizes))
        counts, best = counts.reshape(-1, len(self.sizes)), None
        for kind, label, chosen in self._candidates(counts, values):
            inside = chosen @ counts
            share = inside[label] / self.sizes[label]
            if kind == "range" and column.dtype.kind == "M" and share < WHOLE_SHARE:
                continue  # a burst of cases, which the split in time deals with
            if self._tells_class(kind, label, inside) and (not best or share > best[0].share):
                purity = inside[label] * self.weights[label] / (inside @ self.weights)
                best = Giveaway(names, kind, int(label), float(share), float(purity)), chosen[codes]
        return best

    def _tells_class(self, kind: str, label: int, inside: np.ndarray) -> bool:
        """Whether a region with these class counts holds much of a class, little else, and more than luck would."""
        hits = inside[label]
        if hits < MIN_ROWS:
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
        min_purity = MIN_PURITY_OF_RANGE if kind == "range" else MIN_PURITY
        is_whole = share >= WHOLE_SHARE and purity >= WHOLE_PURITY and share_of_others <= 1 - WHOLE_SHARE
        return bool(is_whole or (share >= MIN_SHARE and purity >= min_purity))

    def of_missing_together(self, missing: pd.DataFrame) -> tuple[Giveaway, np.ndarray] | None:
        """The same for the pattern of missing values in the columns where their share differs by class."""
        rates = missing.groupby(self.labels).mean()
        differences = (rates.max() - rates.min()).nlargest(MAX_MISSING_COLUMNS)
        names = differences.index[differences >= MIN_SHARE].tolist()
        if len(names) < 2:
            return None
        suspect = self.best(names, (missing[names] @ 2 ** np.arange(len(names))).astype("category"))
        return suspect and (Giveaway(names, "missing", suspect[0].label, suspect[0].share), suspect[1])

    def _candidates(self, counts: np.ndarray, ordered: np.ndarray | None) -> Iterator[tuple[str, int, np.ndarray]]:
        """Masks over the values, of which the first is the missing one. `counts` is values by classes.

        `ordered` has the other values of a column of numbers or dates.
        """
        rows, in_file, values = counts.sum(axis=1), counts * self.weights, np.arange(len(counts))
        unusual = (values != rows.argmax()) & (values > 0)
        rows_of_value = in_file[1:].sum(axis=1)
        is_like_customers = are_many_small_groups(
            len(rows_of_value), rows_of_value.sum() - rows_of_value.max(initial=0)
        )
        for label in np.flatnonzero(self.sizes).tolist():
            yield "missing", label, values == 0
            yield "missing", label, values > 0
            if self.priors[label] > LARGE_CLASS:
                continue
            yield "values", label, unusual  # such as a refund, which is zero for everyone who stayed
            own, others = in_file[:, label], in_file.sum(axis=1) - in_file[:, label]
            if ordered is not None and (rows > 0).sum() > len(self.sizes) + 1:
                yield "range", label, np.r_[False, _sharp_range(ordered, counts[1:], (own - 10 * others)[1:], label)]
            elif not is_like_customers:  # whose rows share a label, and are kept together by the split
                frequent = counts[:, label] >= max(5, 0.01 * self.sizes[label])
                yield "values", label, frequent & (own >= 20 * others)
                yield "values", label, frequent & (own >= others)


def _of_days_between(sample: pd.DataFrame, regions: _Regions) -> list[tuple[Giveaway, np.ndarray]]:
    """Suspects among the days from one date to another, which models get as a feature. The later date is blamed."""
    dates = [str(name) for name, dtype in sample.dtypes.items() if dtype.kind == "M"][:MAX_DATES]
    suspects = {}
    for earlier, later in combinations(dates, 2):
        days = (sample[later] - sample[earlier]) / pd.Timedelta(days=1)
        if (days < 0).sum() > (days > 0).sum():
            earlier, later, days = later, earlier, -days
        if suspect := regions.best([later], days):
            suspects[later] = replace(suspect[0], since=earlier), suspect[1]
    return list(suspects.values())


def _sharp_range(values: np.ndarray, counts: np.ndarray, gains: np.ndarray, label: int) -> np.ndarray:
    """A mask of the sorted `values` in the range with the greatest gain, or of none if the class fades out round it.

    An honest measurement errs near the edges of the range. A giveaway errs anywhere, or never.
    """
    cumulative = np.concatenate([[0], gains.cumsum()])
    end = int((cumulative - np.minimum.accumulate(cumulative)).argmax())
    start = int(cumulative[: end + 1].argmin())
    inside, nothing = np.zeros(len(values), bool), np.zeros(len(values), bool)
    inside[start:end] = True
    if inside.all() or counts[inside, label].sum() < MIN_ROWS:
        return nothing
    rows, hits = counts.sum(axis=1), counts[:, label]
    errors = np.where(inside, rows - hits, hits)
    if errors.any():
        from_edge = np.concatenate([1 - _mid_ranks(rows[:start]), _mid_ranks(rows[start:end]), _mid_ranks(rows[end:])])
        if end < len(values):
            from_edge[inside] = 1 - (np.abs(2 * from_edge[inside] - 1) if start else from_edge[inside])
        are_spread = np.average(from_edge, weights=errors) >= MIN_DISTANCE_OF_ERRORS
        rate_outside = hits[~inside].sum() / rows[~inside].sum()
        for outwards in (np.arange(start)[::-1], np.arange(end, len(values))):
            edge = outwards[: np.searchsorted(rows[outwards].cumsum(), EDGE_ROWS) + 1]
            if hits[edge].sum() > (rate_outside + 0.2) * rows[edge].sum():
                return nothing
        return inside if are_spread else nothing
    # Few rows of a strong measurement can be separable by luck, but not by a margin as wide as the class.
    margin = np.minimum(np.abs(values[~inside] - values[start]), np.abs(values[~inside] - values[end - 1])).min()
    is_clear = rows[inside].sum() * rows[~inside].sum() >= MIN_PAIRS or margin >= np.ptp(values[inside])
    return inside if is_clear else nothing


def _mid_ranks(rows: np.ndarray) -> np.ndarray:
    """Where the rows of each of some sorted values lie among them all, from 0 to 1."""
    return (rows.cumsum() - rows / 2) / max(rows.sum(), 1)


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

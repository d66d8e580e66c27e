"""What the training columns looked like, and how new rows differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.weights import sample_by_weight
from skewlab.data.rows import Rows
from skewlab.evaluation.bands import plain_number
from skewlab.pipeline.shifts import Shares, Shift, largest_change, number_shift, share_shift

BINS = 20
SAMPLE = 10_000
FEWEST_ROWS = 5  # fewer cannot show a shift, so scoring a single row spends no time on the tests
FAR_OUTSIDE = 0.05  # the share of values far outside training's range that suggests another unit
TAIL, TAILS = 0.05, 10  # a lone value is named if it lies ten lengths of the outer 5% beyond the range
MOST_NAMED = 5


class DriftWarning(UserWarning):
    """New rows are unlike those of training."""


@dataclass
class Profile:
    """A histogram of each training column.

    Attributes
    ----------
    edges
        The quantiles of numbers or the codes of categories, between two bounds that lie far outside their range.
    counts
        The rows below the first edge, from each edge up to the next, and lastly those with a missing value.
    emptiest
        The share of missing values past which a row is unlike any in training.
    means
        Each column's mean. Models of format 1 have none, and their categories share ten bins.
    design_effects
        How many rows tell as much about each column as one independent row does; over 1 with groups or weights.
    """

    edges: list[np.ndarray]
    counts: list[np.ndarray]
    emptiest: float
    means: np.ndarray | None = None
    design_effects: np.ndarray | None = None

    @classmethod
    def fit(cls, rows: Rows, groups: np.ndarray | None = None, weights: np.ndarray | None = None) -> "Profile":
        """Learn the bins of the training rows, whose weights have a mean of 1. The quantiles come from a sample."""
        values, missing = rows.values, np.isnan(rows.values)
        sample = values[sample_by_weight(len(values), weights, SAMPLE)].T.copy()
        sample.sort()
        weighted = (lambda cells: cells) if weights is None else partial(np.multiply, weights[:, None])
        lows, highs, absent = np.fmin.reduce(values), np.fmax.reduce(values), weighted(missing).sum(0)
        edges, counts = [], []
        for position, ordered in enumerate(sample):
            if levels := rows.levels[position]:
                edges.append(np.arange(-1.0, levels + 1))
                counts.append(np.ceil(_binned(values[:, position], edges[-1], weights)).astype(int))
                continue
            known = ordered[: ordered.searchsorted(np.nan)]
            edges.append(_edges(known, lows[position], highs[position]))
            bounds = np.concatenate([[0], known.searchsorted(edges[-1]), [len(known)]])
            scale = (len(values) - absent[position]) / max(len(known), 1)
            counts.append(np.append(np.diff(bounds) * scale, np.ceil(absent[position])).round().astype(int))
        means = weighted(values).sum(0, where=~missing) / np.maximum(len(values) - absent, 1)
        effects = np.ones(len(sample))
        if groups is not None:
            codes = pd.factorize(groups)[0]
            effects = np.maximum(_design_effects(values > means, codes), _design_effects(missing, codes))
        effects *= 1 if weights is None else np.mean(weights**2)
        return cls(edges, counts, max(0.5, float(missing.mean(1).max())), means, effects)

    def plausible(self, position: int) -> tuple[float, float]:
        """The bounds past which one value of a numeric column is surely wrong. A long tail moves them out."""
        edges, counts = self.edges[position], self.counts[position][:-1]
        low, high = edges[np.searchsorted(counts.cumsum(), np.array([TAIL, 1 - TAIL]) * counts.sum()) - [0, 1]]
        tails, body = np.array([low - edges[1], edges[-2] - high]), high - low
        beyond = tails * np.maximum(TAILS, tails / body if body > 0 else 0)
        return min(edges[0], edges[1] - beyond[0]), max(edges[-1], edges[-2] + beyond[1])

    def made_up(self, levels: np.ndarray, count: int) -> Rows:
        """Rows that belong to nobody: each column holds evenly spaced quantiles of its own, in a random order."""
        rng, columns = np.random.default_rng(0), []
        for edges, counts in zip(self.edges, self.counts, strict=True):
            bins = np.searchsorted(counts.cumsum(), (np.arange(count) + 0.5) / count * counts.sum())
            columns.append(rng.permutation(np.r_[np.nan, edges, np.nan][bins]))
        return Rows(np.column_stack(columns), levels)


class DriftWatch:
    """Sets the rows that a model scores beside its training rows, a chunk at a time.

    Attributes
    ----------
    rows
        How many it has seen.
    unseen
        By a column's position, how often each category came that training did not have.
    implausible
        By a column's position, how many numbers were far outside training's range.
    """

    def __init__(self, profile: Profile, coder: OrdinalCoder, flagged_share: np.ndarray | None) -> None:
        self.profile, self.coder, self.expected = profile, coder, flagged_share
        self.counts = [np.zeros_like(counts) for counts in profile.counts]
        self._effects = np.ones(len(coder.names)) if profile.design_effects is None else profile.design_effects
        self.sums, self.rows = np.zeros(len(coder.names)), 0
        self.nearly_empty: list[int] = []
        self.implausible, self._first_implausible = Counter[int](), defaultdict[int, list[tuple[int, float]]](list)
        self.unseen, self.decided = defaultdict[int, Counter[str]](Counter), Counter[int]()

    def see(self, features: pd.DataFrame, rows: Rows, decided: np.ndarray) -> None:
        """Count a chunk: its typed features, their codes, and the classes that the model's threshold gives."""
        for position, (column, edges) in enumerate(zip(rows.values.T, self.profile.edges, strict=True)):
            self.counts[position] += (binned := _binned(column, edges))
            if (binned[0] or binned[-2]) and len(edges) and position not in (*self.coder.dates, *self.coder.texts):
                low, high = self.profile.plausible(position)
                far, first = np.flatnonzero((column < low) | (column > high)), self._first_implausible[position]
                self.implausible[position] += len(far)
                first += [(features.index[row], column[row]) for row in far[: MOST_NAMED - len(first)]]
        uncoded = np.isnan(rows.values)
        if uncoded.any():
            missing = features.isna().to_numpy()
            is_unseen = uncoded & ~missing & (rows.levels > 0)
            for position in np.flatnonzero(is_unseen.any(0)).tolist():
                self.unseen[position].update(map(str, features.iloc[:, position][is_unseen[:, position]]))
                self.counts[position][-1] -= is_unseen[:, position].sum()
            self.nearly_empty += features.index[missing.mean(1) > self.profile.emptiest].tolist()
        self.sums += rows.values.sum(0, where=~uncoded)
        self.rows += len(rows)
        self.decided.update(dict(enumerate(np.bincount(decided))))

    def shifts(self) -> list[Shift]:
        """The columns that have clearly changed, the largest change first. Dates are expected to move on."""
        found: list[Shift] = []
        comparisons = sum(map(len, self.counts))
        for position in range(len(self.counts)):
            if position in self.coder.categories:
                found += self._category_shift(position, comparisons)
            elif position not in (*self.coder.dates, *self.coder.texts):
                found += self._number_shift(position, comparisons)
            found += self._uncoded_shifts(position, comparisons)
        return sorted(found, key=lambda shift: -abs(shift.now - shift.before))

    def notes(self, beyond_chance: bool = False) -> list[str]:
        """The cells of a kind that training lacked; or only where they are more than a random fold would have."""
        said = []
        for position, (new, old) in enumerate(zip(self.counts, self.profile.counts, strict=True)):
            kinds = []  # the cells, how many training would lead one to expect, and the words
            if position in self.unseen:
                what = f"a category that training did not have ({self._unseen_names(position)})"
                kinds.append((self.unseen[position].total(), self._singletons(position) + 1, what))
            if new[-1] and not old[-1]:
                kinds.append((new[-1], 1, "a missing value where training had none"))
            for cells, in_training, what in kinds:
                expected = in_training * self.rows / old.sum()
                if not beyond_chance or cells > expected + 4 * np.sqrt(expected * self._effects[position]):
                    rows = f"{cells:,} of the rows {'has' if cells == 1 else 'have'}"
                    said.append(f'"{self.coder.names[position]}": {rows} {what}. They were scored all the same.')
        return said

    def warnings(self, classes: np.ndarray, positive: int | None) -> list[str]:
        """Nearly empty rows, the `shifts`, implausible values, and classes that are flagged far more or less."""
        found = []
        if self.nearly_empty:
            first = ", ".join(f"{row + 1:,}" for row in self.nearly_empty[:MOST_NAMED])
            first += ", ..." if len(self.nearly_empty) > MOST_NAMED else ""
            found.append(f"Most values are missing in data row {first}. A row of totals or units is scored as a case.")
        found += [shift.sentence for shift in self.shifts()]
        for position, count in self.implausible.items():
            if 0 < count <= max(MOST_NAMED, FAR_OUTSIDE * self.rows):  # more are a shift
                cells = self._first_implausible[position]
                named = ", ".join(f"{plain_number(value)} in data row {row + 1:,}" for row, value in cells)
                more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
                found.append(f'Column "{self.coder.names[position]}" has {named}{more}. {self._far_outside(position)}')
        if self.expected is None:
            return found
        # Training's share is itself measured on a part of its rows, a fifth or more.
        noise = (1 / self.rows + 5 / self.profile.counts[0].sum()) * self._effects.max()
        for label in range(len(classes)) if positive is None else [positive]:
            share, expected = self.decided[label] / self.rows, self.expected[label]
            middle = (share + expected) / 2
            allowed = max(0.5 * min(middle, 1 - middle), 0.01) + 3 * np.sqrt(middle * (1 - middle) * noise)
            if abs(share - expected) > allowed:
                found.append(
                    f'The model sees {"more" if share > expected else "less"} risk of "{classes[label]}" than in '
                    f"training: {share:.1%} of the rows pass a threshold that {expected:.1%} passed there."
                )
        return found

    def _number_shift(self, position: int, comparisons: int) -> Iterator[Shift]:
        name, edges = self.coder.names[position], self.profile.edges[position]
        old, new = self.profile.counts[position][:-1], self.counts[position][:-1]
        is_far_outside = new[0] + new[-1] > FAR_OUTSIDE * self.rows
        if not len(edges) or (self.rows < FEWEST_ROWS and not is_far_outside):
            return
        sampled = min(1, SAMPLE / self.profile.counts[position].sum())
        before = Shares(sampled * (old.sum() - old.cumsum()[:-1]), sampled * old.sum())
        now = Shares(new.sum() - new.cumsum()[:-1], new.sum())
        edge = largest_change(before, now, comparisons, self._effects[position])
        if edge is None and is_far_outside:
            edge = 0 if new[0] > new[-1] else -1
        if edge is None:
            return
        old_mean = np.nan if self.profile.means is None else self.profile.means[position]
        means = old_mean, self.sums[position] / new.sum()
        shift = number_shift(name, edges[edge], before.values[edge], now.values[edge], means)
        if is_far_outside:
            shift = replace(shift, sentence=f"{shift.sentence} {self._far_outside(position)}")
        yield shift

    def _far_outside(self, position: int) -> str:
        low, high = map(plain_number, self.profile.edges[position][[1, -2]])
        return f"It is far from what training saw ({low} to {high}): check its units and meaning."

    def _category_shift(self, position: int, comparisons: int) -> Iterator[Shift]:
        if self.rows < FEWEST_ROWS:
            return
        old, new = self.profile.counts[position][:-1], self.counts[position][:-1]
        before, now = Shares(old, old.sum()), Shares(new, new.sum())
        changed = largest_change(before, now, comparisons, self._effects[position])
        if changed is not None:
            first, end = self.profile.edges[position][changed - 1 : changed + 1].astype(int)
            what = _quoted(self.coder.categories[position][first:end], " or ")
            yield share_shift(self.coder.names[position], what, before.values[changed], now.values[changed])

    def _uncoded_shifts(self, position: int, comparisons: int) -> Iterator[Shift]:
        """Of the missing values, and of the categories that training did not have."""
        if self.rows < FEWEST_ROWS:
            return
        name, old = self.coder.names[position], self.profile.counts[position]
        kinds = [("missing", old[-1], old[-1], self.counts[position][-1])]
        if position in self.unseen:
            unseen = self.unseen[position].total()
            if unseen / self.rows > self._singletons(position) / old.sum():
                kinds.append((f"new ({self._unseen_names(position)})", 0, self._singletons(position), unseen))
        for what, in_training, expected, cells in kinds:
            before, now = Shares(np.array([expected]), old.sum()), Shares(np.array([cells]), self.rows)
            if (expected or cells) and largest_change(before, now, comparisons, self._effects[position]) is not None:
                yield share_shift(name, what, in_training / old.sum(), cells / self.rows)

    def _singletons(self, position: int) -> int:
        """The rows whose category no other row or group has. As many new ones will have an unseen one (Good, 1953)."""
        levels, counts = len(self.coder.categories[position]), self.profile.counts[position][:-1]
        share_bins = len(self.profile.edges[position]) - 2 < levels
        return levels if share_bins else int(counts[counts < 1.5 * self._effects[position]].sum())

    def _unseen_names(self, position: int) -> str:
        return _quoted([name for name, _ in self.unseen[position].most_common()], ", ")


def _quoted(names: list[str], separator: str) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return separator.join(f'"{name}"' for name in names[:MOST_NAMED]) + more


def _design_effects(indicators: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each column of booleans, the variance of its mean over that of independent rows (Kish, 1965); at least 1."""
    sizes, effects = np.bincount(groups), np.ones(indicators.shape[1])
    for position, share in enumerate(indicators.mean(0)):
        if 0 < share < 1:
            excess = np.bincount(groups, indicators[:, position]) - share * sizes
            effects[position] = max(1, excess @ excess / (len(groups) * share * (1 - share)))
    return effects


def _edges(ordered: np.ndarray, low: float, high: float) -> np.ndarray:
    if not len(ordered):
        return np.zeros(0)
    quantiles = {low, high, *ordered[np.arange(1, BINS) * (len(ordered) - 1) // BINS].tolist()}
    if len(quantiles) < BINS // 2:  # most fall on one value, and only those of the distinct values part the rest
        distinct = np.unique(ordered)
        quantiles |= {*distinct[np.arange(BINS) * len(distinct) // BINS].tolist(), *distinct[1:2].tolist()}
    margin = high - low or 1
    return np.array([low - margin, *sorted(quantiles), high + margin])


def _binned(column: np.ndarray, edges: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    bins = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column, side="right"))
    return np.bincount(bins, weights, minlength=len(edges) + 2)

"""Set new rows beside the training rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skewlab.columns.coding import OrdinalCoder
from skewlab.data.rows import Rows
from skewlab.data.words import plain_number
from skewlab.pipeline.drift.profile import SAMPLE, Profile, bin_counts
from skewlab.pipeline.drift.shifts import Shares, Shift, largest_change, number_shift, share_shift

FEWEST_ROWS = 5  # fewer cannot show a shift, so scoring a single row spends no time on the tests
FAR_OUTSIDE = 0.05  # the share of values far outside training's range that suggests another unit
MOST_NAMED = 5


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
        self._effects, self._singletons = profile.design_effects, profile.singletons
        self.sums, self.rows = np.zeros(len(coder.names)), 0
        self.nearly_empty: list[int] = []
        self.implausible, self._first_implausible = Counter[int](), defaultdict[int, list[tuple[int, float]]](list)
        self.unseen, self.decided = defaultdict[int, Counter[str]](Counter), Counter[int]()

    def see(self, features: pd.DataFrame, rows: Rows, decided: np.ndarray) -> None:
        """Count a chunk: its typed features, their codes, and the classes that the model's threshold gives."""
        for position, (column, edges) in enumerate(zip(rows.values.T, self.profile.edges, strict=True)):
            self.counts[position] += (binned := bin_counts(column, edges))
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
                kinds.append((self.unseen[position].total(), self._singletons[position] + 1, what))
            if new[-1] and not old[-1]:
                kinds.append((new[-1], 1, "a missing value where training had none"))
            for cells, in_training, what in kinds:
                expected = in_training * self.rows / old.sum()
                if not beyond_chance or cells > expected + 4 * np.sqrt(expected * self._effects[position]):
                    rows = f"{cells:,} of the rows {'has' if cells == 1 else 'have'}"
                    said.append(f'"{self.coder.names[position]}": {rows} {what}. They were scored all the same.')
        return said

    def warnings(self, classes: Sequence[str], positive: int | None) -> list[str]:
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
        means = self.profile.means[position], self.sums[position] / new.sum()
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
            if unseen / self.rows > self._singletons[position] / old.sum():
                kinds.append((f"new ({self._unseen_names(position)})", 0, self._singletons[position], unseen))
        for what, in_training, expected, cells in kinds:
            before, now = Shares(np.array([expected]), old.sum()), Shares(np.array([cells]), self.rows)
            if (expected or cells) and largest_change(before, now, comparisons, self._effects[position]) is not None:
                yield share_shift(name, what, in_training / old.sum(), cells / self.rows)

    def _unseen_names(self, position: int) -> str:
        return _quoted([name for name, _ in self.unseen[position].most_common()], ", ")


def _quoted(names: list[str], separator: str) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return separator.join(f'"{name}"' for name in names[:MOST_NAMED]) + more

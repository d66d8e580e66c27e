"""What the training columns looked like, and how new rows differ."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewlab.columns.coding import Coder
from skewlab.data.rows import Rows

BINS = 10
FAR = 0.25  # the share of rows that would have to move to another bin, beyond what chance explains
SAMPLE = 10_000


class DriftWarning(UserWarning):
    """New rows are unlike those of training."""


@dataclass
class Profile:
    """For each feature, the edges of its bins and the training rows in each.

    The first bin and the last but one hold values far outside the training range, and the last holds missing values.
    `emptiest` is the share of missing values past which a row is unlike any in training. `singletons`
    counts each feature's categories that only one row has, which foretells how many new rows will have an unseen one.
    """

    edges: list[np.ndarray]
    counts: list[np.ndarray]
    emptiest: float
    singletons: np.ndarray | None = None

    @classmethod
    def fit(cls, rows: Rows) -> "Profile":
        """Learn the bins of the training rows. Every fit does, so the quantiles come from a sample."""
        values, missing = rows.values, np.isnan(rows.values)
        sample = values[np.random.default_rng(0).permutation(len(values))[:SAMPLE]].T.copy()
        sample.sort()
        lows, highs, absent = np.fmin.reduce(values), np.fmax.reduce(values), missing.sum(0)
        edges, counts, singletons = [], [], np.zeros(len(sample), int)
        for position, ordered in enumerate(sample):
            known = ordered[: ordered.searchsorted(np.nan)]
            edges.append(_edges(known, lows[position], highs[position]))
            bounds = np.concatenate([[0], known.searchsorted(edges[-1]), [len(known)]])
            scale = (len(values) - absent[position]) / max(len(known), 1)
            counts.append(np.append(np.diff(bounds) * scale, absent[position]).round().astype(int))
            if rows.levels[position]:
                codes = values[~missing[:, position], position].astype(int)
                singletons[position] = (np.bincount(codes) == 1).sum()
        return cls(edges, counts, max(0.5, float(missing.mean(1).max())), singletons)

    def made_up(self, levels: np.ndarray, count: int) -> Rows:
        """Rows that belong to nobody: each value is one of its feature's quantiles, drawn by itself."""
        rng = np.random.default_rng(0)
        columns = [rng.choice(edges[1:-1] if len(edges) else [np.nan], count) for edges in self.edges]
        return Rows(np.column_stack(columns), levels)


class DriftWatch:
    """Counts what is new in the rows that a model scores, a chunk at a time."""

    def __init__(self, profile: Profile, coder: Coder, flagged_share: np.ndarray | None) -> None:
        self.profile, self.coder, self.expected = profile, coder, flagged_share
        self.counts = [np.zeros_like(counts) for counts in profile.counts]
        self.nearly_empty: list[int] = []
        self.unseen, self.decided = np.zeros(len(coder.names), int), Counter[int]()

    def see(self, features: pd.DataFrame, rows: Rows, decided: np.ndarray) -> None:
        """Count a chunk: its typed features, their codes, and the classes that the model's own rule gives."""
        for counts, column, edges in zip(self.counts, rows.values.T, self.profile.edges, strict=True):
            counts += _binned(column, edges)
        if (uncoded := np.isnan(rows.values)).any():
            missing = features.isna().to_numpy()
            self.unseen += (uncoded & ~missing).sum(0) * (rows.levels > 0)
            self.nearly_empty += features.index[missing.mean(1) > self.profile.emptiest].tolist()
        self.decided.update(dict(enumerate(np.bincount(decided))))

    def notes(self, beyond_chance: bool = False) -> list[str]:
        """How many cells were of a kind that training lacked; or only where more were than a random fold would have."""
        missing = [new[-1] if not old[-1] else 0 for new, old in zip(self.counts, self.profile.counts, strict=True)]
        unseen, newly_missing = self.unseen, missing - self.unseen
        if beyond_chance:
            ratio = self.decided.total() / self.profile.counts[0].sum()
            singletons = 0 if self.profile.singletons is None else self.profile.singletons
            unseen, newly_missing = _beyond(unseen, (singletons + 1) * ratio), _beyond(newly_missing, ratio)
        kinds = {
            "a category that training did not have": unseen,
            "a missing value where training had none": newly_missing,
        }
        return [
            f'"{name}": {count:,} of the rows {"has" if count == 1 else "have"} {what}. They were scored all the same.'
            for what, counts in kinds.items()
            for name, count in zip(self.coder.names, counts, strict=True)
            if count > 0
        ]

    def warnings(self, classes: np.ndarray, positive: int | None) -> list[str]:
        """The columns, and the shares of the decisions, that are far from what training saw."""
        rows, found = self.decided.total(), []
        if self.nearly_empty:
            first = ", ".join(f"{row + 1:,}" for row in self.nearly_empty[:5])
            first += ", ..." if len(self.nearly_empty) > 5 else ""
            found.append(f"Most values are missing in data row {first}. A row of totals or units is scored as a case.")
        for position, (new, old) in enumerate(zip(self.counts, self.profile.counts, strict=True)):
            moved = np.abs(new / rows - old / old.sum()).sum() / 2
            chance = np.sqrt((old > 0).sum() * (1 / rows + 1 / old.sum())) / 2
            outside = 0 if position in self.coder.categories else (new[0] + new[-2]) / rows
            if position not in (*self.coder.dates, *self.coder.texts) and (moved > FAR + chance or outside > 0.05):
                found.append(
                    f'Column "{self.coder.names[position]}" is far from what training saw. Check its units and meaning.'
                )
        if self.expected is None:
            return found
        # Training's share is itself measured on a part of its rows, a fifth or more.
        noise = 1 / rows + 5 / self.profile.counts[0].sum()
        for label in range(len(classes)) if positive is None else [positive]:
            share, expected = self.decided[label] / rows, self.expected[label]
            middle = (share + expected) / 2
            if abs(share - expected) > max(0.5 * min(middle, 1 - middle), 0.01) + 3 * np.sqrt(
                middle * (1 - middle) * noise
            ):
                found.append(
                    f'{share:.1%} of the rows are flagged as "{classes[label]}", against {expected:.1%} in training.'
                )
        return found


def _beyond(counts: np.ndarray, expected: np.ndarray | float) -> np.ndarray:
    """The counts that are four standard deviations above what is expected, and 0 for the others."""
    return np.where(counts > expected + 4 * np.sqrt(expected), counts, 0)


def _edges(ordered: np.ndarray, low: float, high: float) -> np.ndarray:
    if not len(ordered):
        return np.zeros(0)
    quantiles, margin = ordered[np.arange(BINS + 1) * (len(ordered) - 1) // BINS], high - low or 1
    return np.array([low - margin, *sorted(set(quantiles.tolist())), high + margin])


def _binned(column: np.ndarray, edges: np.ndarray) -> np.ndarray:
    bins = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column, side="right"))
    return np.bincount(bins, minlength=len(edges) + 2)

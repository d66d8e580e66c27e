"""What the training columns looked like, and how new rows differ."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewlab.columns.coding import Coder
from skewlab.data.rows import Rows

BINS = 10
FAR = 0.25  # the share of rows that would have to move to another bin, beyond what chance explains


@dataclass
class Profile:
    """For each feature, the edges of its bins and the training rows in each.

    The first bin and the last but one hold values far outside the training range, and the last holds gaps.
    `emptiest` is the share of gaps past which a row is unlike any in training.
    """

    edges: list[np.ndarray]
    counts: list[np.ndarray]
    emptiest: float

    @classmethod
    def fit(cls, rows: Rows) -> "Profile":
        """Learn the bins of the training rows."""
        edges = [_edges(column[~np.isnan(column)]) for column in rows.values.T]
        counts = [_binned(column, own) for column, own in zip(rows.values.T, edges, strict=True)]
        return cls(edges, counts, max(0.5, float(np.isnan(rows.values).mean(1).max())))

    def made_up(self, levels: np.ndarray, count: int) -> Rows:
        """Rows that belong to nobody: each value is one of its feature's quantiles, drawn by itself."""
        rng = np.random.default_rng(0)
        columns = [rng.choice(edges[1:-1] if len(edges) else [np.nan], count) for edges in self.edges]
        return Rows(np.column_stack(columns), levels)


class DriftWatch:
    """Counts what is new in the rows that a model scores, a chunk at a time."""

    def __init__(self, profile: Profile, coder: Coder, flagged_share: np.ndarray) -> None:
        self.profile, self.coder, self.expected = profile, coder, flagged_share
        self.counts = [np.zeros_like(counts) for counts in profile.counts]
        self.nearly_empty: list[int] = []
        self.unseen, self.decided = np.zeros(len(coder.names), int), np.zeros(len(flagged_share), int)

    def see(self, features: pd.DataFrame, rows: Rows, decided: np.ndarray) -> None:
        """Count a chunk: its typed features, their codes, and the classes that the model's own rule gives."""
        for counts, column, edges in zip(self.counts, rows.values.T, self.profile.edges, strict=True):
            counts += _binned(column, edges)
        for place in self.coder.categories:
            self.unseen[place] += (np.isnan(rows.values[:, place]) & features.iloc[:, place].notna()).sum()
        self.nearly_empty += features.index[features.isna().to_numpy().mean(1) > self.profile.emptiest].tolist()
        self.decided += np.bincount(decided, minlength=len(self.decided))

    def notes(self) -> list[str]:
        """How many cells were of a kind that training lacked."""
        gaps = [new[-1] * (old[-1] == 0) for new, old in zip(self.counts, self.profile.counts, strict=True)]
        kinds = {
            "a category that training did not have": self.unseen,
            "a gap where training had none": gaps - self.unseen,
        }
        return [
            f'"{name}": {count:,} of the rows {"has" if count == 1 else "have"} {what}. They were scored all the same.'
            for what, counts in kinds.items()
            for name, count in zip(self.coder.names, counts, strict=True)
            if count > 0
        ]

    def warnings(self, classes: np.ndarray, positive: int | None) -> list[str]:
        """The columns, and the shares of the decisions, that are far from what training saw."""
        rows, found = self.decided.sum(), []
        if self.nearly_empty:
            first = ", ".join(f"{row + 1:,}" for row in self.nearly_empty[:5]) + ", ..." * (len(self.nearly_empty) > 5)
            found.append(f"Most values are missing in data row {first}. A row of totals or units is scored as a case.")
        for place, (new, old) in enumerate(zip(self.counts, self.profile.counts, strict=True)):
            moved = np.abs(new / rows - old / old.sum()).sum() / 2
            chance = np.sqrt((old > 0).sum() * (1 / rows + 1 / old.sum())) / 2
            outside = (new[0] + new[-2]) / rows * (place not in self.coder.categories)
            if place not in (*self.coder.dates, *self.coder.texts) and (moved > FAR + chance or outside > 0.05):
                found.append(
                    f'Column "{self.coder.names[place]}" is far from what training saw. Check its units and meaning.'
                )
        for label in range(len(classes)) if positive is None else [positive]:
            share, expected = self.decided[label] / rows, self.expected[label]
            gap, middle = abs(share - expected), (share + expected) / 2
            if gap > max(0.5 * min(middle, 1 - middle), 0.01) + 3 * np.sqrt(middle * (1 - middle) / rows):
                found.append(
                    f'{share:.1%} of the rows are flagged as "{classes[label]}", against {expected:.1%} in training.'
                )
        return found


def _edges(known: np.ndarray) -> np.ndarray:
    if not len(known):
        return np.zeros(0)
    quantiles = np.unique(
        np.quantile(known[:: len(known) // 100_000 + 1], np.linspace(0, 1, BINS + 1), method="nearest")
    )
    margin = np.ptp(known) or 1
    return np.r_[known.min() - margin, quantiles, known.max() + margin]


def _binned(column: np.ndarray, edges: np.ndarray) -> np.ndarray:
    bins = np.where(np.isnan(column), len(edges) + 1, np.searchsorted(edges, column, side="right"))
    return np.bincount(bins, minlength=len(edges) + 2)

"""What a feature puts in its cell of an image: one scaled value, or a place in a code that a network embeds."""

from dataclasses import dataclass

import numpy as np

from skewlab.data.rows import Rows
from skewlab.data.vectors import FARTHEST, category_slots, medians, slot_of

GAP = -1.0
UNKNOWN = -2.0
FEWEST_BINS, MOST_BINS, ROWS_A_BIN = 12, 128, 300
SAMPLE = 50_000  # rows that are enough for quantiles and means


def _slots(rows: Rows) -> dict[int, np.ndarray]:
    return {int(at): category_slots(rows.values[:, at], rows.levels[at]) for at in np.flatnonzero(rows.levels)}


@dataclass
class ScaledCells:
    """One value a feature, as the papers have it. A category counts as its number, and a gap as the median.

    Attributes
    ----------
    log
        False: (x - shift) / scale. True: log(1 + max(x + shift, 0)) / scale, at most 1, with one scale for all.
    """

    log: bool
    fill: np.ndarray
    shift: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, log: bool) -> "ScaledCells":
        """Learn the statistics of real training rows."""
        fill = medians(rows.values)
        values = np.where(np.isnan(rows.values), fill, rows.values)
        if log:
            shift = np.abs(values.min(0))
            scale = np.full(len(shift), np.log1p(values.max(0) + shift).max())
        else:
            shift, scale = values.mean(0), np.where(np.ptp(values, axis=0) > 0, values.std(0), 0)
        return cls(log, fill, shift, np.where(scale > 0, scale, 1))

    def encode(self, rows: Rows) -> np.ndarray:
        """Rows by features."""
        values = np.where(np.isnan(rows.values), self.fill, rows.values)
        if self.log:
            return (np.log1p((values + self.shift).clip(0)) / self.scale).clip(max=1).astype(np.float32)
        return ((values - self.shift) / self.scale).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def shades(self, codes: np.ndarray) -> np.ndarray:
        """One value a cell."""
        return codes


@dataclass
class BinnedCells:
    """A feature's place among its quantile bins or its categories, which a network expands and embeds.

    A number at place 2.5 has filled two bins and half of the third (Gorishniy, Rubachev and Babenko, NeurIPS 2022).
    A gap stands at `GAP`, and a category that training lacked at `UNKNOWN`.

    Attributes
    ----------
    edges, slots
        For the place of each number its bins' edges, and of each category its `category_slots`.
    fill
        What stands in for a gap in a number that had none in training; NaN for one that had.
    """

    edges: dict[int, np.ndarray]
    slots: dict[int, np.ndarray]
    fill: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, bins: int | None) -> "BinnedCells":
        """Learn the bins of real training rows."""
        bins = bins or int(np.clip(len(rows) // ROWS_A_BIN, FEWEST_BINS, MOST_BINS))
        sample = rows.values[:: max(1, len(rows) // SAMPLE)]
        edges = {int(place): _edges(sample[:, place], bins) for place in np.flatnonzero(rows.levels == 0)}
        return cls(edges, _slots(rows), np.where(np.isnan(rows.values).any(0), np.nan, medians(rows.values)))

    @property
    def lengths(self) -> np.ndarray:
        """How many bins or categories each feature has."""
        lengths = {place: len(edges) - 1 for place, edges in self.edges.items()}
        lengths |= {place: slots.max() + 1 for place, slots in self.slots.items()}
        return np.array([lengths[place] for place in range(len(lengths))])

    def encode(self, rows: Rows) -> np.ndarray:
        """Rows by features."""
        codes = np.empty(rows.values.shape, np.float32)
        for place, edges in self.edges.items():
            values = np.where(np.isnan(rows.values[:, place]), self.fill[place], rows.values[:, place])
            codes[:, place] = np.where(np.isnan(values), GAP, np.interp(values, edges, np.arange(len(edges))))
        for place, slots in self.slots.items():
            slot = slot_of(rows.values[:, place], slots)
            codes[:, place] = np.where(slot < 0, UNKNOWN, slot)
        return codes

    def shades(self, codes: np.ndarray) -> np.ndarray:
        """One value a cell, above 0 and at most 1; 0 for a gap."""
        return ((codes + 1).clip(0) / (self.lengths + 1)).astype(np.float32)


def _edges(values: np.ndarray, bins: int) -> np.ndarray:
    """Quantiles, with the commonest value set apart so that a column of mostly zeros keeps its detail."""
    known = values[~np.isnan(values)]
    distinct, counts = np.unique(known, return_counts=True)
    if len(distinct) <= bins + 1:
        return distinct if len(distinct) else np.zeros(1)
    if counts.max() * bins < len(known):
        return np.unique(np.quantile(known, np.linspace(0, 1, bins + 1)))
    commonest = distinct[counts.argmax()]
    return np.unique([commonest, *np.quantile(known[known != commonest], np.linspace(0, 1, bins))])

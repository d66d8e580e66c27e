"""What a feature puts in its cell of an image: one scaled value, or a place in a code that a network embeds."""

from dataclasses import dataclass

import numpy as np

from skewlab.columns.vectors import FARTHEST, MOST_LEVELS, category_slots, medians, slot_of
from skewlab.data.rows import Rows

GAP = -1.0
UNKNOWN = -2.0
REPEATS = 20  # rows with one value that earn it a code of its own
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
    repeated
        For the place of each number, the values between its edges that are common enough to count as categories too.
    fill
        What stands in for a gap in a number that had none in training; NaN for one that had.
    """

    edges: dict[int, np.ndarray]
    slots: dict[int, np.ndarray]
    repeated: dict[int, np.ndarray]
    fill: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, bins: int) -> "BinnedCells":
        """Learn the bins of real training rows."""
        sample = rows.values[:: max(1, len(rows) // SAMPLE)]
        edges = {int(place): _edges(sample[:, place], bins) for place in np.flatnonzero(rows.levels == 0)}
        repeated = {place: _repeated(sample[:, place], own) for place, own in edges.items()}
        return cls(edges, _slots(rows), repeated, np.where(np.isnan(rows.values).any(0), np.nan, medians(rows.values)))

    @property
    def lengths(self) -> np.ndarray:
        """How many bins or categories each feature has."""
        lengths = {place: len(edges) - 1 for place, edges in self.edges.items()}
        lengths |= {place: slots.max() + 1 for place, slots in self.slots.items()}
        return np.array([lengths[place] for place in range(len(lengths))])

    def parts(self) -> tuple[np.ndarray, np.ndarray]:
        """Features by parts of the long code: where each part lies, and whether it is a bin that starts there.

        Any other part is 1 at exactly its place and 0 elsewhere. Places are infinite where a feature needs fewer.
        """
        lengths, places = self.lengths, []
        for feature, length in enumerate(lengths):
            own = _place(self.repeated[feature], self.edges[feature]) if feature in self.edges else np.zeros(0)
            places.append(np.r_[GAP, np.arange(length), own])
        width = np.arange(max(map(len, places)))
        numeric = np.isin(np.arange(len(lengths)), list(self.edges))
        padded = [np.pad(own, (0, len(width) - len(own)), constant_values=np.inf) for own in places]
        return np.array(padded, np.float32), numeric[:, None] & (width > 0) & (width <= lengths[:, None])

    def encode(self, rows: Rows) -> np.ndarray:
        """Rows by features."""
        codes = np.empty(rows.values.shape, np.float32)
        for place, edges in self.edges.items():
            values = np.where(np.isnan(rows.values[:, place]), self.fill[place], rows.values[:, place])
            codes[:, place] = np.where(np.isnan(values), GAP, _place(values, edges))
        for place, slots in self.slots.items():
            slot = slot_of(rows.values[:, place], slots)
            codes[:, place] = np.where(slot < 0, UNKNOWN, slot)
        return codes

    def shades(self, codes: np.ndarray) -> np.ndarray:
        """One value a cell, above 0 and at most 1; 0 for a gap."""
        return ((codes + 1).clip(0) / (self.lengths + 1)).astype(np.float32)


def _place(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.interp(values, edges, np.arange(len(edges)))


def _repeated(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    common = np.sort(distinct[commonest[counts[commonest] >= REPEATS]])
    return common if len(distinct) > len(edges) else common[:0]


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

"""Between `Rows` and plain numbers: impute, scale and one-hot encode, and back."""

from dataclasses import dataclass

import numpy as np

from skewlab.data.rows import Rows

MOST_LEVELS = 64
FARTHEST = 1e6  # standard deviations; a wild value in new rows must not overflow a model


def medians(values: np.ndarray) -> np.ndarray:
    """Each column's median over its known values; 0 where it has none."""
    ordered = values[:: max(1, len(values) // 50_000)].T.copy()
    ordered.sort()
    known, columns = (~np.isnan(ordered)).sum(1), np.arange(values.shape[1])
    return np.nan_to_num((ordered[columns, (known - 1) // 2] + ordered[columns, known // 2]) / 2)


def category_slots(codes: np.ndarray, levels: int) -> np.ndarray:
    """A slot for each category code and, last, for a missing value; -1 for what the rows do not hold.

    The commonest categories have a slot of their own, and those past `MOST_LEVELS` share the last one.
    """
    counts = np.bincount(np.nan_to_num(codes, nan=levels).astype(int), minlength=levels + 1)
    held = np.flatnonzero(counts)
    common = np.sort(held[np.argsort(-counts[held], kind="stable")[:MOST_LEVELS]])
    slots = np.full(levels + 1, -1)
    slots[held] = len(common)
    slots[common] = np.arange(len(common))
    return slots


def slot_of(codes: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """Look up `category_slots`."""
    return slots[np.nan_to_num(codes, nan=-1).astype(int)]


@dataclass
class OneHotScaler:
    """Z-scores for numbers, a 0/1 column for each number with missing values, and one-hot codes for categories.

    Attributes
    ----------
    numbers
        The indices of the numeric features.
    fill, mean, scale
        For each of them, what stands in for a missing value, and the mean and standard deviation.
    gapped
        Which of them had missing values.
    slots
        For the index of each categorical feature, its `category_slots`.
    """

    numbers: np.ndarray
    fill: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    gapped: np.ndarray
    slots: dict[int, np.ndarray]

    @classmethod
    def fit(cls, rows: Rows) -> "OneHotScaler":
        """Learn the statistics of real training rows."""
        numbers = np.flatnonzero(rows.levels == 0)
        values = rows.values.take(numbers, axis=1) if rows.levels.any() else rows.values
        fill, mean = medians(values), values.mean(0)
        gapped = np.flatnonzero(np.isnan(mean))
        if len(gapped):
            values = np.where(np.isnan(values), fill, values)
            mean = values.mean(0)
        scale = np.where((values != values[0]).any(0), values.std(0, mean=mean[None]), 0)
        slots = {
            int(column): category_slots(rows.values[:, column], rows.levels[column])
            for column in np.flatnonzero(rows.levels)
        }
        return cls(numbers, fill, mean, np.where(scale > 0, scale, 1), gapped, slots)

    @property
    def width(self) -> int:
        """How many columns `encode` gives."""
        return len(self.numbers) + len(self.gapped) + sum(int(slots.max()) + 1 for slots in self.slots.values())

    def sources(self) -> list[list[int]]:
        """For each column that `encode` gives, the feature that it is made of."""
        coded = [column for column, slots in self.slots.items() for _ in range(slots.max() + 1)]
        return [[int(feature)] for feature in (*self.numbers, *self.numbers[self.gapped], *coded)]

    def encode(self, rows: Rows) -> np.ndarray:
        """Rows by `width` finite numbers."""
        values = (rows.values.take(self.numbers, axis=1) if self.slots else rows.values) - self.mean
        missing = np.isnan(values)
        if missing.any():
            np.copyto(values, self.fill - self.mean, where=missing)
        values /= self.scale
        values.clip(-FARTHEST, FARTHEST, out=values)
        if self.width == len(self.numbers):
            return values
        codes = [slot_of(rows.values[:, column], slots)[:, None] == np.arange(slots.max() + 1)
                 for column, slots in self.slots.items()]  # fmt: skip
        return np.hstack([values, missing[:, self.gapped], *codes])

    def decode(self, points: np.ndarray, real: Rows, rng: np.random.Generator) -> Rows:
        """The rows nearest to synthetic points. A slot that several categories share takes one from a `real` row."""
        if self.width == len(self.numbers):
            return Rows(points * self.scale + self.mean, real.levels)
        values = np.empty((len(points), len(real.levels)))
        start = len(self.numbers) + len(self.gapped)
        values[:, self.numbers] = points[:, : len(self.numbers)] * self.scale + self.mean
        gapped = self.numbers[self.gapped]
        values[:, gapped] = np.where(points[:, len(self.numbers) : start] > 0.5, np.nan, values[:, gapped])
        for column, slots in self.slots.items():
            block = points[:, start : start + slots.max() + 1]
            start += block.shape[1]
            held = slot_of(real.values[:, column], slots)
            counts = np.bincount(held, minlength=block.shape[1])
            chosen = np.where(counts > 0, block, -np.inf).argmax(1)
            donors = np.argsort(held, kind="stable")[(counts.cumsum() - counts)[chosen] + rng.integers(counts[chosen])]
            values[:, column] = real.values[donors, column]
        return Rows(values, real.levels)

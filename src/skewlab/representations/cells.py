"""How a feature is encoded in its cell of an image: as one scaled value, or as a bin that a network embeds."""

from dataclasses import dataclass, replace

import numpy as np

from skewlab.columns.vectors import FARTHEST, MOST_LEVELS, category_slots, medians, slot_of
from skewlab.data.rows import Rows

MISSING = -1.0
UNKNOWN = -2.0
MIN_REPEATS = 20  # a number that this many rows hold is also treated as a category
QUANTILE_ROWS = 50_000  # the quantiles are taken from about this many rows


@dataclass
class ScaledCells:
    """One scaled value for each feature, as in the papers. A category is its code, and a missing value the median.

    Attributes
    ----------
    log
        False: (x - shift) / scale. True: log(1 + max(x + shift, 0)) / scale, at most 1, with one scale for all.
    centre, spread
        A network's input is (value - centre) / spread; see `centred_on`.
    """

    log: bool
    fill: np.ndarray
    shift: np.ndarray
    scale: np.ndarray
    centre: np.ndarray | float = 0.0
    spread: float = 1.0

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
        cells = cls(log, fill, shift, np.where(scale > 0, scale, 1))
        return cells.centred_on(rows) if log else cells

    def centred_on(self, rows: Rows) -> "ScaledCells":
        """A copy that subtracts each feature's mean in these rows, and divides by one pooled standard deviation.

        Log-scaled features can vary by 0.04 around a mean of 0.9. Batch norm does not remove that mean, since it pools
        over the pixels, most of which are blank.
        """
        values = self._scaled(rows)
        return replace(self, centre=values.mean(0), spread=float(values.var(0).mean() ** 0.5) or 1.0)

    def encode(self, rows: Rows) -> np.ndarray:
        """The network's input, of shape (rows, features)."""
        return ((self._scaled(rows) - self.centre) / self.spread).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def pixel_values(self, rows: Rows) -> np.ndarray:
        """The scaled values without the centring, as the paper's image shows them."""
        return self._scaled(rows).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def _scaled(self, rows: Rows) -> np.ndarray:
        values = np.where(np.isnan(rows.values), self.fill, rows.values)
        if self.log:
            return (np.log1p((values + self.shift).clip(0)) / self.scale).clip(max=1)
        return (values - self.shift) / self.scale


@dataclass
class BinnedCells:
    """A feature's position among its quantile bins or its categories, which a network expands and embeds.

    A number at position 2.5 has filled two bins and half of the third (Gorishniy, Rubachev and Babenko, NeurIPS 2022).
    A missing value stands at `MISSING`, and a category that training lacked at `UNKNOWN`.

    Attributes
    ----------
    edges, slots
        By feature index: the bin edges of a numeric feature, and the `category_slots` of a categorical one.
    repeated
        By feature index: the values of a numeric feature that are common enough to count as categories too.
    fill
        The median that imputes a numeric feature which had no missing value in training; NaN for one that had.
    """

    edges: dict[int, np.ndarray]
    slots: dict[int, np.ndarray]
    repeated: dict[int, np.ndarray]
    fill: np.ndarray

    @classmethod
    def fit(cls, rows: Rows, bins: int) -> "BinnedCells":
        """Learn the bins of real training rows."""
        sample = rows.values[:: max(1, len(rows) // QUANTILE_ROWS)]
        edges = {int(feature): _edges(sample[:, feature], bins) for feature in np.flatnonzero(rows.levels == 0)}
        repeated = {feature: _repeated(sample[:, feature], own) for feature, own in edges.items()}
        fill = np.where(np.isnan(rows.values).any(0), np.nan, medians(rows.values))
        categorical = np.flatnonzero(rows.levels).tolist()
        slots = {feature: category_slots(rows.values[:, feature], rows.levels[feature]) for feature in categorical}
        return cls(edges, slots, repeated, fill)

    @property
    def lengths(self) -> np.ndarray:
        """How many bins or categories each feature has."""
        lengths = {feature: len(edges) - 1 for feature, edges in self.edges.items()}
        lengths |= {feature: slots.max() + 1 for feature, slots in self.slots.items()}
        return np.array([lengths[feature] for feature in range(len(lengths))])

    def parts(self) -> tuple[np.ndarray, np.ndarray]:
        """The layout of the expanded code: two arrays of shape (features, components).

        The first has each component's position, padded with infinity. The second is True where the component is a bin,
        which ramps from 0 to 1 above its position, and False where it is one-hot.
        """
        lengths, positions = self.lengths, []
        for feature, length in enumerate(lengths):
            own = _position(self.repeated[feature], self.edges[feature]) if feature in self.edges else np.zeros(0)
            positions.append(np.r_[MISSING, np.arange(length), own])
        components = np.arange(max(map(len, positions)))
        numeric = np.isin(np.arange(len(lengths)), list(self.edges))
        padded = [np.pad(own, (0, len(components) - len(own)), constant_values=np.inf) for own in positions]
        is_bin = numeric[:, None] & (components > 0) & (components <= lengths[:, None])
        return np.array(padded, np.float32), is_bin

    def encode(self, rows: Rows) -> np.ndarray:
        """Each value's position among its bins or categories, of shape (rows, features)."""
        codes = np.empty(rows.values.shape, np.float32)
        for feature, edges in self.edges.items():
            values = np.where(np.isnan(rows.values[:, feature]), self.fill[feature], rows.values[:, feature])
            codes[:, feature] = np.where(np.isnan(values), MISSING, _position(values, edges))
        for feature, slots in self.slots.items():
            slot = slot_of(rows.values[:, feature], slots)
            codes[:, feature] = np.where(slot < 0, UNKNOWN, slot)
        return codes

    def pixel_values(self, rows: Rows) -> np.ndarray:
        """The positions scaled to at most 1, for display. A missing value is 0."""
        return ((self.encode(rows) + 1).clip(0) / (self.lengths + 1)).astype(np.float32)


def _position(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.interp(values, edges, np.arange(len(edges)))


def _repeated(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The most frequent values, unless every distinct value is a bin edge already."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) <= len(edges):
        return np.zeros(0)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    return np.sort(distinct[commonest[counts[commonest] >= MIN_REPEATS]])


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

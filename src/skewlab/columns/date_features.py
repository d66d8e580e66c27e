"""Features of dates: the calendar of each, and the time between two."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from skewlab.columns.code_features import labels_vary_with
from skewlab.columns.encoder import Supervision
from skewlab.data.rows import Rows

YEAR = 365.2425
THURSDAY = 3  # the weekday of day 0
MAX_DATES = 6  # whose differences are taken


@dataclass
class Calendar:
    """The hour, the weekday and the season of a column of dates, as far as they vary in training.

    The season needs a year of dates: in a shorter span it would only carry the trend on to later dates. It also needs
    to tell the labels, or what a model learned of it by chance would shift every row of a new month alike.
    """

    columns: list[int]
    parts: list[str]

    @classmethod
    def fit(cls, rows: Rows, column: int, supervision: Supervision) -> "Calendar":
        """Choose the parts."""
        days = rows.values[:, column]
        days = days[np.isfinite(days)]
        parts = [name for name, values in _calendar(days).items() if len(days) and np.ptp(values) > 1e-3]
        if parts and (np.ptp(days) < 0.95 * YEAR or not labels_vary_with(rows.values[:, column] % YEAR, supervision)):
            parts = [name for name in parts if name in ("hour", "weekday")]
        return cls([column], parts)

    def transform(self, rows: Rows) -> np.ndarray:
        """Rows by parts."""
        calendar = _calendar(rows.values[:, self.columns[0]])
        return np.reshape([calendar[name] for name in self.parts], (-1, len(rows))).T


@dataclass
class DaysBetween:
    """The days from one column of dates to another."""

    columns: list[int]

    def transform(self, rows: Rows) -> np.ndarray:
        """Rows by one feature."""
        return np.diff(rows.values[:, self.columns])


def date_encoders(rows: Rows, dates: list[int], supervision: Supervision) -> list[Calendar | DaysBetween]:
    """The encoders of the columns of dates at these positions."""
    intervals = [DaysBetween(list(pair)) for pair in combinations(dates[:MAX_DATES], 2)]
    return [*(Calendar.fit(rows, column, supervision) for column in dates), *intervals]


def date_span(days: np.ndarray, supervision: Supervision | None) -> list[float]:
    """The first and last day that a model may tell apart. They are one day if the labels do not vary with the date."""
    first, last = np.fmin.reduce(days), np.fmax.reduce(days)
    return [first if supervision is None or labels_vary_with(days, supervision) else last, last]


def _calendar(days: np.ndarray) -> dict[str, np.ndarray]:
    whole_days, minutes = np.divmod(np.round(days * 24 * 60), 24 * 60)
    angle = 2 * np.pi * whole_days / YEAR
    return {
        "hour": minutes / 60,
        "weekday": (whole_days + THURSDAY) % 7,
        "spring": np.sin(angle),
        "winter": np.cos(angle),
    }

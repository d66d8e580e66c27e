"""Between the user's DataFrame and `Rows`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows

LARGEST = 1e37  # trees and networks count in 32 bits
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
DAY = pd.Timedelta(1, "D").as_unit("s")


@dataclass
class Coder:
    """The columns of a training table, and the categories that its rows hold.

    Attributes
    ----------
    names
        The columns' names, as text.
    categories
        For the place of each categorical column, its categories as text, in order of their codes.
    dates
        For the place of each column of dates, its first and last day. New rows are always later, so a date beyond
        them counts as the nearest, and no model carries a trend on for ever.
    """

    names: list[str]
    categories: dict[int, list[str]]
    dates: dict[int, list[float]]

    @classmethod
    def fit(cls, frame: pd.DataFrame) -> "Coder":
        """Learn the columns. Whatever is neither a number nor a date is a category."""
        kinds = [dtype.kind for dtype in frame.dtypes]
        categories = {
            place: sorted(set(_distinct(frame.iloc[:, place])[1]))
            for place, kind in enumerate(kinds)
            if kind not in "iufM"
        }
        days = {place: _days(frame.iloc[:, place]) for place, kind in enumerate(kinds) if kind == "M"}
        dates = {place: [float(own.min()), float(own.max())] for place, own in days.items()}
        return cls([str(name) for name in frame.columns], categories, dates)

    @property
    def levels(self) -> np.ndarray:
        """`Rows.levels`."""
        levels = np.zeros(len(self.names), int)
        levels[list(self.categories)] = [max(len(known), 1) for known in self.categories.values()]
        return levels

    def encode(self, frame: pd.DataFrame) -> Rows:
        """Code a table whose columns are in the training order. Infinities and unseen categories become gaps."""
        levels = self.levels
        numbers = [place for place in range(len(levels)) if place not in self.categories and place not in self.dates]
        if len(numbers) == len(levels):
            values = _numbers(frame)
        else:
            values = np.empty(frame.shape)
            values[:, numbers] = _numbers(frame.iloc[:, numbers])
        for place, span in self.dates.items():
            values[:, place] = _days(frame.iloc[:, place]).clip(*span)
        for place, known in self.categories.items():
            codes, found = _distinct(frame.iloc[:, place])
            code_of = {category: code for code, category in enumerate(known)}
            values[:, place] = np.array([*(code_of.get(category, np.nan) for category in found), np.nan])[codes]
        values[np.isinf(values)] = np.nan
        return Rows(values.clip(-LARGEST, LARGEST, out=values), levels)

    def decode(self, rows: Rows, like: pd.DataFrame) -> pd.DataFrame:
        """New rows with the names, types and categories of `like`, the table that was fitted."""
        if len(types := set(like.dtypes)) == 1 and (only := types.pop()).kind == "f":
            return pd.DataFrame(rows.values, columns=like.columns).astype(only)
        columns = {}
        for place, dtype in enumerate(like.dtypes):
            values = rows.values[:, place]
            if place in self.categories:
                real = like.iloc[:, place]
                codes, found = _distinct(real)
                held, first = np.unique(codes, return_index=True)
                example = {found[code]: row for code, row in zip(held, first, strict=True) if code >= 0}
                examples = np.array([*(example[category] for category in self.categories[place]), first[0]])
                columns[place] = real.iloc[examples[np.nan_to_num(values, nan=-1).astype(int)]].reset_index(drop=True)
            elif place in self.dates:
                moments = pd.Series(pd.to_datetime(np.round(values * 86_400), unit="s", utc=True))
                columns[place] = moments.dt.tz_convert(like.iloc[:, place].dt.tz).astype(dtype)
            else:
                columns[place] = pd.Series(values.round() if dtype.kind in "iu" else values).astype(dtype)
        return pd.DataFrame(columns).set_axis(like.columns, axis="columns")


def _days(column: pd.Series) -> pd.Series:
    return (pd.to_datetime(column, utc=True) - EPOCH) / DAY


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's place among the column's distinct values (-1 for a gap), and those values as text."""
    codes, found = pd.factorize(column.astype("str") if column.dtype == object else column)
    return codes, [str(value) for value in found.tolist()]


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    try:
        return np.array(frame.to_numpy(dtype=float, na_value=np.nan), order="C")
    except (TypeError, ValueError) as error:
        worded = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind not in "iufb"]
        raise Refusal(f"Training had only numbers in {', '.join(worded)}, but these rows do not: {error}.") from error

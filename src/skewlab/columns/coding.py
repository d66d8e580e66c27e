"""Between the user's DataFrame and `Rows`."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skewlab.data.errors import Refusal
from skewlab.data.rows import UNSEEN, Rows

LARGEST = 1e37  # trees and networks count in 32 bits
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
DAY = pd.Timedelta(1, "D").as_unit("s")


@dataclass
class OrdinalCoder:
    """Turns a typed table into one matrix of floats and back: categories become codes, and dates become days.

    Attributes
    ----------
    names
        The columns' names, as text.
    categories
        For the position of each categorical column, its categories as text, in order of their codes.
    dates, texts
        The positions of the columns of dates, and of free text.
    """

    names: list[str]
    categories: dict[int, list[str]]
    dates: list[int]
    texts: list[int]

    @classmethod
    def fit(cls, frame: pd.DataFrame, texts: Sequence[int] = ()) -> "OrdinalCoder":
        """Learn the columns. Whatever is neither a number, a date nor one of the `texts` is a category."""
        kinds = [dtype.kind for dtype in frame.dtypes]
        categories = {
            position: sorted(set(_distinct(frame.iloc[:, position])[1]))
            for position, kind in enumerate(kinds)
            if kind not in "iufM" and position not in texts
        }
        dates = [position for position, kind in enumerate(kinds) if kind == "M"]
        return cls([str(name) for name in frame.columns], categories, dates, list(texts))

    @property
    def levels(self) -> np.ndarray:
        """`Rows.levels`."""
        levels = np.zeros(len(self.names), int)
        levels[list(self.categories)] = [max(len(known), 1) for known in self.categories.values()]
        return levels

    def encode(self, frame: pd.DataFrame) -> Rows:
        """Code a table whose columns are in the training order. Infinities become NaN, and new categories `UNSEEN`."""
        levels = self.levels
        others = {*self.categories, *self.dates, *self.texts}
        numbers = [position for position in range(len(levels)) if position not in others]
        if len(numbers) == len(levels):
            values = _numbers(frame)
        else:
            values = np.empty(frame.shape)
            values[:, numbers] = _numbers(frame.iloc[:, numbers])
        for position in self.dates:
            values[:, position] = _days(frame.iloc[:, position])
        texts = {}
        for position in self.texts:
            codes, found = _distinct(frame.iloc[:, position])
            values[:, position], texts[position] = np.where(codes < 0, np.nan, codes), np.array(found, dtype=object)
        for position, known in self.categories.items():
            cells = frame.iloc[:, position].array
            if isinstance(cells, pd.Categorical):  # already coded, which spares a single row most of its time
                codes, found = cells.codes, [str(category) for category in cells.categories.tolist()]
            else:
                codes, found = _distinct(frame.iloc[:, position])
            code_of = {category: code for code, category in enumerate(known)}
            values[:, position] = np.array([*(code_of.get(category, UNSEEN) for category in found), np.nan])[codes]
        values[np.isinf(values)] = np.nan
        return Rows(values.clip(-LARGEST, LARGEST, out=values), levels, tuple(self.dates), texts)

    def decode(self, rows: Rows, like: pd.DataFrame) -> pd.DataFrame:
        """New rows with the names, types and categories of `like`, the table that was fitted."""
        dtypes = list(set(like.dtypes))
        if len(dtypes) == 1 and dtypes[0].kind == "f":
            return pd.DataFrame(rows.values, columns=like.columns).astype(dtypes[0])
        columns = {}
        for position, dtype in enumerate(like.dtypes):
            values = rows.values[:, position]
            if position in self.categories:
                columns[position] = _real_cells(values, self.categories[position], like.iloc[:, position])
            elif position in self.dates:
                moments = pd.Series(pd.to_datetime(np.round(values * 86_400), unit="s", utc=True))
                columns[position] = moments.dt.tz_convert(like.iloc[:, position].dt.tz).astype(dtype)
            else:
                columns[position] = pd.Series(values.round() if dtype.kind in "iu" else values).astype(dtype)
        return pd.DataFrame(columns).set_axis(like.columns, axis="columns")


def _real_cells(codes: np.ndarray, categories: list[str], real: pd.Series) -> pd.Series:
    """For each code, the first cell of the `real` column that holds its category, or that is missing."""
    real_codes, found = _distinct(real)
    held, first_rows = np.unique(real_codes, return_index=True)
    row_of = {found[code]: row for code, row in zip(held, first_rows, strict=True) if code >= 0}
    rows = np.array([*(row_of[category] for category in categories), first_rows[0]])
    return real.iloc[rows[np.nan_to_num(codes, nan=-1).astype(int)]].reset_index(drop=True)


def _days(column: pd.Series) -> pd.Series:
    return (pd.to_datetime(column, utc=True) - EPOCH) / DAY


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the column's distinct values (-1 if it is missing), and those values as text."""
    if isinstance(values := column.array, pd.Categorical):  # far quicker than factorize
        is_held = np.bincount(values.codes.astype(np.intp) + 1, minlength=len(values.categories) + 1)[1:] > 0
        held = itertools.compress(values.categories.tolist(), is_held)
        return np.append(is_held.cumsum() - 1, -1)[values.codes], [str(value) for value in held]
    codes, found = pd.factorize(column.astype("str") if column.dtype == object else column)
    return codes, [str(value) for value in found.tolist()]


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    try:
        return np.array(frame.to_numpy(dtype=float, na_value=np.nan), order="C")
    except (TypeError, ValueError) as error:
        worded = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind not in "iufb"]
        raise Refusal(f"Training had only numbers in {', '.join(worded)}, but these rows do not: {error}.") from error

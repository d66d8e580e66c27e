"""Read a column's cells as numbers, dates or words.

A type is plain JSON: `name`, `type` (number, category, date or text), and how the column spells its values,
such as `decimal` for its decimal mark and `gap` for its sign of a missing value.
"""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.columns import dates, durations, numerals
from skewlab.columns.dates import Dates
from skewlab.data.errors import Refusal
from skewlab.files.cells import (
    ALWAYS_MISSING,
    MISSING_AMONG_VALUES,
    distinct,
    holds,
    is_text,
    quote_rows,
    tidy_cell,
    to_text,
)

Spec = dict[str, Any]
Values: TypeAlias = np.ndarray | pd.api.extensions.ExtensionArray


@dataclass(frozen=True)
class Context:
    """What a column's reading depends on outside its own cells.

    Attributes
    ----------
    source, rows
        The file and each cell's data row, for messages.
    missing
        The user's own spellings of a missing value.
    decimal, date_order
        What settles `1,234` and `01/02/2024` when the column itself does not.
    bare_point
        Whether `1.234` is a decimal even so, as it is in any file not separated by semicolons.
    """

    source: str
    rows: Sequence[int]
    missing: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None
    bare_point: bool = True


class Column:
    """One column's cells, and the ways to read them. `declared` are its categories, if its file lists them."""

    def __init__(self, name: str, cells: pa.ChunkedArray, context: Context, declared: Sequence[str] = ()) -> None:
        self.name, self.cells, self.context, self.declared = name, cells, context, declared

    @cached_property
    def _distinct(self) -> tuple[pd.Series, np.ndarray]:
        return distinct(self.cells)

    @property
    def spellings(self) -> pd.Series:
        """The different spellings in the column."""
        return self._distinct[0]

    @property
    def codes(self) -> np.ndarray:
        """Each row's position among the spellings."""
        return self._distinct[1]

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows have each spelling."""
        return np.bincount(self.codes, minlength=len(self.spellings))

    @cached_property
    def filled(self) -> np.ndarray:
        """For each spelling, whether it would be a value in a column of numbers or dates."""
        return ~_spell_any(pa.array(self.spellings), [*MISSING_AMONG_VALUES, *self.context.missing])

    @cached_property
    def unbounded(self) -> pd.Series:
        """The spellings without the signs of a bound."""
        return numerals.without_bounds(self.spellings)

    @cached_property
    def is_bound(self) -> np.ndarray:
        """For each spelling, whether it has such a sign."""
        return (self.unbounded != self.spellings).to_numpy()

    @cached_property
    def head(self) -> list[str]:
        """The first few cells that are not blank."""
        cells = self.cells.slice(0, 20).drop_null() or self.cells.drop_null().slice(0, 20)
        return [tidy_cell(cell) for cell in cells.to_pylist()] if is_text(cells) else []

    @cached_property
    def starts_with_word(self) -> bool:
        """Whether the first cell that is not blank is surely neither a number nor missing."""
        first = self.head[0].lower() if self.head else ""
        return first.isalpha() and first not in MISSING_AMONG_VALUES and not first.startswith("inf")

    def refuse(self, problem: str, chosen: np.ndarray, remedy: str) -> Refusal:
        """The refusal of the cells that have the chosen spellings."""
        cells = quote_rows(self.spellings, self.codes, chosen, self.context.rows)
        return Refusal(f'The column "{self.name}" of {self.context.source} {problem}: {cells}. {remedy}')

    def plain_numbers(self) -> np.ndarray | None:
        """The values, if every cell is missing or a bare number that can be read in one way only."""
        context = self.context
        points_are_decimal = context.decimal == "." or (context.decimal is None and context.bare_point)
        if self.starts_with_word or (is_text(self.cells) and not points_are_decimal and holds(self.cells, b".")):
            return None
        commas = is_text(self.cells) and context.decimal == ","
        values = numerals.plain_numbers(pc.replace_substring(self.cells, ",", ".") if commas else self.cells)
        if values is not None and context.missing:
            sentinels = numerals.parse_numerals(pd.Series(context.missing, dtype="str"), ".")
            values = np.where(np.isin(values, sentinels), np.nan, values)
        return values

    def numbers(self, unit: str = "") -> tuple[np.ndarray, str]:
        """The value of each spelling, NaN for a word, and the decimal mark that gave them."""
        text = self.unbounded.str.removesuffix(unit.strip()).str.strip() if unit else self.unbounded
        text = text.where(self.filled, "")
        point, comma = numerals.is_numeral(text, "."), numerals.is_numeral(text, ",")
        only_point, only_comma = point & ~comma, comma & ~point
        if only_point.any() and only_comma.any():
            rarer = min(only_point, only_comma, key=lambda chosen: self.counts[chosen].sum())
            remedy = f"Write them one way, or set {setting('categorical', self.name)}."
            raise self.refuse("mixes decimal points and decimal commas", rarer, remedy)
        mark = "." if only_point.any() else "," if only_comma.any() else self.context.decimal
        if mark is None:
            unsure = point & text.str.contains("," if self.context.bare_point else "[.,]").to_numpy()
            if unsure.any() and not text[unsure].str.match(r"[-(]?[$£¥]").all():
                remedy = "Set dataset.decimal=point if 1,234 is over a thousand, or dataset.decimal=comma if 1.234 is."
                raise self.refuse("has numbers that can be read two ways", unsure, remedy)
        values = numerals.parse_numerals(text, mark or ".")
        values[self.is_bound] = [*map(numerals.past_bound, self.spellings[self.is_bound], values[self.is_bound])]
        sentinels = numerals.parse_numerals(pd.Series(self.context.missing, dtype="str"), ".")
        self.filled = self.filled & ~np.isin(values, sentinels)
        return np.where(self.filled, values, np.nan), mark or "."

    def durations(self) -> np.ndarray:
        """The seconds of each spelling, NaN for a word."""
        return np.where(self.filled, durations.parse_durations(self.spellings), np.nan)

    def dates(self, order: str | None) -> tuple[Dates, str | None, np.ndarray]:
        """Each row's date, the order of day and month if that mattered, and which spellings are words, if any."""
        if not self.context.missing and (found := dates.iso_dates(self.cells)):
            return found, order, np.zeros(0, bool)
        text = self.spellings
        self.filled = self.filled & ~text.str.match("0+[-/.]0+[-/.]0+").to_numpy()  # MySQL's date for "none"
        if numerals.plain_numbers(self.cells) is not None:  # 20141019063917 may have been stored as a float.
            text = text.where(self.filled).astype(float).map("{:.0f}".format).astype("str")
        found, order = self._ordered_dates(text.where(self.filled, ""), order)
        return Dates(*(part[self.codes] for part in found)), order, self.filled & np.isnat(found.clock)

    def _ordered_dates(self, text: pd.Series, order: str | None) -> tuple[Dates, str | None]:
        if not dates.needs_order(text):
            return dates.parse_dates(text, "ymd"), order
        if order:
            return dates.parse_dates(text, order), order
        readings = {order: dates.parse_dates(text, order) for order in ("dmy", "mdy")}
        read = {order: int((~np.isnat(values.clock)).sum()) for order, values in readings.items()}
        differ = readings["dmy"].clock.view("int64") != readings["mdy"].clock.view("int64")
        if read["dmy"] == read["mdy"] and differ.any():
            remedy = "Set dataset.date_order=dmy or dataset.date_order=mdy, or write the dates as 2024-12-31."
            raise self.refuse("has dates whose day and month cannot be told apart", differ, remedy)
        order = max(read, key=read.__getitem__)
        return readings[order], order if differ.any() else None

    def missing_words(self, known: Sequence[str] = ()) -> np.ndarray:
        """For each spelling, whether it means a missing value among words. A `known` category never does."""
        spellings = pa.array(self.spellings)
        missing = _spell_any(spellings, ALWAYS_MISSING)
        if missing.any() and (literal := {*known, *self.declared} - {"?"}):
            missing &= ~self.spellings.isin(literal).to_numpy()
        return missing | _spell_any(spellings, self.context.missing) if self.context.missing else missing

    def words(self, known: Sequence[str] = ()) -> list[str | None]:
        """Each spelling, or None for one of the `missing_words`."""
        words = pc.if_else(self.missing_words(known), None, pa.array(self.spellings))
        return words.to_numpy(zero_copy_only=False).tolist()

    def texts(self) -> pd.api.extensions.ExtensionArray:
        """Each row's cell as free text, as it was written."""
        cells = pc.utf8_trim_whitespace(to_text(self.cells))
        missing = _spell_any(cells, [*ALWAYS_MISSING, *self.context.missing])
        return pd.array(pc.if_else(missing, None, cells) if missing.any() else cells, dtype="str")


def _spell_any(cells: pa.Array | pa.ChunkedArray, words: Iterable[str]) -> np.ndarray:
    """For each cell, whether it is one of some words, in any case."""
    lower = [word.lower() for word in words]
    found = np.array(pc.less_equal(pc.binary_length(cells), max(len(word.encode()) for word in lower)).fill_null(False))
    found[found] = np.asarray(pc.is_in(pc.utf8_lower(cells.filter(found)), pa.array(lower)))
    return found


def setting(key: str, column: str) -> str:
    """What to type to name a column in a key."""
    return f"dataset.{key}=" + (column if re.fullmatch(r"[\w.,-]+", column) else shlex.quote(column))

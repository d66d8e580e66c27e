"""Find the type of a column, and read cells by a type found before.

A type is plain JSON: `name`, `type` (number, category or date), and how the column spells its values.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.data import dates, numerals
from skewlab.data.categories import as_categorical, category_key, commonest_spellings
from skewlab.data.cells import GAPS, GAPS_AMONG_VALUES, distinct, holds, is_gap, is_text, quote_rows
from skewlab.data.errors import Refusal
from skewlab.data.identifiers import words_identify

Spec = dict[str, Any]
Values = np.ndarray | pd.Categorical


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
        Whether `1.234` is a decimal even so, as it is in any file not parted by semicolons.
    """

    source: str
    rows: Sequence[int]
    missing: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None
    bare_point: bool = True


class Column:
    """One column's cells, and the ways to read them."""

    def __init__(self, name: str, cells: pa.ChunkedArray, context: Context) -> None:
        self.name, self.cells, self.context = name, cells, context

    @cached_property
    def _distinct(self) -> tuple[pd.Series, np.ndarray]:
        return distinct(self.cells)

    @property
    def spellings(self) -> pd.Series:
        """The different spellings in the column."""
        return self._distinct[0]

    @property
    def codes(self) -> np.ndarray:
        """Each row's place among the spellings."""
        return self._distinct[1]

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows have each spelling."""
        return np.bincount(self.codes, minlength=len(self.spellings))

    @cached_property
    def filled(self) -> np.ndarray:
        """For each spelling, whether it would be a value in a column of numbers or dates."""
        return ~is_gap(self.spellings, [*GAPS_AMONG_VALUES, *self.context.missing])

    @cached_property
    def head(self) -> list[str]:
        """The first few cells that are not blank."""
        cells = self.cells.slice(0, 20).drop_null() or self.cells.drop_null().slice(0, 20)
        return [str(cell).strip() for cell in cells.to_pylist()] if is_text(cells) else []

    def refuse(self, problem: str, chosen: np.ndarray, remedy: str) -> Refusal:
        """The refusal of the cells that have the chosen spellings."""
        cells = quote_rows(self.spellings, self.codes, chosen, self.context.rows)
        return Refusal(f'The column "{self.name}" of {self.context.source} {problem}: {cells}. {remedy}')

    def plain_numbers(self) -> np.ndarray | None:
        """The values, if every cell is a gap or a bare number that can be read in one way only."""
        context = self.context
        points_are_decimal = context.decimal == "." or (context.decimal is None and context.bare_point)
        if is_text(self.cells) and not points_are_decimal and holds(self.cells, b"."):
            return None
        values = numerals.plain_numbers(self.cells)
        if values is not None and context.missing:
            gaps = numerals.parse_numerals(pd.Series(context.missing, dtype="str"), ".")
            values = np.where(np.isin(values, gaps), np.nan, values)
        return values

    def numbers(self, unit: str = "") -> tuple[np.ndarray, str]:
        """The value of each spelling, NaN for a word, and the decimal mark that gave them."""
        text = (self.spellings.str.removesuffix(unit.strip()).str.strip() if unit else self.spellings).where(
            self.filled, ""
        )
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
        gaps = numerals.parse_numerals(pd.Series(self.context.missing, dtype="str"), ".")
        self.filled = self.filled & ~np.isin(values, gaps)
        return np.where(self.filled, values, np.nan), mark or "."

    def dates(self, order: str | None) -> tuple[np.ndarray, str | None]:
        """The moment of each spelling, NaT for a word, and the order of day and month if that mattered."""
        text = self.spellings.where(self.filled, "")
        if not dates.needs_order(text):
            return dates.parse_dates(text, "ymd"), order
        if order:
            return dates.parse_dates(text, order), order
        readings = {order: dates.parse_dates(text, order) for order in ("dmy", "mdy")}
        read = {order: int((~np.isnat(values)).sum()) for order, values in readings.items()}
        differ = readings["dmy"].view("int64") != readings["mdy"].view("int64")
        if read["dmy"] == read["mdy"] and differ.any():
            remedy = "Set dataset.date_order=dmy or dataset.date_order=mdy, or write the dates as 2024-12-31."
            raise self.refuse("has dates whose day and month cannot be told apart", differ, remedy)
        order = max(read, key=read.__getitem__)
        return readings[order], order if differ.any() else None

    def words(self) -> list[str | None]:
        """Each spelling, or None where it means a missing value among words."""
        gaps = is_gap(self.spellings, [*GAPS, *self.context.missing])
        return [None if gap else spelling for spelling, gap in zip(self.spellings.tolist(), gaps, strict=True)]


def setting(key: str, column: str) -> str:
    """What to type to name a column in a key."""
    return f"dataset.{key}={column}" if re.fullmatch(r"[\w.-]+", column) else f'dataset.{key}="{column}"'


def infer_column(column: Column, wanted: str | None = None) -> tuple[Spec, Values | None]:
    """A column's type and values. `wanted` is number, category, or any, which only rules out an identifier."""
    if wanted != "category":
        values = column.plain_numbers()
        if values is not None:
            spec = {"type": "number", **numerals.number_style(column.head, values, column.context.decimal or ".")}
            if wanted == "number" or spec["decimals"] or not _are_codes(column, values):
                return _with_gap(spec, column, np.isnan(values)), values
        elif found := (wanted != "number" and _infer_dates(column)) or _infer_numbers(column, wanted == "number"):
            return found
    if wanted is None and words_identify(column.name, column.filled.sum(), column.counts[column.filled].sum()):
        return {"type": "identifier"}, None
    words = column.words()
    keys = [None if word is None else category_key(word) for word in words]
    merged = commonest_spellings(column.spellings.tolist(), keys, column.counts)
    names = [None if word is None else name for word, name in zip(words, merged, strict=True)]
    categories = as_categorical(names, column.codes)
    spec = {"type": "category", "categories": categories.categories.tolist()}
    if respelled := {word: name for word, name in zip(words, names, strict=True) if word != name}:
        spec["respelled"] = respelled
    return _with_gap(spec, column, categories.isna()), categories


def read_column(column: Column, spec: Spec) -> Values:
    """A column's values by the type that it had in training. A date order found on the way is kept in `spec`."""
    if spec["type"] == "category":
        known = {category_key(name): name for name in spec["categories"]}
        folded = {name.lower(): name for name in spec["categories"] if category_key(name) == name.lower()}
        names = [
            None if word is None else known.get(category_key(word)) or folded.get(category_key(word), word)
            for word in column.words()
        ]
        return as_categorical(names, column.codes, spec["categories"])
    if spec["type"] == "date":
        if is_text(column.cells) and (values := dates.iso_dates(column.cells)) is not None:
            return values
        values, spec["order"] = column.dates(column.context.date_order or spec.get("order"))
        unread = column.filled & np.isnat(values)
    else:
        if (values := column.plain_numbers()) is not None:
            return values
        values, _ = column.numbers(spec.get("unit", ""))
        unread = column.filled & np.isnan(values) & (not spec.get("words_are_missing"))
    if unread.any():
        raise column.refuse(f"held {spec['type']}s in training, but has", unread, "Correct or empty these cells.")
    return values[column.codes]


def _are_codes(column: Column, values: np.ndarray) -> bool:
    """Whether whole numbers are codes: written with zeros in front, or too long for a float to tell them apart."""
    if np.abs(values[np.isfinite(values)]).max(initial=0) >= 2**53:
        return bool(column.spellings[column.filled].str.fullmatch(r"\d+").all())
    if not is_text(column.cells):
        return False
    cells = pc.ascii_ltrim_whitespace(column.cells) if holds(column.cells, b" ") else column.cells
    return bool((pc.starts_with(cells, "0").fill_null(False).to_numpy() & (values > 0)).any())


def _infer_dates(column: Column) -> tuple[Spec, Values] | None:
    first = next((cell for cell in column.head if dates.date_format(cell, "dmy")), None)
    if first is None and any(cell.lower() not in GAPS_AMONG_VALUES for cell in column.head):
        return None
    order = column.context.date_order
    values = None if column.context.missing else dates.iso_dates(column.cells)
    if values is None:
        moments, order = column.dates(order)
        unread = column.filled & np.isnat(moments)
        if np.isnat(moments).all() or column.counts[unread].sum() > 0.5 * column.counts[column.filled].sum():
            return None
        if unread.any():
            remedy = f"Correct or empty these cells, list such words in dataset.missing, or set {_ways_out(column)}."
            raise column.refuse("holds dates, but also", unread, remedy)
        values, first = moments[column.codes], column.spellings[column.filled].iloc[0]
    spec = {"type": "date", "order": order, "format": dates.date_format(first or "", order or "dmy") or "%Y-%m-%d"}
    return _with_gap(spec, column, np.isnat(values)), values


def _infer_numbers(column: Column, forced: bool) -> tuple[Spec, Values] | None:
    text = column.spellings[column.filled]
    unit = _shared_unit(text)
    if not (forced or unit or text.empty):
        numeric = numerals.is_numeral(text, ".") | numerals.is_numeral(text, ",")
        if not _mostly_numbers(text, numeric, column.counts[column.filled]):
            return None
    values, mark = column.numbers(unit)
    words = column.filled & np.isnan(values)
    if words.any() and (not forced or np.isnan(values).all()):
        remedy = (
            f"Correct these cells, or set {setting('numeric', column.name)} to read them as missing, or "
            f"{_ways_out(column)}."
        )
        remedy += " If the first row holds units, set dataset.header=2." if words[column.codes[0]] else ""
        if forced:
            raise column.refuse("has no numbers, only", words, "Take it out of dataset.numeric.")
        raise column.refuse("holds numbers, but also", words, remedy)
    if not forced:
        _check_units(column, values)
    numeric_text = column.spellings[~np.isnan(values)]
    sample = [*numeric_text[:20], *numeric_text[numeric_text.str.len().nlargest(3).index]]
    spec = {"type": "number", **numerals.number_style(sample, values, mark)}
    spec |= {"unit": unit} if unit else {}
    spec |= {"words_are_missing": int(column.counts[words].sum())} if words.any() else {}
    values = values[column.codes]
    return _with_gap(spec, column, np.isnan(values)), values


def _shared_unit(text: pd.Series) -> str:
    """The unit, such as ` kg`, that follows the number in every cell."""
    found = re.fullmatch(r"[-+]?[\d.,]+( ?[^\W\d_][^\d\s]{0,11}| ?°\w?)", text.iloc[0]) if len(text) > 2 else None
    if not found or not text.str.endswith(found[1].strip()).all():
        return ""
    bare = text.str.removesuffix(found[1].strip()).str.strip()
    return found[1] if (numerals.is_numeral(bare, ".") | numerals.is_numeral(bare, ",")).all() else ""


def _mostly_numbers(text: pd.Series, numeric: np.ndarray, counts: np.ndarray) -> bool:
    """Whether a column is one of numbers with stray words, and not of categories such as 2, 3, 4 and 5more."""
    numbers, words = int(numeric.sum()), int((~numeric).sum())
    if text[numeric].str.fullmatch(r"0\d+").any():
        return False
    if not words:
        return True
    if numbers > 10:
        return words <= max(3, 0.2 * numbers) or text[numeric].str.contains(r"[.,]\d").sum() > words
    return numbers > 2 and counts[~numeric].sum() <= max(1, 0.01 * counts.sum())


def _check_units(column: Column, values: np.ndarray) -> None:
    text, counted = column.spellings, ~np.isnan(values) & (values != 0)
    remedy = f"Write them one way, or set {setting('numeric', column.name)} to take each as it stands."
    percent = text.str.contains("%").to_numpy()
    if (percent & counted).any() and (~percent & counted).any():
        raise column.refuse("has percentages, but also", ~percent & counted, remedy)
    priced = text.str.contains(numerals.CURRENCY).to_numpy() & counted
    if priced.any():
        currency = re.findall(numerals.CURRENCY, text[priced].iloc[0])[0]
        if (others := priced & ~text.str.contains(currency, regex=False).to_numpy()).any():
            raise column.refuse(f"has amounts in {currency}, but also", others, remedy)


def _with_gap(spec: Spec, column: Column, missing: np.ndarray) -> Spec:
    """Add how the column spells a missing value, if it has one."""
    if missing.any():
        cell = column.cells[int(missing.argmax())].as_py()
        spec["gap"] = cell.strip() if isinstance(cell, str) and not spec.get("words_are_missing") else ""
    return spec


def _ways_out(column: Column) -> str:
    return f"{setting('categorical', column.name)} or {setting('drop', column.name)}"

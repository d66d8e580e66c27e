"""Find the type of a column from its cells."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from skewlab.columns import clocks, dates, durations, numerals
from skewlab.columns.categories import as_categorical, category_key, commonest_spellings, may_share_keys
from skewlab.columns.column import Column, Spec, Values, setting
from skewlab.columns.free_text import is_free_text
from skewlab.columns.identifiers import is_named_as_identifier
from skewlab.files.cells import MISSING_AMONG_VALUES, holds, is_text, tidy_cell

_HEAD_ROWS = 2_000
_MOST_LEVELS = 30


def infer_column(column: Column, wanted: str | None = None) -> tuple[Spec, Values]:
    """A column's type and values. `wanted` is a type; or `words`, for categories or free text; or `any`, like None."""
    return infer_unless_categories(column, wanted) or as_categories(column)


def infer_unless_categories(column: Column, wanted: str | None) -> tuple[Spec, Values] | None:
    """The same, or None for categories, which are slow to list if they turn out to be an identifier."""
    if wanted == "category":
        return None
    if wanted == "date":
        if found := _infer_dates(column):
            return found
        if column.filled.any():
            raise column.refuse("is declared to hold dates, but has", column.filled, _remedy_for_words(column))
    if wanted == "duration":
        spec, values = infer_column(column, "number")
        return spec | {"duration": "days"}, values
    if wanted == "text" or (wanted in (None, "any", "words") and _is_long_text(column)):
        return _as_text(column)
    if wanted != "words":
        values = column.plain_numbers()
        if values is not None:
            spec = {"type": "number", **numerals.number_style(column.head, values, column.context.decimal or ".")}
            is_compact = wanted != "number" and spec["whole"] and _may_be_moments(column.name, values)
            if is_compact and (found := _infer_dates(column, is_compact)):
                return found
            if wanted == "number" or not (spec["whole"] and _are_codes(column, values)):
                return _with_missing_sign(spec, column, np.isnan(values)), values
        else:
            found = None if wanted == "number" else _infer_dates(column)
            if found := found or _infer_durations(column) or _infer_numbers(column, wanted == "number"):
                return found
    filled = ~column.missing_words()
    return (
        _as_text(column) if is_free_text(column.name, column.spellings[filled], column.counts[filled].sum()) else None
    )


def as_categories(column: Column) -> tuple[Spec, Values]:
    """A column's type and values as categories, with the spellings of each joined."""
    names = words = column.words()
    if not column.declared and may_share_keys(column.spellings) and not _has_lettered_codes(column):
        keys = [None if word is None else category_key(word) for word in words]
        merged = commonest_spellings(column.spellings.tolist(), keys, column.counts)
        names = [None if word is None else name for word, name in zip(words, merged, strict=True)]
    categories = as_categorical(names, column.codes)
    spec = {"type": "category", "categories": categories.categories.tolist()}
    if respelled := {word: name for word, name in zip(words, names, strict=True) if word != name}:
        spec["respelled"] = respelled
    return _with_missing_sign(spec, column, categories.isna()), categories


def _are_codes(column: Column, values: np.ndarray) -> bool:
    """Whether whole numbers are codes: written with zeros in front, or too long for a float to tell them apart."""
    largest = np.fmax.reduce(values)
    if np.isnan(largest):  # There are no numbers, so "None" and "Unknown" are words.
        return len(set(column.words())) > 1
    if largest >= 2**53:
        return bool(column.spellings[column.filled].str.fullmatch(r"\d+").all())
    if not is_text(column.cells):
        return False
    cells = pc.ascii_ltrim_whitespace(column.cells) if holds(column.cells, b" ") else column.cells
    return bool((values[pc.indices_nonzero(pc.starts_with(cells, "0")).to_numpy()] > 0).any())


def _has_lettered_codes(column: Column) -> bool:
    """Whether what looks like numbers are codes, as `250.01` is beside `V58` and `E909`. One such cell is a slip."""
    lettered = column.spellings.str.fullmatch(r"[A-Z]\d\d[\d.]*").to_numpy()
    if column.counts[lettered].sum() < 2:
        return False
    numeric = column.spellings.str.fullmatch(r"[\d.]+").to_numpy()
    return bool(
        numeric.any() and column.counts[lettered].sum() > column.counts[column.filled & ~lettered & ~numeric].sum()
    )


def _as_text(column: Column) -> tuple[Spec, Values]:
    texts = column.texts()
    return _with_missing_sign({"type": "text"}, column, texts.isna()), texts


def _is_long_text(column: Column) -> bool:
    """Whether cells too long to be values are free text. This spares listing and tidying every spelling."""
    if sum(len(cell.encode()) for cell in column.head) <= 50 * len(column.head):
        return False
    sample = column.cells.drop_null()[:_HEAD_ROWS]
    return is_free_text(column.name, pd.Series(sample.unique(), dtype="str"), len(sample))


def _infer_dates(column: Column, is_compact: bool = False) -> tuple[Spec, Values] | None:
    head = [cell for cell in column.head if cell.lower() not in MISSING_AMONG_VALUES]
    if head and not is_compact and not any(dates.date_format(cell, "dmy") for cell in head if not cell.isdecimal()):
        return None
    found, order, unread = column.dates(column.context.date_order)
    if np.isnat(found.clock).all():
        return None
    spec = {"type": "date", "order": order, **clocks.learn_dates(column.name, found)}
    values = clocks.clock_times(found, spec)
    first = tidy_cell(str(column.cells[int(np.isnat(values).argmin())].as_py()))
    spec["format"] = dates.date_format(first.removesuffix(".0"), order or "dmy") or "%Y-%m-%d"
    if "%y" in spec["format"] and "%d" not in spec["format"]:
        years = set(pd.DatetimeIndex(found.clock).year.dropna() % 100)
        if len(years) >= 20 and min(years) >= 1 and 30 <= max(years) <= 31:  # Oct-11 beside Aug-31 is a day
            return None
    if unread.any():
        # 2011-12 is no month beside 2012-13, nor is a number a date beside one that cannot be.
        are_codes = (is_compact or "%d" not in spec["format"]) and column.spellings[unread].str.contains(r"\d").any()
        if are_codes or column.counts[unread].sum() > 0.5 * column.counts[column.filled].sum():
            return None
        raise column.refuse("holds dates, but also", unread, _remedy_for_words(column))
    if not isinstance(spec["zone"], str) and (zone := re.search(f"{dates.ZONE}$", first)):
        spec["format"] = spec["format"].replace("%z", zone[0].strip())
    # These two are for `type_columns`, which takes them out of the type.
    if not isinstance(spec["zone"], int) and not np.isnat(found.offset).all():
        spec["offsets"] = np.where(np.isnat(found.offset), np.nanmedian(found.offset), found.offset)
    if len(placeholders := found.clock[np.isnat(values) & ~np.isnat(found.clock)]):
        spec["placeholders"] = str(placeholders[0].astype("M8[D]")), len(placeholders)
    return _with_missing_sign(spec, column, np.isnat(values)), values


def _may_be_moments(name: str, numbers: np.ndarray) -> bool:
    """Whether whole numbers are like 20141019063917, and unlike a day followed by a serial number."""
    if not np.fmax.reduce(numbers) > 1.9e13 or is_named_as_identifier(name):
        return False
    return bool(1.9e13 < np.nanmin(numbers[numbers > 1e12]) < 2.1e13 and not 0 < np.nanmax(numbers % 1e6) < 10_000)


def _infer_durations(column: Column) -> tuple[Spec, Values] | None:
    if column.starts_with_word or not any(map(durations.DURATION.fullmatch, column.head)):
        return None
    text = column.spellings[column.filled]
    if len(text) < 3 or durations.is_duration(text).mean() < 0.9 or _shared_unit(text):
        return None
    if len(text) <= 10 and text.str.fullmatch(r"\d+:\d+").all():  # A few such as 16:10 and 1:50 may be ratios.
        return None
    seconds = column.durations()
    if (unread := column.filled & np.isnan(seconds)).any():
        raise column.refuse("holds durations, but also", unread, _remedy_for_words(column))
    style = "days" if text.str.contains("[A-Za-z]").any() else "clock"
    values = seconds[column.codes]
    return _with_missing_sign({"type": "number", "decimal": ".", "duration": style}, column, np.isnan(values)), values


def _infer_numbers(column: Column, forced: bool) -> tuple[Spec, Values] | None:
    text = column.spellings[column.filled]
    if not forced and len(text) > 0:
        sample = text.iloc[:: len(text) // 200 + 1].tolist()
        if not any(map(numerals.MAY_BE_NUMERAL.match, sample)) or _has_lettered_codes(column):
            return None
        if column.is_bound[column.filled].all():  # Bounds alone, such as <30 and >30, name bands.
            return None
    text = column.unbounded[column.filled]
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
    exact = np.where(column.is_bound, np.nan, values)
    numeric_text = column.spellings[~np.isnan(exact)]
    sample = [*numeric_text[:20], *numeric_text[numeric_text.str.len().nlargest(3).index]]
    spec = {"type": "number", **numerals.number_style(sample, exact, mark)}
    spec |= {"unit": unit} if unit else {}
    spec |= {"words_are_missing": int(column.counts[words].sum())} if words.any() else {}
    values = values[column.codes]
    return _with_missing_sign(spec, column, np.isnan(values)), values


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
    if numbers <= _MOST_LEVELS and counts[~numeric].sum() > max(numbers, 0.2 * counts.sum()):
        return False  # a scale of which a common word, such as "some", is one step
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


def _with_missing_sign(spec: Spec, column: Column, missing: np.ndarray) -> Spec:
    """Add how the column spells a missing value, if it has one."""
    if missing.any():
        cell = column.cells[int(missing.argmax())].as_py()
        spec["gap"] = cell.strip() if isinstance(cell, str) and not spec.get("words_are_missing") else ""
    return spec


def _remedy_for_words(column: Column) -> str:
    return f"Correct or empty these cells, list such words in dataset.missing, or set {_ways_out(column)}."


def _ways_out(column: Column) -> str:
    return f"{setting('categorical', column.name)} or {setting('drop', column.name)}"

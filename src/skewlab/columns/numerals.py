"""Numbers as people write them: `1,234.5`, `1.234,5`, `$40`, `(40)`, `12%`."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.files.cells import MISSING_AMONG_VALUES, distinct, holds, is_text

_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_GROUPERS = _SPACES + "'\N{RIGHT SINGLE QUOTATION MARK}"
_MINUS = "-\N{MINUS SIGN}\N{EN DASH}"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽元]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_MISSING_SPELLINGS = sorted(
    {spelled for word in MISSING_AMONG_VALUES for spelled in (word, word.upper(), word.title())} | {"NaN"}
)
MAY_BE_NUMERAL = re.compile(rf"(?:\W|{CURRENCY})*(?:\d|∞|(?i:inf))")
_BARE = re.compile(r"-?\d*\.?\d*")
_MISSING_CELLS = pa.array(_MISSING_SPELLINGS)


def _pattern(mark: str) -> str:
    group, point = f"[{'.' if mark == ',' else ','}{_GROUPERS}]", re.escape(mark)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)"
    money, space, sign = f"(?:{CURRENCY}[{_SPACES}]*)", f"[{_SPACES}]*", f"[{_MINUS}+]"
    amount = rf"{money}?{digits}(?:{space}(?:%|{CURRENCY}))?"
    signed = rf"{sign}?{amount}|{money}{sign}{digits}|{digits}-|\({amount}\)|{money}\({digits}\)"
    return rf"'?(?:{signed}|{sign}?{digits}[eE][-+]?[0-9]+|{sign}?(?i:inf|infinity|∞))"


_PATTERNS = {mark: f"^(?:{_pattern(mark)})$" for mark in ".,"}


def plain_numbers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The values of a column of missing values and numbers as a program writes them; else None. The quick way."""
    if not is_text(cells):
        return cells.cast(pa.float64(), safe=False).to_numpy()
    head = cells.slice(0, 200)
    for prepare in (
        lambda same: same,
        _missing_as_null,
        lambda padded: _missing_as_null(pc.ascii_trim_whitespace(padded)),
    ):
        for kind in (pa.int32(), pa.float64()):  # Integers are read faster.
            try:
                if len(cells) > len(head):
                    prepare(head).cast(kind)  # A cast that fails is slow, so let it fail on a few.
                if kind == pa.float64() or (len(cells) > len(head) and not holds(cells, b"x", b"X")):  # 0x1F is a code.
                    return np.concatenate(
                        [part.cast(kind).to_numpy(False) for part in prepare(cells).chunks], dtype=float
                    )
            except pa.ArrowInvalid:
                continue
    return None


def is_numeral(spellings: pd.Series, mark: str) -> np.ndarray:
    """For each spelling, whether it is a number when `mark` is the decimal mark."""
    return np.asarray(pc.match_substring_regex(pa.array(spellings), _PATTERNS[mark]))


def parse_numerals(spellings: pd.Series, mark: str) -> np.ndarray:
    """The value of each spelling, or NaN where it is no number. `12%` is 0.12, as in a spreadsheet."""
    text = spellings.where(is_numeral(spellings, mark))
    digits = text.str.replace(CURRENCY, "", regex=True).str.replace("\N{MINUS SIGN}", "-")
    digits = digits.str.replace(f"^[^0-9{mark}]+|[^0-9]+$|[^0-9eE+{mark}-]", "", regex=True).str.replace(",", ".")
    digits = digits.mask(text.str.contains("%"), digits + "e-2").mask(digits == "", "inf")
    values = np.asarray(pa.array(digits).cast(pa.float64()).fill_null(np.nan))
    return np.where(text.str.contains(f"^[^0-9]*[{_MINUS}(]|-$"), -values, values)


def without_bounds(spellings: pd.Series) -> pd.Series:
    """The spellings with `>20`, `<= 5` and `10+` as bare numbers."""
    if not spellings.str.contains("[<>≤≥+]").any():
        return spellings
    return spellings.str.replace(r"^[<>≤≥]=? ?([^=])|(\d%?)\+( \D+)?$", r"\1\2\3", regex=True)


def past_bound(spelling: str, bound: float) -> float:
    """A value that keeps the order: half a last digit past the bound, so `>20` is 20.5 and `<0.5` is 0.45."""
    if spelling.startswith(("<=", ">=", "≤", "≥")) or not np.isfinite(bound):
        return bound
    exact = Decimal(str(bound)).normalize()
    step = Decimal("0.5").scaleb(min(int(exact.as_tuple().exponent), -2 if "%" in spelling else 0))
    return float(exact - step if spelling.startswith("<") else exact + step)


def marks_shown(columns: Iterable[pa.ChunkedArray]) -> set[str]:
    """The decimal marks that the first rows of some columns leave no doubt about."""
    chunks = [chunk for cells in columns if is_text(cells) for chunk in cells.slice(0, 300).chunks]
    sample = pa.chunked_array(chunks, pa.string())[:200_000]
    spellings, _ = distinct(sample)
    spellings = spellings[spellings.str.contains("[.,][0-9]")]
    point, comma = is_numeral(spellings, "."), is_numeral(spellings, ",")
    return {mark for mark, sure in ((".", point & ~comma), (",", comma & ~point)) if sure.any()}


def number_style(spellings: Sequence[str], values: np.ndarray, mark: str) -> dict[str, Any]:
    """How a column writes its numbers, from some of its spellings and a sample of its values."""
    style: dict[str, Any] = {"decimal": mark}
    for spelling in spellings:
        if _BARE.fullmatch(spelling) and not (mark in spelling and spelling.endswith("0")) and mark == ".":
            continue
        if not (parts := re.fullmatch(r"(\D*?)([.,]?\d(?:.*\d)?)\.?(\D*)", spelling)):
            continue
        whole, _, fraction = parts[2].partition(mark)
        found = {"prefix": parts[1].lstrip("'"), "suffix": parts[3], "thousands": re.sub(r"\d", "", whole)[:1]}
        for key, text in found.items():
            unsigned = re.sub(f"[{_MINUS}+()]", "", text)
            if unsigned not in ("", "e", "E"):
                style.setdefault(key, unsigned)
        if fraction.isdecimal() and fraction.endswith("0"):
            style["padded"] = max(style.get("padded", 0), len(fraction))
    shift = 2 if "%" in style.get("suffix", "") else 0
    decimals = _decimals(values[:: len(values) // 20_000 + 1].copy())
    style |= {"whole": decimals == 0, "decimals": max(decimals - shift, style.get("padded", 0))}
    is_binary = decimals == 0 and np.fmin.reduce(values) >= 0 and np.fmax.reduce(values) <= 1
    return style | {"binary": True} if is_binary else style


def _decimals(values: np.ndarray) -> int:
    """The fewest decimals that hold every value; 324, which holds any double, when 15 do not."""
    decimals = 0
    with np.errstate(over="ignore", invalid="ignore"):
        for part in (values[:200], values[200:]):
            while decimals <= 15 and (np.abs(np.round(part, decimals) - part) > 0).any():
                decimals += 1
    return decimals if decimals <= 15 else 324


def _missing_as_null(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(cells, _MISSING_CELLS), None, cells)

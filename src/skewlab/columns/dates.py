"""Dates as people write them."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}"
_DATE = re.compile(
    r"(?P<weekday>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    rf"(?P<date>\d{{1,4}}(?P<mark>[-/])\d\d?(?P=mark)\d{{1,4}}|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d"
    rf"|\d{{4}}\.\d\d?\.\d\d?|\d{{4}}年\d\d?月\d\d?日|(?:19|20)\d\d-\d\d|{_MONTH}[- ]\d{{4}}"
    rf"|\d{{1,4}}[-/. ]*{_MONTH}[-/., ]*\d{{2,4}}|{_MONTH}\.? \d\d?,? \d{{4}})"
    r"(?:(?P<joint>T|,? +)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?"
    r"(?P<noon> ?[AaPp][Mm])?(?P<zone> ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?"
)
_MOST_FORMATS = 12


def date_format(spelling: str, order: str) -> str | None:
    """The `strptime` format of a spelling, or None. `order` settles only what the spelling leaves open."""
    found = _DATE.fullmatch(spelling)
    if not found:
        return None
    pieces = re.split(r"([0-9]+|[A-Za-z]+)", found["date"])
    parts = pieces[1::2]
    if len(parts[0]) == 4 and parts[0].isdecimal():
        order = "ymd"
    elif parts[0].isalpha():
        order = "mdy" if len(parts) == 3 else "my"
    elif parts[1].isalpha():
        order = "dmy"
    for index, (part, role) in enumerate(zip(parts, order, strict=False)):
        month = "%m" if part.isdecimal() else "%b" if len(part) == 3 else "%B"
        pieces[2 * index + 1] = {"d": "%d", "m": month, "y": "%Y" if len(part) == 4 else "%y"}[role]
    weekday = re.sub(r"\w+", lambda name: "%a" if len(name[0]) == 3 else "%A", found["weekday"] or "")
    text = weekday + "".join(pieces)
    if found["joint"]:
        text += found["joint"] + ("%I:%M" if found["noon"] else "%H:%M")
        text += (":%S" if found["seconds"] else "") + (".%f" if found["fraction"] else "")
        text += re.sub(r"\S+", "%p", found["noon"] or "")
        text += re.sub(r"Z|[-+].*", "%z", found["zone"] or "")
    return text


def iso_dates(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The values of a column that holds only blanks and ISO dates; else None. The quick way."""
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            cells.slice(0, 200).cast(kind)
            return cells.cast(kind).to_numpy()
        except pa.ArrowInvalid:
            continue
    return None


def parse_dates(spellings: pd.Series, order: str) -> np.ndarray:
    """The moment that each spelling means, in UTC if it has a zone, or NaT. The formats may be mixed."""
    values = np.full(len(spellings), "NaT", dtype="datetime64[us]")
    tried: set[str] = set()
    while len(tried) < _MOST_FORMATS:
        left = np.flatnonzero(np.isnat(values))
        shapes = spellings.iloc[left[:1000]].str.replace(r"[0-9]", "1", regex=True).unique()
        formats = (date_format(shape, order) for shape in shapes)
        form = next((form for form in formats if form and form not in tried), None)
        if form is None:
            break
        tried.add(form)
        parsed = pd.to_datetime(spellings.iloc[left], format=form, errors="coerce", utc=True)
        values[left] = parsed.dt.tz_localize(None).to_numpy("datetime64[us]")
    return values


def needs_order(spellings: pd.Series) -> bool:
    """Whether any spelling leaves the order of day and month open."""
    return bool(spellings.str.match(r"(?:\D+ )?\d\d?[-/.] ?\d").any())

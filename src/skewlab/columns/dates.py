"""Dates as people write them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.files.cells import is_text

_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}"
ZONE = r" ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d){0,2})"
_DATE = re.compile(
    r"(?P<weekday>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    rf"(?P<date>\d{{1,4}}(?P<mark>[-/])\d\d?(?P=mark)\d{{1,4}}|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d"
    rf"|\d{{4}}\.\d\d?\.\d\d?|\d{{4}}年\d\d?月\d\d?日|{_MONTH}(?:[- ]?\d{{4}}|-\d\d)"
    rf"|{_YEAR}(?:[-/M]\d\d|年\d\d?月|[- ]?Q\d)|(?:\d\d?/|Q\d[- ]){_YEAR}"
    rf"|\d{{1,4}}[-/. ]*{_MONTH}[-/., ]*\d{{2,4}}|{_MONTH}\.? \d\d?,? \d{{4}})"
    r"(?:(?P<joint>T|,? +)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?"
    rf"(?P<noon> ?[AaPp][Mm])?(?P<zone>{ZONE})?)?"
)
_MOST_FORMATS = 12


class Dates(NamedTuple):
    """Dates as written: the time on the clock, its offset from UTC or NaT, and whether the year has two digits."""

    clock: np.ndarray
    offset: np.ndarray
    is_short: np.ndarray

    @classmethod
    def of(cls, clock: np.ndarray) -> "Dates":
        """Dates with whole years and no zone."""
        return cls(clock, np.full(len(clock), "NaT", "m8[us]"), np.zeros(len(clock), bool))


def date_format(spelling: str, order: str) -> str | None:
    """The `strptime` format of a spelling, with `%q` for a quarter; or None. `order` settles what it leaves open."""
    if compact := re.fullmatch(r"\d{8}(T?)\d{6}(Z?)", spelling):
        return f"%Y%m%d{compact[1]}%H%M%S{compact[2] and '%z'}"
    found = _DATE.fullmatch(spelling)
    if not found:
        return None
    pieces = re.split(r"([0-9]+|[A-Za-z]{2,})", found["date"])
    parts = pieces[1::2]
    if len(parts[0]) == 4 and parts[0].isdecimal():
        order = "ymd"
    elif parts[0].isalpha() or len(parts) == 2:
        order = "mdy" if len(parts) == 3 else "my"
    elif parts[1].isalpha():
        order = "dmy"
    for index, (part, role) in enumerate(zip(parts, order, strict=False)):
        number = "%q" if "Q" in spelling else "%m"
        month = number if part.isdecimal() else "%b" if len(part) == 3 or part.lower() == "sept" else "%B"
        pieces[2 * index + 1] = {"d": "%d", "m": month, "y": "%Y" if len(part) == 4 else "%y"}[role]
    weekday = re.sub(r"\w+", lambda name: "%a" if len(name[0]) == 3 else "%A", found["weekday"] or "")
    text = weekday + "".join(pieces)
    if found["joint"]:
        text += found["joint"] + ("%I:%M" if found["noon"] else "%H:%M")
        text += (":%S" if found["seconds"] else "") + (".%f" if found["fraction"] else "")
        text += re.sub(r"\S+", "%p", found["noon"] or "")
        text += re.sub(r"\S+", "%z", found["zone"] or "")
    return text


def iso_dates(cells: pa.ChunkedArray) -> Dates | None:
    """The values of a column that holds only blanks and ISO dates; else None. The quick way."""
    for zone in (None, "UTC") if is_text(cells) else ():
        try:
            cells.slice(0, 200).cast(pa.timestamp("us", zone))
            moments = cells.cast(pa.timestamp("us", zone)).to_numpy()
            if zone is None:
                return Dates.of(moments)
            clock = pc.ascii_rtrim(pc.ascii_rtrim(cells, "0123456789:"), "+-Z").cast(pa.timestamp("us")).to_numpy()
            return Dates.of(clock)._replace(offset=clock - moments)
        except pa.ArrowInvalid:
            continue
    return None


def parse_dates(spellings: pd.Series, order: str) -> Dates:
    """The date that each spelling means, or NaT. The formats may be mixed."""
    dates = Dates.of(np.full(len(spellings), "NaT", dtype="datetime64[us]"))
    spellings, tried = spellings.str.replace(r"(?i)(sep)t\b", r"\1", regex=True), set[str]()
    while len(tried) < _MOST_FORMATS:
        left = np.flatnonzero(np.isnat(dates.clock))
        head = spellings.iloc[left[:1000]]
        examples = head[~head.str.replace(r"[0-9]", "1", regex=True).duplicated()]
        formats = (date_format(spelling, order) for spelling in examples)
        form = next((form for form in formats if form and form not in tried), None)
        if form is None:
            break
        tried.add(form)
        text, bare = spellings.iloc[left], form.replace("%q", "%m").removesuffix("%z").rstrip()
        if form.endswith("%z"):
            clocks = text.str.replace(f"{ZONE}$", "", regex=True)
            zones, text = text.str.replace(f"^.*?({ZONE})?$", r"\1", regex=True), clocks
            dates.offset[left] = zones.map({zone: _offset(zone) for zone in zones.unique()}).to_numpy("m8[us]")
        if "%f" in form:  # nanoseconds do not reach the year 9999
            text = text.str.replace(r"(\.\d{6})\d+", r"\1", regex=True)
        clock = pd.to_datetime(text, format=bare, errors="coerce").to_numpy("datetime64[us]")
        if "%q" in form:  # The quarter was read as a month.
            quarter = clock.astype("M8[M]") - clock.astype("M8[Y]")
            clock = np.where(
                quarter < np.timedelta64(4, "M"), clock.astype("M8[Y]") + 3 * quarter, np.datetime64("NaT", "M")
            )
        dates.clock[left], dates.is_short[left] = clock, ("%y" in form) & ~np.isnat(clock)
        dates.offset[left[np.isnat(clock)]] = "NaT"
    return dates


def _offset(zone: str) -> np.timedelta64:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    minutes = 60 * int(digits[:2]) + int(digits[2:4])
    return np.timedelta64("NaT" if not zone else -minutes if "-" in zone else minutes, "m")


def needs_order(spellings: pd.Series) -> bool:
    """Whether any spelling leaves the order of day and month open."""
    return bool(spellings.str.match(r"(?:\D+ )?\d\d?[-/.] ?\d\d?\D").any())

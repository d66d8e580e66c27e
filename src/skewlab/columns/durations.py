"""Durations and times of day as people write them, read as seconds."""

import re

import numpy as np
import pandas as pd

_CLOCK = r"\d{1,4}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
_AMOUNT = r"\d+(?:\.\d+)? ?(?:days?|hours?|hr|h|minutes?|min|seconds?|sec)"
DURATION = re.compile(
    rf"-?(?:\d+ days?,? \+?)?{_CLOCK}"  # as pandas, Python and spreadsheets write them
    rf"|-?{_AMOUNT}(?:,? {_AMOUNT})*|\d+h ?\d+m(?: ?\d+s)?|\d+m ?\d+s"
    r"|P\d+D|P(?:\d+D)?T(?:\d+H)?(?:\d+M)?(?:[\d.]+S)?"  # ISO 8601
)


def is_duration(spellings: pd.Series) -> np.ndarray:
    """For each spelling, whether it is like `0 days 23:51:00`, `23:51`, `1h 30m` or `PT90M`."""
    return spellings.str.fullmatch(DURATION.pattern).to_numpy()


def parse_durations(spellings: pd.Series) -> np.ndarray:
    """The seconds that each spelling means, or NaN."""
    text = spellings.where(is_duration(spellings))
    text = text.mask(text.str.count(":") == 1, text + ":00")
    if (is_iso := text.str.startswith("P")).any():  # pandas' reader of ISO 8601 gives up at PT100M.
        text = text.mask(is_iso, text.str.replace("[PT]", "", regex=True).str.lower().str.replace("d", "D"))
    return pd.to_timedelta(text, errors="coerce").dt.total_seconds().to_numpy()


def spell_duration(seconds: float, style: str) -> str:
    """Write seconds in the style `clock`, as 47:51:00, or `days`, as 1 days 23:51:00."""
    if style == "days":
        return str(pd.Timedelta(round(seconds), "s"))
    minutes, rest = divmod(round(abs(seconds)), 60)
    return f"{'-' if seconds < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{rest:02}"

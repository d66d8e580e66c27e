"""What a column's dates mean: their century, which of them stand for "none", and whose clock they show.

Training decides each, and stores it in the column's type.

latest
    The last day that a two-digit year can mean, or `today`. If training had no such year, the last of 2068.
real_days
    The placeholders that are real dates in this column. None if all are.
zone
    The zone of all training rows, as minutes from UTC or as a name; None if they had none, or several.
"""

import datetime
import re
import zoneinfo
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.dates import Dates
from skewlab.columns.identifiers import NAMED_AS_BIRTH, name_words

DEFAULT_LATEST = "2068-12-31"
_NAMED_AS_FUTURE = re.compile(r"\b(?:exp|expir\w*|due|matur\w*|ends?|until|valid|renew\w*)\b|到期")
# The first and last days of calendars and databases, each with its neighbours, which other zones show.
_ENDS = ["1601", "1677-09-21", "1753", "1800", "1899-12-30", "1900", "1901", "1904", "1970", "2079-06-06", "2099"]
_ENDS += ["2100", "2101", "2200", "2262-04-11"]
_PLACEHOLDERS = (np.array(_ENDS, "M8[D]")[:, None] + np.arange(-1, 2)).ravel()
_FIRST_REAL, _LAST_REAL = np.datetime64("0002-01-01"), np.datetime64("2998-12-31")


def learn_dates(name: str, dates: Dates) -> dict[str, Any]:
    """The keys for a column of training."""
    keys: dict[str, Any] = {"latest": _latest(name, dates.clock[dates.is_short])} if dates.is_short.any() else {}
    keys["real_days"] = _real_days(_in_century(dates, keys))
    zoned = ~np.isnat(dates.offset)
    zoned[zoned] = ~is_placeholder(dates.clock[zoned], keys)
    return keys | {"zone": _zone(dates.clock[zoned], dates.offset[zoned])}


def clock_times(dates: Dates, spec: Mapping[str, Any]) -> np.ndarray:
    """Each row's time on its own clock. UTC is nobody's own, so a row goes to or from it to agree with training."""
    clock = _in_century(dates, spec)
    clock = np.where(is_placeholder(clock, spec), np.datetime64("NaT", "us"), clock)
    zone = spec["zone"]
    if zone == 0:
        return np.where(np.isnat(dates.offset), clock, clock - dates.offset)
    if zone is not None and (in_utc := dates.offset == np.timedelta64(0, "us")).any():
        clock[in_utc] = pd.DatetimeIndex(clock[in_utc], tz="UTC").tz_convert(time_zone(zone)).tz_localize(None)
    return clock


def is_placeholder(clock: np.ndarray, spec: Mapping[str, Any]) -> np.ndarray:
    """For each date, whether it stands for "none", as 9999-12-31 does."""
    if spec["real_days"] is None:
        return np.zeros(len(clock), bool)
    days, listed = clock.astype("M8[D]"), np.setdiff1d(_PLACEHOLDERS, np.array(spec["real_days"], "M8[D]"))
    return np.isin(days.view("int64"), listed.view("int64")) | (days < _FIRST_REAL) | (days > _LAST_REAL)


def time_zone(zone: int | str) -> datetime.tzinfo:
    """The zone that a type's `zone` names."""
    return zoneinfo.ZoneInfo(zone) if isinstance(zone, str) else datetime.timezone(datetime.timedelta(minutes=zone))


def _latest(name: str, clock: np.ndarray) -> str:
    """Nobody is born in the future. Other columns end in their widest run of coming years without a date."""
    if _NAMED_AS_FUTURE.search(name_words(name)):
        return DEFAULT_LATEST
    years, now = np.unique(pd.DatetimeIndex(clock).year), datetime.date.today().year
    edges = np.r_[now, years[years > now], years[0] + 100]
    gaps = np.diff(edges)
    if NAMED_AS_BIRTH.search(name_words(name)) or gaps.max() < 10:
        return "today"
    widest = gaps.argmax()
    return DEFAULT_LATEST if widest == len(gaps) - 1 else f"{edges[widest] + gaps[widest] // 2}-12-31"


def _in_century(dates: Dates, spec: Mapping[str, Any]) -> np.ndarray:
    if not dates.is_short.any():
        return dates.clock
    # East of here it is already tomorrow.
    is_late = dates.is_short & (dates.clock >= np.datetime64(spec.get("latest", DEFAULT_LATEST), "D") + 2)
    return np.where(is_late, pd.DatetimeIndex(dates.clock) - pd.DateOffset(years=100), dates.clock)


def _real_days(clock: np.ndarray) -> list[str]:
    """The placeholders that lie among the other dates: within ten of their usual steps, or from one to ten years."""
    days = np.sort(pd.unique(clock.astype("M8[D]").view("int64"))).view("M8[D]")
    others = days[~np.isnat(days) & ~is_placeholder(days, {"real_days": []})].view("int64")
    if not len(others):  # as when times of day are stored on the first day of 1900
        return _PLACEHOLDERS[np.isin(_PLACEHOLDERS, days)].astype(str).tolist()
    reach = np.clip(10 * np.median(np.diff(others, prepend=others[0])), 366, 3660)
    return [str(day) for day in _PLACEHOLDERS if np.abs(others - day.astype("int64")).min() <= reach]


def _zone(clock: np.ndarray, offset: np.ndarray) -> int | str | None:
    """The one offset of some rows, or the first zone whose daylight saving gives them their two."""
    minutes = pd.unique(offset) // np.timedelta64(1, "m")
    if len(minutes) != 2:
        return int(minutes[0]) if len(minutes) == 1 else None
    daily = ~pd.DataFrame({"day": clock.astype("M8[D]"), "offset": offset}).duplicated().to_numpy()
    moments = pd.DatetimeIndex(clock[daily] - offset[daily], tz="UTC").to_pydatetime()
    rows = list(zip(moments, offset[daily].tolist(), strict=True))
    for name in sorted(zoneinfo.available_timezones()):
        zone = time_zone(name)
        if all(moment.astimezone(zone).utcoffset() == ahead for moment, ahead in rows):
            return name
    return None

"""Write typed values as the user's file writes them."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.columns.clocks import time_zone
from skewlab.columns.column import Spec
from skewlab.columns.durations import spell_duration
from skewlab.data.schema import Schema

EXACT_DIGITS = 15  # that a float holds as a whole number


def spell(features: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Features as text, with each column's own marks, units, decimals, date format and sign for a missing value."""
    specs = {spec["name"]: spec for spec in schema.columns}
    columns = {name: _spell_column(values, specs[name]) for name, values in features.items()}
    return pd.DataFrame(columns, index=features.index, dtype="str")


def as_given(new: pd.DataFrame, typed: pd.DataFrame, given: pd.DataFrame, specs: Sequence[Spec]) -> pd.DataFrame:
    """New typed rows with the names, dtypes and spellings of the DataFrame `given`, whose typed form is `typed`."""
    columns = {}
    for position, spec in enumerate(specs):
        values, real = new.iloc[:, position], given.iloc[:, position]
        if spec["type"] in ("category", "text"):
            known = typed.iloc[:, position]
            first = np.flatnonzero(~known.duplicated())
            values = real.iloc[first[pd.Index(known.iloc[first].astype("str")).get_indexer(values.astype("str"))]]
        else:
            values = _in_same_form(values, real, spec)
        columns[position] = values.reset_index(drop=True).astype(real.dtype)
    return pd.DataFrame(columns).set_axis(given.columns, axis="columns")


def _in_same_form(values: pd.Series, real: pd.Series, spec: Spec) -> pd.Series:
    """Numbers or moments as the kind of object that the `real` column holds."""
    example = next(iter(real.dropna()), None)
    if isinstance(example, str):
        spelled = pd.Series(_spell_column(values, spec), index=values.index)
        return spelled if "gap" in spec and real.notna().all() else spelled.where(values.notna())
    if spec["type"] == "date" and isinstance(example, Real):
        return values.dt.strftime(spec["format"]).astype(float).fillna(np.nan if real.hasnans else 99991231235959)
    if isinstance(example, Decimal):
        return values.map(lambda value: None if np.isnan(value) else round(Decimal(value), spec["decimals"]))
    if isinstance(example, datetime.time):
        return pd.to_datetime(values.round(), unit="s").dt.time.where(values.notna(), None)
    if isinstance(example, datetime.datetime):
        return values.dt.tz_localize(example.tzinfo, ambiguous=False, nonexistent="shift_forward")
    if isinstance(example, datetime.date):
        return values.dt.date.where(values.notna(), None)
    if "duration" in spec:
        return pd.to_timedelta(values, unit="s").dt.floor("s" if spec.get("whole") else "ns")
    return values.round() if real.dtype.kind in "iu" else values


def _spell_column(values: pd.Series, spec: Spec) -> Any:
    codes, found = pd.factorize(values)
    if "duration" in spec:
        spellings = pa.array([spell_duration(seconds, spec["duration"]) for seconds in found], pa.string())
    elif spec["type"] == "number":
        spellings = spell_numbers(found.to_numpy(float), spec)
    elif spec["type"] == "date":
        spellings = pa.array(_spell_dates(found, spec), pa.string())
    else:
        spellings = pa.array(found.tolist(), pa.string())
    return pd.array(spellings.take(pa.array(codes, mask=codes < 0)).fill_null(spec.get("gap", "")), dtype="str")


def _spell_dates(clock: pd.DatetimeIndex, spec: Spec) -> list[str]:
    """The format has `%z` only under daylight saving; any other zone stands in it as it was written."""
    form, zone = spec["format"].replace("%q", "%%q"), time_zone(spec["zone"] or 0)
    moments = clock.round("us" if "%f" in form else "s").tz_localize(zone, ambiguous=False, nonexistent="shift_forward")
    texts = [f"{text[:-2]}:{text[-2:]}" if "%z" in form else text for text in moments.strftime(form)]
    return [text.replace("%q", str(quarter)) for text, quarter in zip(texts, clock.quarter, strict=True)]


def spell_numbers(values: np.ndarray, style: Spec) -> pa.Array:
    """Write finite values as their column does."""
    prefix, suffix = style.get("prefix", ""), style.get("suffix", "")
    whole, fraction = _digits(np.abs(values) * (100 if "%" in suffix else 1), style["decimals"])
    is_zero = pc.and_(pc.equal(whole, "0"), pc.equal(fraction, ""))
    sign = pc.if_else(pc.and_not(pa.array(values < 0), is_zero), "-", "")
    if mark := style.get("thousands"):
        whole = pc.utf8_reverse(pc.replace_substring_regex(pc.utf8_reverse(whole), r"(\d{3})\B", rf"\1{mark}"))
    fraction = pc.utf8_rpad(fraction, style.get("padded", 0), "0")
    point = pc.if_else(pc.equal(fraction, ""), "", style["decimal"])
    return pc.binary_join_element_wise(sign, prefix, whole, point, fraction, suffix, "")


def _digits(sizes: np.ndarray, decimals: int) -> tuple[pa.Array, pa.Array]:
    """The digits before the decimal mark, and those after it without trailing zeros."""
    if decimals > EXACT_DIGITS or sizes.max(initial=0) >= 10.0 ** (EXACT_DIGITS - decimals):
        parts = [np.format_float_positional(size, decimals, trim="-").partition(".") for size in sizes]
        return pa.array([part[0] for part in parts], pa.string()), pa.array([part[2] for part in parts], pa.string())
    parted = np.divmod(np.rint(sizes * 10**decimals).astype(np.int64), 10**decimals)
    whole, fraction = (pa.array(part).cast(pa.string()) for part in parted)
    return whole, pc.utf8_rtrim(pc.utf8_lpad(fraction, decimals, "0"), "0")

"""Read formats that store values and not text: workbooks, Parquet, and DataFrames."""

import datetime
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.cells import OpenTable, batched, tidy_name
from skewlab.files.layout import HEAD_ROWS, find_layout, table_rows, trimmed
from skewlab.files.options import Options


def read_workbook(stream: IO[bytes], source: str, options: Options, known: Collection[str]) -> OpenTable:
    """Open the sheet that is named, or the only one that holds a table, or the only one with the `known` columns."""
    import python_calamine

    try:
        with stream:
            book = python_calamine.CalamineWorkbook.from_filelike(stream)
        if options.sheet is not None and options.sheet not in book.sheet_names:
            hint = did_you_mean(options.sheet, book.sheet_names)
            raise Refusal(f'{source} has no sheet "{options.sheet}". {hint} Set dataset.sheet.')
        names = book.sheet_names if options.sheet is None else [options.sheet]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except python_calamine.CalamineError as error:
        raise Refusal(f"{source} cannot be opened as a workbook ({error}). Save it again, or as CSV.") from error
    filled = [name for name, sheet in sheets.items() if sheet.height > 1] or names[:1]
    tables = {name: _read_sheet(sheets[name], source, options, known) for name in filled}
    folded = {name.casefold() for name in known}
    matches = {name: sum(tidy_name(cell).casefold() in folded for cell in tables[name].header) for name in filled}
    fitting = [name for name in filled if matches[name] == max(matches.values())]
    fitting = [name for name in fitting if len(tables[name].header) > 1] or fitting
    if len(fitting) > 1:
        raise Refusal(f"{source} has a table in each of the sheets {', '.join(fitting)}. Set dataset.sheet to one.")
    if len(tables) > 1:
        tables[fitting[0]].notes.append(f'The sheet "{fitting[0]}" of {source} was read; dataset.sheet picks another.')
    return tables[fitting[0]]


def read_parquet(stream: IO[bytes], source: str) -> OpenTable:
    """Open a Parquet file."""
    from pyarrow import parquet

    file = parquet.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 16)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]

    def batches() -> Iterable[pa.Table]:
        with stream:
            for batch in file.iter_batches(max(1, 2_000_000 // max(1, len(names))), columns=names):
                yield pa.table([_plain(cells) for cells in pa.table(batch).columns], names=names)

    declared = {field.name: "duration" for field in file.schema_arrow if pa.types.is_duration(field.type)}
    return OpenTable(source, names, iter(batches()), declared=declared, expected_rows=file.metadata.num_rows)


def frame_cells(values: pd.Series) -> pa.ChunkedArray:
    """A DataFrame's column as a file's cells."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return frame_cells(values.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if values.dtype.kind == "c":
        raise Refusal(f'Complex data not supported, as in "{values.name}". Give its real and imaginary parts.')
    if values.dtype == object:
        values = values.infer_objects()
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    elif isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    elif isinstance(values.dtype, pd.IntervalDtype):
        values = values.astype("str")
    elif values.dtype == np.longdouble:
        values = values.astype(float)
    if values.dtype.kind == "b":
        return pa.chunked_array([pc.if_else(pa.array(values), "True", "False")])
    if values.dtype == object:
        values = values.map(_spelled, na_action="ignore").astype("str")
    cells = pa.array(values, from_pandas=True)
    return _plain(cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]))


def _read_sheet(sheet: Any, source: str, options: Options, known: Collection[str]) -> OpenTable:
    stored = list(enumerate(sheet.to_python(skip_empty_area=False), 1))[options.skip or 0 :]
    head = [(line, [_spelled(cell) for cell in cells]) for line, cells in stored[:HEAD_ROWS]]
    layout = find_layout(head, source, options.header, known)
    rows = ((line, [_spelled(cell) for cell in cells]) for line, cells in stored if line > layout.last_line)
    batches = trimmed(batched(table_rows(rows, layout, source), layout.width), layout, source)
    return OpenTable(source, layout.header, batches, expected_rows=len(stored), notes=layout.notes)


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return str(float(value)).removesuffix(".0") if isinstance(value, float | Fraction) else str(value)


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Integers and doubles as they are, and all else as text."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _plain(cells.cast(kind.value_type))
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return cells
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return cells.cast(pa.string()).cast(pa.float64())  # Through text, so that a float32's 0.1 stays 0.1.
    if pa.types.is_duration(kind):
        return pa.chunked_array([pa.array(cells.to_pandas().dt.total_seconds())])
    if pa.types.is_timestamp(kind) and kind.tz:
        return _with_zone(cells.cast(pa.timestamp("us", kind.tz), safe=False))
    if pa.types.is_timestamp(kind):
        text = cells.cast(pa.timestamp("us"), safe=False).cast(pa.string())
        return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "")
    if pa.types.is_nested(kind) or kind in (pa.binary(), pa.large_binary()) or isinstance(kind, pa.BaseExtensionType):
        return pa.chunked_array([[None if cell is None else str(cell) for cell in cells.to_pylist()]], pa.string())
    return cells.cast(pa.string())


def _with_zone(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Moments as their local clock and its offset. Arrow's own cast is slow, and has no zones on Windows."""
    moments = pd.DatetimeIndex(cells.to_pandas())
    # A placeholder in the year 1 or 9999 may have no local time.
    ordinary = moments.where((moments > "0002-01-01T00:00Z") & (moments < "9999-01-01T00:00Z"))
    offsets = (ordinary.tz_localize(None) - ordinary.tz_convert(None)).fillna(pd.Timedelta(0)).round("min")
    codes, found = pd.factorize(offsets // pd.Timedelta(1, "min"))
    zones = pa.array([f"{'-' if at < 0 else '+'}{abs(at) // 60:02}:{abs(at) % 60:02}" for at in found], pa.string())
    clock = pa.chunked_array([pa.array(moments.tz_convert(None) + offsets).cast(pa.string())])
    return pc.binary_join_element_wise(pc.replace_substring(clock, ".000000", ""), zones.take(codes), "")

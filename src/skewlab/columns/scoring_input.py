"""Read rows to be scored, by the types that the model was trained with."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from skewlab.columns.column import Spec
from skewlab.columns.labels import label_key
from skewlab.columns.matching import TypedReader, match_names, names_by_place, open_like
from skewlab.data.errors import Refusal
from skewlab.files.cells import OpenTable, text_frame
from skewlab.files.options import Options, read_options
from skewlab.files.stored import frame_cells

_CELLS_A_CHUNK = 1_000_000
_MISSING_TO_PANDAS = {"na", "n/a", "none"}


def read_for_scoring(
    path: str | Path, schema: Mapping[str, Any], options: Mapping[str, Any] | None = None, chunk_rows: int | None = None
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Stream a file as chunks of (its own cells as text, the typed features in training order).

    Every data row is given, with or without a label, indexed from 0. A category that training did not see keeps its
    spelling. The cells' `attrs` hold the file's `separator` (None unless it is delimited) and the reader's `notes`.

    Parameters
    ----------
    path
        The file, in any format that training reads.
    schema
        `Dataset.schema` of the training data.
    options
        Any of `sheet`, `header`, `skip`, `separator`, `decimal`, `date_order` and `missing`, as in `USER_KEYS`.
    chunk_rows
        The most rows in a chunk; by default, as many as make a million cells.
    """
    chosen = read_options(options or {})
    table, names = open_like(Path(path).expanduser(), schema, [spec["name"] for spec in schema["columns"]], chosen)
    reader = TypedReader(schema["columns"], schema, table, chosen)
    start = 0
    for chunk in _chunks(table.batches, chunk_rows or max(1, _CELLS_A_CHUNK // len(names))):
        rows = pd.RangeIndex(start, start + chunk.num_rows)
        cells = text_frame(chunk.columns, table.header if table.has_header else names, rows)
        cells.attrs = {"separator": table.separator, "notes": table.notes}
        yield cells, reader.read(dict(zip(names, chunk.columns, strict=True)), rows)
        start = rows.stop
    if not start:
        raise Refusal(f"{table.source} has no data rows. Give a file with a row for each case.")


def conform(frame: pd.DataFrame, schema: Mapping[str, Any]) -> pd.DataFrame:
    """The features of a DataFrame, in training order and with training's types. Typed columns stay as they are.

    What `pandas.read_csv` did to the cells is undone: `True` is `TRUE` again, `7` is `007`, and NaN is `NA`.
    """
    source, specs = "The DataFrame", schema["columns"]
    needed = [spec["name"] for spec in specs]
    table = OpenTable(source, [str(name) for name in frame.columns], iter(()), schema["separator"])
    names = table.names()
    if not schema["has_header"] and pd.api.types.is_integer_dtype(frame.columns):
        names = names_by_place(len(names), schema, source)
    else:  # pandas has a name of its own for an unnamed column.
        names = [f"column_{at + 1}" if name == f"Unnamed: {at}" else name for at, name in enumerate(names)]
    named = frame.set_axis(match_names(names, needed, source), axis="columns")[needed]
    kinds = named.dtypes.to_dict()
    untyped = [spec for spec in specs if not _is_typed(kinds[spec["name"]], spec, schema)]
    if not untyped:
        return named
    cells = {spec["name"]: frame_cells(_as_written(named[spec["name"]], spec)) for spec in untyped}
    typed = TypedReader(untyped, schema, table, Options()).read(cells, pd.RangeIndex(len(frame)))
    columns = {name: (typed if name in cells else named)[name].array for name in needed}
    return pd.DataFrame(columns, index=frame.index)


def _chunks(batches: Iterator[pa.Table], rows: int) -> Iterator[pa.Table]:
    waiting: list[pa.Table] = []
    for batch in batches:
        waiting.append(batch)
        while sum(map(len, waiting)) >= rows:
            joined = pa.concat_tables(waiting)
            yield joined.slice(0, rows)
            waiting = [joined.slice(rows)]
    if sum(map(len, waiting)):
        yield pa.concat_tables(waiting)


def _is_typed(kind: Any, spec: Spec, schema: Mapping[str, Any]) -> bool:
    if spec["type"] == "category":
        return isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype == "str"
    if spec["type"] == "text":
        return bool(kind == "str")
    if spec["type"] == "date":
        return isinstance(kind, np.dtype) and kind.kind == "M"
    return kind == np.float64 and not schema["missing"]


def _as_written(values: pd.Series, spec: Spec) -> pd.Series:
    """Give back the spellings of categories that pandas took for numbers or for missing values."""
    if spec["type"] != "category":
        return values.astype("Float64") if pd.api.types.is_bool_dtype(values) else values
    codes, found = pd.factorize(values)
    spelled = {label_key(name): name for name in spec["categories"]}
    names = [value if isinstance(value, str) else spelled.get(label_key(str(value)), value) for value in found.tolist()]
    swallowed = [name for name in spec["categories"] if name.lower() in _MISSING_TO_PANDAS]
    if len(swallowed) + ("gap" in spec) > 1 and (codes < 0).any():
        raise Refusal(
            f'The gaps in "{spec["name"]}" may be the category "{swallowed[0]}", which pandas reads as missing. Read '
            "the file with dtype=str, keep_default_na=False."
        )
    gap = swallowed[0] if swallowed else None
    return pd.Series(np.array([*names, gap], dtype=object)[codes], dtype=object)

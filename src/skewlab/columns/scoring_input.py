"""Read rows to be scored, by the types that the model was trained with."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from skewlab.columns.matching import TypedReader, open_like
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.files.cells import text_frame
from skewlab.files.options import read_options

_CELLS_A_CHUNK = 1_000_000


def read_for_scoring(
    path: str | Path, schema: Schema, options: Mapping[str, Any] | None = None, chunk_rows: int | None = None
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Stream a file as chunks of (its own cells as text, the typed features in training order).

    Every data row is given, with or without a label, indexed from 0. A category that training did not see keeps its
    spelling. The cells' `attrs` hold the file's `separator` (None unless it is delimited) and the reader's `notes`,
    and the `names` of its columns as training spelled them.

    Parameters
    ----------
    path
        The file, in any format that training reads.
    schema
        `Dataset.schema` of the training data.
    options
        Any of `sheet`, `header`, `skip`, `separator`, `decimal`, `date_order` and `missing`, as in `USER_KEYS`; and
        `rename`, a list of pairs such as `NameInFile:NameInTraining`.
    chunk_rows
        The most rows in a chunk; by default, as many as make a million cells.
    """
    options, needed = options or {}, [spec["name"] for spec in schema.columns]
    chosen = read_options(options)
    table, names = open_like(Path(path).expanduser(), schema, needed, chosen, options.get("rename") or ())
    reader = TypedReader(schema.columns, schema, table, chosen)
    start = 0
    for chunk in _chunks(table.batches, chunk_rows or max(1, _CELLS_A_CHUNK // len(names))):
        rows = pd.RangeIndex(start, start + chunk.num_rows)
        cells = text_frame(chunk.columns, table.header if table.has_header else names, rows)
        cells.attrs = {"separator": table.separator, "notes": table.notes, "names": names}
        yield cells, reader.read(dict(zip(names, chunk.columns, strict=True)), rows)
        start = rows.stop
    if not start:
        raise Refusal(f"{table.source} has no data rows. Give a file with a row for each case.")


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

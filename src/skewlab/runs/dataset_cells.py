"""Gather the cells of a data set from its files: the user's, or those of the catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.data.downloads import fetch
from skewlab.data.errors import Refusal
from skewlab.files.cells import Cells, OpenTable, to_text
from skewlab.files.formats import dataset_files, open_table
from skewlab.files.keel import partition_files
from skewlab.files.options import Options
from skewlab.files.stored import frame_cells
from skewlab.runs.keel_folds import read_partitions


def one_file(path: str, key: str = "dataset.path") -> Path:
    """The file that a path means, which must be only one."""
    files = dataset_files(path, key)
    if len(files) > 1:
        raise Refusal(f"{path} means {len(files)} files. Name one of them, or add -m to run on each.")
    return files[0]


def read_cells(table: OpenTable, names: Sequence[str] | None = None) -> Cells:
    """Read an opened file whole."""
    columns = table.read()
    return Cells(table, dict(zip(names or table.names(), columns, strict=True)), pd.RangeIndex(len(columns[0])))


def gather(config: Mapping[str, Any], options: Options) -> tuple[Cells, np.ndarray | None]:
    """A data set's cells, and for each row whether its publisher set it aside for testing."""
    known = [options.target] if options.target else []
    sources = [] if options.path else config.get("sources") or []
    if options.path:
        file = one_file(options.path)
        if partitions := partition_files(file):
            return read_partitions(partitions, options), None
        tables = [open_table(file, options, known, whole=True)]
    elif sources:
        tables = [open_table(fetch(part), replace(options, skip=part.get("skip")), known) for part in sources]
    elif "scikit_learn" in config:
        tables = [_bundled(config["scikit_learn"], config["name"])]
    else:
        raise Refusal("No file was named. Set dataset.path=your.csv and dataset.target to its column of labels.")
    listed = list(config.get("columns") or ())
    parts = [
        read_cells(table, listed if not table.has_header and len(listed) == len(table.header) else None)
        for table in tables
    ]
    cells = parts[0]
    if len(parts) > 1:
        for name in cells.columns:
            cells.columns[name] = pa.chunked_array([chunk for part in parts for chunk in part.columns[name].chunks])
    sizes = [len(part.rows) for part in parts]
    is_test = [bool(source.get("test")) for source in sources]
    cells.rows = pd.RangeIndex(sum(sizes))
    for name, kind in (config.get("columns") or {}).items():
        if kind == "label" and name in cells.columns:
            cells.columns[name] = relabel(cells.columns[name], config.get("classes") or {})
    return cells, np.repeat(is_test, sizes) if any(is_test) else None


def relabel(cells: pa.ChunkedArray, classes: Mapping[str, Sequence[str]]) -> pa.ChunkedArray:
    """Give each spelling that is listed under a class that class's name."""
    for name, spellings in classes.items():
        cells = pc.utf8_trim_whitespace(to_text(cells))
        cells = pc.if_else(pc.is_in(cells, pa.array([str(spelling) for spelling in spellings])), str(name), cells)
    return cells


def _bundled(name: str, source: str) -> OpenTable:
    """A data set that comes with scikit-learn."""
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")(as_frame=True)
    frame = data.data.assign(target=data.target_names[data.target])
    header = list(frame.columns)
    return OpenTable(source, header, iter([pa.table([frame_cells(frame[name]) for name in header], names=header)]))

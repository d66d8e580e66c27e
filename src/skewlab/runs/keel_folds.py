"""Read KEEL's partitions as one table with its published folds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from skewlab.data.errors import Refusal
from skewlab.data.partition import Pair
from skewlab.files.cells import Cells, text_frame
from skewlab.files.formats import open_table
from skewlab.files.options import Options


def read_partitions(files: Sequence[tuple[Path, Path]], options: Options) -> Cells:
    """The rows of the test files in turn, with each fold's training rows found among them, in their file's order.

    A training row that is in no other fold's test file, as in KEEL's sets with added noise, is appended.
    """
    paths = [test for _, test in files] + [train for train, _ in files]
    tables = [open_table(path, options, whole=True) for path in paths]
    names = tables[0].names()
    for path, table in zip(paths, tables, strict=True):
        if table.names() != names:
            raise Refusal(f"{path} has other columns than {paths[0].name}. Give the partitions of one data set.")
    parts = [pa.table(table.read(), names=names) for table in tables]
    whole = pa.concat_tables(parts)
    file_of_row = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    records = text_frame(whole.columns, names, pd.RangeIndex(len(whole))).groupby(names, dropna=False).ngroup()

    is_tested, folds = file_of_row < len(files), list[Pair]()
    for fold in range(len(files)):
        train, others = records[file_of_row == len(files) + fold], records[is_tested & (file_of_row != fold)]
        position = _numbered(others).get_indexer(_numbered(train))
        rows = np.where(position >= 0, others.index[position], train.index)
        folds.append((rows, np.flatnonzero(file_of_row == fold)))
    used = np.unique(np.concatenate([rows for fold in folds for rows in fold]))
    folds = [(np.searchsorted(used, train), np.searchsorted(used, test)) for train, test in folds]
    return Cells(tables[0], dict(zip(names, whole.take(used).columns, strict=True)), pd.RangeIndex(len(used)), folds)


def among_rows(folds: Sequence[Pair], rows: pd.Index) -> tuple[Pair, ...]:
    """The folds as positions among the `rows` that were kept."""
    positions = [(rows.get_indexer(pd.Index(train)), rows.get_indexer(pd.Index(test))) for train, test in folds]
    return tuple((train[train >= 0], test[test >= 0]) for train, test in positions)


def _numbered(records: pd.Series) -> pd.MultiIndex:
    """Each record with the count of its earlier copies, so that copies are matched one to one."""
    return pd.MultiIndex.from_arrays([records, records.groupby(records).cumcount()])

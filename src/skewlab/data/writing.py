"""Write files whole or not at all, with users' text kept as text."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import csv

# What a spreadsheet would run as a formula. Numbers and lone signs are not; leading apostrophes count, so that
# adding one can be undone.
_FORMULA = r"'*(?:[=@\t\r].|[+-].*[^\d\s.,%$€£¥eE+-])"


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only if the block ends without an error."""
    scratch = path.with_name(f".{os.getpid()}-{uuid.uuid4().hex[:8]}.part{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text in one step."""
    with whole_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before each name and cell that a spreadsheet would run as a formula."""
    return _edit_cells(frame, _FORMULA, add=True)


def from_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Undo `as_text`."""
    return _edit_cells(frame, "'" + _FORMULA, add=False)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write a table without its index, safe to open in a spreadsheet."""
    with whole_file(path) as scratch, scratch.open("wb") as file:
        append_csv(file, frame, header=True)


def append_csv(file: IO[bytes], frame: pd.DataFrame, header: bool, separator: str = ",") -> None:
    """Add rows to an open file. Text is quoted only if some of it has to be."""
    frame = as_text(frame)
    if header:
        file.write(frame[:0].to_csv(index=False, sep=separator, lineterminator="\n").encode())
    table = pa.table({str(place): pa.array(cells) for place, (_, cells) in enumerate(frame.items())})
    texts = [_spellings(cells) for _, cells in frame.items() if cells.dtype.kind == "O"]
    quoted = any(text.str.contains(f'[{re.escape(separator)}"\r\n]').any() for text in texts)
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none")
    csv.write_csv(table, file, options)


def _spellings(cells: pd.Series) -> pd.Series:
    return pd.Series(cells.cat.categories if cells.dtype == "category" else cells, dtype="str")


def _edit_cells(frame: pd.DataFrame, pattern: str, add: bool) -> pd.DataFrame:
    def edit(cells: pd.Series) -> pd.Series:
        if cells.dtype.kind != "O":
            return cells
        text = _spellings(cells)
        if (found := text.str.match("(?s)" + pattern)).any():
            text = text.mask(found, "'" + text if add else text.str[1:])
        return cells.cat.rename_categories(text.tolist()) if cells.dtype == "category" else text

    edited = pd.DataFrame({place: edit(cells) for place, (_, cells) in enumerate(frame.items())})
    return edited.set_axis(list(edit(pd.Series(frame.columns, dtype="str"))), axis="columns")

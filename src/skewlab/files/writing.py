"""Write files whole or not at all, with users' text kept as text."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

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


def from_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Take off the apostrophes that `append_csv` put before names and cells that look like formulas."""

    def restored(cells: Any) -> Any:
        return cells.where(~cells.str.match("(?s)'" + _FORMULA), cells.str[1:])

    frame = frame.assign(**{name: restored(cells) for name, cells in frame.items() if cells.dtype == "str"})
    return frame.set_axis(restored(frame.columns), axis="columns")


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write a table without its index, safe to open in a spreadsheet."""
    with whole_file(path) as scratch, scratch.open("wb") as file:
        append_csv(file, frame, header=True)


def append_csv(file: IO[bytes], frame: pd.DataFrame, header: bool, separator: str = ",") -> None:
    """Add rows to an open file. Text is quoted only if some of it has to be."""
    if header:
        names = _as_text(pa.array(map(str, frame.columns), pa.string())).to_pylist()
        file.write(pd.DataFrame(columns=names).to_csv(index=False, sep=separator, lineterminator="\n").encode())
    columns, quoted = [], False
    for _, cells in frame.items():
        column = pa.array(cells.astype("str") if cells.dtype == object else cells)
        spellings = column.dictionary if isinstance(column, pa.DictionaryArray) else column
        if pa.types.is_string(spellings.type) or pa.types.is_large_string(spellings.type):
            quoted = quoted or _any_match(spellings, f'[{separator}"\\r\\n]')
            column = _as_text(column.cast(spellings.type)) if _any_match(spellings, f"(?s)^{_FORMULA}") else column
        columns.append(column)
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none")
    csv.write_csv(pa.table(columns, names=[""] * len(columns)), file, options)


def _as_text(cells: pa.Array) -> pa.Array:
    """With an apostrophe before each cell that a spreadsheet would run as a formula."""
    return compute.replace_substring_regex(cells, f"(?s)^({_FORMULA})", r"'\1", max_replacements=1)


def _any_match(texts: pa.Array, pattern: str) -> bool:
    return bool(compute.any(compute.match_substring_regex(texts, pattern)).as_py())

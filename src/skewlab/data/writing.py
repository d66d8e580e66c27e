"""Write files whole or not at all, with users' text kept as text."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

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
    write_text(path, as_text(frame).to_csv(index=False, lineterminator="\n"))


def _edit_cells(frame: pd.DataFrame, pattern: str, add: bool) -> pd.DataFrame:
    def edit(cells: pd.Series) -> pd.Series:
        if cells.dtype.kind != "O":
            return cells
        text = cells.astype("str")
        found = text.str.match("(?s)" + pattern)
        return text.mask(found, "'" + text if add else text.str[1:]) if found.any() else cells

    edited = pd.DataFrame({place: edit(frame.iloc[:, place]) for place in range(frame.shape[1])})
    return edited.set_axis(list(edit(pd.Series(frame.columns, dtype="str"))), axis="columns")

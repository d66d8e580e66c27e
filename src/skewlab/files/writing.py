"""Write files whole or not at all, and CSV that a spreadsheet opens safely."""

import codecs
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from csv import writer as csv_writer
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

from skewlab.files.ownership import check_replaceable, file_digest, record_as_own

Files = dict[str, str | bytes | pd.DataFrame]
"""The content of some files, by their paths from one folder. A DataFrame is written as CSV."""

# A spreadsheet runs a cell that starts like a formula, unless it is one signed number or only signs. Leading
# apostrophes are skipped, so that adding one can always be undone.
_LIKE_FORMULA = r"(?s)^'*[=@\t\r+-]."
_HARMLESS = r"^'*(?:[+-]+|[+-][ $€£¥]*[0-9][0-9., ]*(?:[eE][+-]?[0-9]+)?[ %$€£¥]*|[+-][.,][0-9]+%?)$"
_FEW_TEXTS = 200


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Give a scratch path that replaces `path` only if the block ends without an error, with its permissions."""
    scratch = path.with_name(f".{os.getpid()}-{uuid.uuid4().hex[:8]}.part{path.suffix}")
    try:
        if path.is_file():
            scratch.touch(0o600)  # the new content may be as private as the old
        yield scratch
        with suppress(FileNotFoundError, PermissionError):  # the mode only with the group, or others could read it
            if (group := path.stat().st_gid) != scratch.stat().st_gid:
                shutil.chown(scratch, group=group)
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path, kind: str) -> Iterator[Path]:
    """As `whole_file`, in a user's folder: it replaces only skewlab's own, unchanged output of the same kind."""
    check_replaceable([path], kind)
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as scratch:
        yield scratch
        check_replaceable([path], kind)  # again, because the block may have taken minutes
        record_as_own(path, kind, file_digest(scratch))


def write_files(folder: Path, files: Mapping[str, str | bytes | pd.DataFrame], kind: str) -> None:
    """Write several output files. They are put in place in the given order, and only once all have been written."""
    with ExitStack() as outputs:
        for name, content in reversed(list(files.items())):  # a stack ends its last block first
            scratch = outputs.enter_context(output_file(folder / name, kind))
            if isinstance(content, pd.DataFrame):
                write_csv(scratch, content)
            else:
                scratch.write_bytes(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write a table without its index, over whatever is at `path`."""
    with csv_file(path) as file:
        append_csv(file, frame, header=True)


@contextmanager
def csv_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for `append_csv`.

    Excel reads UTF-8 only after a byte-order mark. A file of plain ASCII gets none, since shell tools do not expect it.
    """
    with path.open("w+b") as file:
        yield file
        file.seek(0)
        if all(block.isascii() for block in iter(lambda: file.read(2**20), b"")):
            return
    with whole_file(path) as scratch, scratch.open("wb") as marked, path.open("rb") as unmarked:
        marked.write(codecs.BOM_UTF8)
        shutil.copyfileobj(unmarked, marked)


def append_csv(file: IO[bytes], frame: pd.DataFrame, header: bool, separator: str = ",") -> None:
    """Add rows to an open file. Text is quoted only if some of it has to be."""
    if header:
        names = _escape_formulas(pa.array(map(str, frame.columns), pa.string())).to_pylist()
        line = io.StringIO()
        csv_writer(line, delimiter=separator, lineterminator="\n").writerow(names)
        file.write(line.getvalue().encode())
    columns, quoted = [], False
    for _, cells in frame.items():
        column = pa.array(cells.astype("str") if cells.dtype == object else cells)
        texts = column.dictionary if isinstance(column, pa.DictionaryArray) else column
        is_text = pa.types.is_string(texts.type) or pa.types.is_large_string(texts.type)
        if is_text and not _is_plain(texts, separator):
            quoted = quoted or compute.any(compute.match_substring_regex(texts, f'[{separator}"\\r\\n]')).as_py()
            if compute.any(_is_formula(texts)).as_py():
                column = _escape_formulas(column.cast(texts.type))
        columns.append(column)
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none")
    csv.write_csv(pa.table(columns, names=[""] * len(columns)), file, options)


def from_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Remove the apostrophes that `append_csv` put before names and cells that look like formulas."""

    def restored(cells: Any) -> Any:
        is_formula = _is_formula(pa.array(cells)).fill_null(False).to_numpy(zero_copy_only=False)
        return cells.where(~(is_formula & cells.str.startswith("'")), cells.str[1:])

    frame = frame.assign(**{name: restored(cells) for name, cells in frame.items() if cells.dtype == "str"})
    return frame.set_axis(restored(frame.columns), axis="columns")


def unescape_formulas(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same for the cells of any text file, in which `'-1'` is in quotes and keeps them."""
    if not compute.any(compute.starts_with(texts, "'")).as_py():
        return texts
    escaped = compute.and_(_is_formula(texts), compute.match_substring_regex(texts, "(?s)^'(?:'|.*[^']$)"))
    return compute.if_else(escaped, compute.utf8_slice_codeunits(texts, 1), texts)


def _is_plain(texts: pa.Array, separator: str) -> bool:
    """Whether a few texts surely need neither quotes nor an apostrophe. Arrow is slow to set up a search."""
    if len(texts) > _FEW_TEXTS:
        return False
    return not any(re.search(f"^['=@\t+-]|[{separator}\"\r\n]", text) for text in set(texts.to_pylist()) if text)


def _is_formula(texts: pa.Array) -> pa.Array:
    suspect = compute.match_substring_regex(texts, _LIKE_FORMULA)
    if not compute.any(suspect).as_py():
        return suspect
    return compute.and_not(suspect, compute.match_substring_regex(texts, _HARMLESS))


def _escape_formulas(texts: pa.Array) -> pa.Array:
    """With an apostrophe before each cell that a spreadsheet would run as a formula."""
    return compute.if_else(_is_formula(texts), compute.utf8_replace_slice(texts, 0, 0, "'"), texts)

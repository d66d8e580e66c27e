"""What `predict` and `resample` share: their reading options and the table that they write."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from skewlab.data.errors import Refusal
from skewlab.files.writing import whole_file

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


@contextmanager
def table_output(output: Path | None, source: Path, columns: Sequence[str], mark: str) -> Iterator[IO[bytes]]:
    """A file that appears only when it is whole, or standard output.

    It takes the place of an earlier output, whose header has the `mark`, but never of data with the user's `columns`.
    """
    if output is None:
        yield sys.stdout.buffer
        return
    if output.exists() and source.exists() and output.samefile(source):
        raise Refusal(f"{output} is the file that is being read, and would be lost. Give -o another name.")
    if output.is_dir() or output.suffix.lower() not in SEPARATORS:
        raise Refusal(f"The output is a text table, which {output} is not. Give -o a name that ends in .csv or .tsv.")
    if output.is_file():
        with output.open(encoding="utf-8", errors="replace") as earlier:
            head = earlier.read(2**20)
        if mark not in head and 2 * sum(name in head for name in columns) > len(columns):
            raise Refusal(f"{output} holds data of yours, which would be lost. Give -o another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(output) as scratch, scratch.open("wb") as file:
        yield file


def separator_for(output: Path | None, read: str | None = None) -> str:
    """A tab for a `.tsv`; else a semicolon if the file that was read has them, and a comma if not."""
    separator = SEPARATORS[output.suffix.lower()] if output else ","
    return ";" if separator == "," and read == ";" else separator


def free_name(name: str, taken: Sequence[str]) -> str:
    """The name, or one with a prefix if the user's file has a column of that name."""
    return free_name(f"skewlab_{name}", taken) if name in taken else name

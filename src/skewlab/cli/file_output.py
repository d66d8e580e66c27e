"""The table that `predict` and `resample` write."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from skewlab.cli.printable import printable
from skewlab.data.errors import Refusal
from skewlab.files.writing import csv_file, output_file

SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


@contextmanager
def table_output(output: Path | None, source: Path, kind: str) -> Iterator[IO[bytes]]:
    """A file that appears only when it is whole, or standard output. Enter it before the work, since it may refuse.

    It replaces only an unchanged output of the same `kind`, and never the `source` that is being read.
    """
    if output is None and sys.stdout.isatty():
        table = io.BytesIO()
        yield table
        print(printable(table.getvalue().decode()), end="")
    elif output is None:
        yield sys.stdout.buffer
    elif output.exists() and source.exists() and output.samefile(source):
        raise Refusal(f"{output} is the file that is being read, and would be lost. Give -o another name.")
    elif output.is_dir() or output.suffix.lower() not in SEPARATORS:
        raise Refusal(f"The output is a text table, which {output} is not. Give -o a name that ends in .csv or .tsv.")
    else:
        with output_file(output, kind) as scratch, csv_file(scratch) as file:
            yield file


def separator_for(output: Path | None, read: str | None = None) -> str:
    """A tab for a `.tsv`; else a semicolon if the file that was read has them, and a comma if not."""
    separator = SEPARATORS[output.suffix.lower()] if output else ","
    return ";" if separator == "," and read == ";" else separator

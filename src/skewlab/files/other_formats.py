"""The formats that a library reads whole, and those that are refused by their name."""

import io
import json
import math
import re
import struct
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from skewlab.data.errors import Refusal
from skewlab.files.cells import OpenTable, check_size
from skewlab.files.delimited import open_text
from skewlab.files.stored import frame_cells

_NUMBER = rb"[-+]?[\d.]++(?:[eE][-+]?\d+)?"
_BINARY_STARTS = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIBRARY",
    "SAS transport version 8": rb"HEADER RECORD\*{7}LIBV8",
    "Feather": rb"ARROW1\0|FEA1\0",
    "Arrow stream": rb"\xff{4}",
    "SPSS": rb"\$FL[23]|.{40}ASCII SPSS PORT",
    "SQLite": rb"SQLite format 3",
    "DuckDB": rb".{8}DUCK.\0",
    "Access": rb"\0\x01\0\0Standard ",
    "Avro": rb"Obj\x01",
    "ORC": rb"ORC[\x00-\x08\x0a\x0e-\x1f].{0,200}\0",
    "HDF5": rb"\x89HDF",
    "MATLAB": rb"MATLAB \d\.\d MAT",
    "NumPy": rb"\x93NUMPY|PK\x03\x04.{26}\w+\.npy",
    "pickle": rb"\x80[\x02-\x05]",
    "R data": rb"RD[ABX][23]\n[ABX]\n|X\n\0\0\0",
    "PDF": rb"%PDF-",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "tar": rb".{257}ustar[\0 ][0 ][0\0]",
    "zstd": rb"\x28\xb5\x2f\xfd",
}
_TEXT_STARTS = {
    "plain JSON": rb"\s*(?:\[\s*[\[{]|\{\s*\n)",
    "JSON lines": rb'\s*\{\s*"',
    "XML or HTML": rb"\s*<(?:[?!]|\w.*</\w)",
    "libsvm": rb"(?:#[^\n]*\n|(?:%b)?\s*\n)*+ *%b[ \t]+(?:qid|\d+):%b(?:[ \t]+\d+:|[ \t]*[#\r\n]|$)" % (3 * (_NUMBER,)),
}


def other_format(head: bytes, has_separator: bool) -> str | None:
    """The format that a file's first bytes show, if it is one of these. Text with a stated separator is delimited."""
    head = head.decode("utf-16", "ignore").encode() if head[:2] in (b"\xff\xfe", b"\xfe\xff") else head
    starts = _BINARY_STARTS if has_separator else _BINARY_STARTS | _TEXT_STARTS
    return next((name for name in starts if re.match(rb"(?s)(?:\xef\xbb\xbf)?(?:%b)" % starts[name], head)), None)


def read_other(kind: str, opener: Callable[[], io.BytesIO], source: str, known: Collection[str]) -> OpenTable:
    """Open a file of an `other_format`, or refuse it."""
    readers: dict[str, Callable[[io.BytesIO], pd.DataFrame]] = {
        "JSON lines": lambda _: _read_json_lines(open_text(source, opener).lines()),
        "Stata": pd.read_stata,
        "SAS": partial(pd.read_sas, format="sas7bdat", encoding="infer"),
        "SAS transport": _read_transport,
        "Feather": pd.read_feather,
    }
    try:
        if kind == "libsvm":
            return _read_libsvm(opener(), source, known)
        frame = readers[kind](opener()) if kind in readers else None
    except Refusal:
        raise
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError, StopIteration, struct.error) as error:
        raise Refusal(
            f"{source} cannot be read as {kind} ({error}). Check that it is whole, or save it as CSV."
        ) from error
    if frame is None:
        raise Refusal(
            f"{source} is in the {kind} format, which skewlab does not read. Save its table as CSV or Parquet."
        )
    names = [str(name) for name in frame.columns]
    cells = pa.table([frame_cells(values) for _, values in frame.items()], names=names)
    table = OpenTable(source, names, iter([cells]))
    table.declared = {name: "duration" for name, dtype in zip(names, frame.dtypes, strict=True) if dtype.kind == "m"}
    return table


def _read_json_lines(lines: Iterable[str]) -> pd.DataFrame:
    """The readers of pandas and Arrow would guess at types, and drop a date's zone."""
    frame = pd.DataFrame(json.loads(f"[{','.join(filter(str.strip, lines))}]"), dtype=object)
    if len(frame) == 1 and all(isinstance(cell, dict | list) for cell in frame.iloc[0]):
        raise ValueError("it is plain JSON, without a line for each row")
    return frame


def _read_transport(stream: io.BytesIO) -> pd.DataFrame:
    """Undo two faults of pandas: it takes blank cells in the last rows for padding, and reads 0 as 16^-65."""
    content = stream.getvalue().rstrip(b" ")
    if content.count(b"HEADER RECORD*******MEMBER") > 1:
        raise ValueError("it holds several tables")
    reader: Any = pd.read_sas(stream, format="xport", encoding="latin-1", iterator=True)
    reader.nobs = math.ceil((len(content) - reader.record_start) / reader.record_length)
    return reader.read().replace(16.0**-65, 0.0)


def _read_libsvm(stream: IO[bytes], source: str, known: Collection[str]) -> OpenTable:
    """A column is named after its index as written. One of the `known` that no row lists is all zeros."""
    from sklearn.datasets import load_svmlight_file

    matrix, labels = load_svmlight_file(stream, zero_based=True)
    indices = [int(found[1]) for name in known if (found := re.fullmatch(r"feature_(\d+)", name))]
    first, end = min([matrix.indices.min(initial=1), *indices]), max([matrix.shape[1] - 1, *indices]) + 1
    check_size(source, len(labels), end - first + 1)
    matrix.resize(len(labels), end)
    names = ["label", *(f"feature_{index}" for index in range(first, end))]
    cells = pa.table([labels, *matrix[:, first:].toarray(order="F").T], names=names)
    return OpenTable(source, names, iter([cells]), output="label")

"""Open a file as a table, whatever its format. The content decides, not the name."""

import bz2
import glob
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

import pyarrow as pa

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.arff import is_arff, read_arff
from skewlab.files.cells import OpenTable
from skewlab.files.delimited import open_text, read_delimited
from skewlab.files.keel import join_partitions, partition_files, partitioned_name, partitions_below
from skewlab.files.options import Options
from skewlab.files.other_formats import other_format, read_other
from skewlab.files.stored import read_parquet, read_workbook

_PACKED = {".gz", ".bz2", ".xz", ".zip"}
_TABLES = {".csv", ".tsv", ".tab", ".dat", ".data", ".arff", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet"}
_TABLES |= {".jsonl", ".ndjson", ".svm", ".libsvm", ".svmlight", ".dta", ".sas7bdat", ".xpt", ".feather", ".arrow"}
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_UNPACKERS |= {b"BZh%d1AY&" % level: bz2.open for level in range(1, 10)}


def dataset_files(path: str, key: str = "dataset.path") -> list[Path]:
    """The files that a `dataset.path` means: one file, the tables in a folder, or those that match a pattern.

    A data set's KEEL partitions count as one file, and are found at any depth below a folder.
    """
    location = Path(path).expanduser()
    if location.is_file() or partition_files(location):
        return [location]
    if location.is_dir():
        tables = _tables_among([str(file) for file in location.iterdir() if file.is_file()])
        files = join_partitions([*map(Path, tables), *partitions_below(location)])
        if not files:
            raise Refusal(f"The folder {path} holds no tables. Set {key} to a file, or to a pattern: '*.csv'.")
        return files
    matches = [Path(name) for name in glob.glob(str(location), recursive=True)]  # noqa: PTH207
    partitions = [file for folder in matches if folder.is_dir() for file in partitions_below(folder)]
    files = join_partitions([*filter(Path.is_file, matches), *partitions])
    if not files:
        raise Refusal(f"{_no_such_file(location)} Set {key}.")
    return files


def file_stem(path: Path) -> str:
    """A file's name without its format and its compression."""
    return partitioned_name(path) or (Path(path.stem).stem if path.suffix.lower() in _PACKED else path.stem)


def open_table(path: Path, options: Options, known: Collection[str] = (), whole: bool = False) -> OpenTable:
    """Open a file, to be streamed or read `whole`. `known` are names that help to find its header."""
    if not path.is_file():
        raise Refusal(f"{path} is a folder. Name a file in it." if path.is_dir() else _no_such_file(path))
    with _readable(path.name):
        # Arrow's own file spares its reading threads the wait for Python's lock.
        table = _open(lambda: pa.OSFile(str(path)), path.name, options, known, whole)
    table.batches = _guarded(table.batches, path.name)
    return table


def _open(
    opener: Callable[[], IO[bytes]], source: str, options: Options, known: Collection[str], whole: bool
) -> OpenTable:
    with opener() as stream:
        magic = stream.read(1 << 16)
    for start, unpack in _UNPACKERS.items():
        if magic.startswith(start):
            packed = _in_memory(opener)
            return _open(lambda: unpack(packed(), "rb"), source, options, known, whole)  # noqa: B023
    if kind := other_format(magic, options.separator is not None):
        return read_other(kind, _in_memory(opener), source, known)
    if magic.startswith(b"PAR1"):
        return read_parquet(opener(), source)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(opener(), source, options, known)
    if magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        archive = zipfile.ZipFile(_in_memory(opener)())
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return read_workbook(opener(), source, options, known)
        members = [name for name in archive.namelist() if not name.endswith("/")]
        members = members if len(members) == 1 else _tables_among(members)
        if len(members) != 1:
            listed = f" ({', '.join(members[:5])})" if members else ""
            raise Refusal(f"{source} holds {len(members)} tables{listed}. Unpack it and name one file.")
        member = archive.getinfo(members[0])
        if member.flag_bits & 1:
            raise Refusal(f"{source} has a password. Unpack it and name the file in it.")
        return _open(partial(archive.open, member), source, options, known, whole)
    text = open_text(source, opener)
    table = read_arff(text) if is_arff(text) else read_delimited(text, options, known, whole)
    if not text.encoding.startswith("utf"):
        table.notes.append(f"{source} was read as {text.encoding}. If its letters look wrong, save it as UTF-8.")
    return table


def _in_memory(opener: Callable[[], IO[bytes]]) -> Callable[[], io.BytesIO]:
    with opener() as stream:
        return partial(io.BytesIO, stream.read())


def _tables_among(names: list[str]) -> list[str]:
    """The files named as tables are, or else the `.txt` files, or else those without a suffix; never a hidden one."""
    files = {name: PurePath(name.lower()) for name in names}
    files = {name: file for name, file in files.items() if not file.name.startswith((".", "~$", "readme", "licen"))}
    for suffixes in (_TABLES | _PACKED, {".txt"}, {""}):
        if found := [name for name, file in files.items() if file.suffix in suffixes]:
            return found
    return []


def _no_such_file(path: Path) -> str:
    if path.exists():
        return f"{path} is not a plain file, and a pipe cannot be read. Save the table first."
    near = did_you_mean(path.name, [file.name for file in path.parent.iterdir()]) if path.parent.is_dir() else ""
    return f"There is no file {path}." + (f" {near}" if near.startswith("Did") else "")


@contextmanager
def _readable(source: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise Refusal(f"{source} mixes encodings ({error}). Save it again as UTF-8.") from error
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        raise Refusal(f"{source} cannot be read ({error}). Check that it is whole, or save it again.") from error


def _guarded(batches: Iterator[pa.Table], source: str) -> Iterator[pa.Table]:
    with _readable(source):
        yield from batches

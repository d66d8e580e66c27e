"""A file's cells, before they have types: the table that every format is read into."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.data.errors import Refusal

MAX_COLUMNS = 50_000
MAX_CELLS = 500_000_000
_CELLS_A_BATCH = 500_000

# These mean "no value" in any column; among words, "NA" may be North America and "None" an answer.
ALWAYS_MISSING = frozenset(
    {"", "?", "nan", "null", "<null>", "(null)", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
MISSING_AMONG_VALUES = ALWAYS_MISSING | {
    *("na", "n/a", "n.a.", "#na", "-nan", "nat", "none", "nil", "missing", "unknown"),
    *(".", "..", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}"),
}

_ODD_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ") | dict.fromkeys(map(ord, "\u200b\ufeff"))
_FULL_WIDTH = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
_FULL_WIDTH_ALPHANUMERIC = {code: plain for code, plain in _FULL_WIDTH.items() if plain.isalnum()}


@dataclass
class OpenTable:
    """An opened file.

    Attributes
    ----------
    source
        What messages call the file.
    header
        The columns' names as written, all empty when the file has none.
    batches
        The data rows, to be read once. A column holds text, or numbers where the format stores them as such.
    separator
        The delimiter of a text file.
    declared, output
        The columns' types and the column of labels, where the format states them.
    published
        Whether the format is one of benchmarks, ARFF or KEEL, whose columns must stay as they were published.
    categories
        The categories of each column for which the format lists them.
    expected_rows
        A guess at the number of rows, or 0.
    notes
        What was decided while opening it.
    """

    source: str
    header: list[str]
    batches: Iterator[pa.Table]
    separator: str | None = None
    declared: dict[str, str] = field(default_factory=dict)
    output: str | None = None
    published: bool = False
    categories: dict[str, list[str]] = field(default_factory=dict)
    expected_rows: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def has_header(self) -> bool:
        """Whether the file names its columns."""
        return any(self.header)

    def names(self) -> list[str]:
        """A distinct name for each column: the unnamed are numbered, and a second "x" is "x.1", as in pandas."""
        names = [tidy_name(name) or f"column_{position}" for position, name in enumerate(self.header, 1)]
        taken, seen = set(names), Counter[str]()
        for position, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                numbered = (f"{name}.{number}" for number in itertools.count(1))
                names[position] = next(new for new in numbered if new not in taken)
                taken.add(names[position])
        return names

    def read(self) -> list[pa.ChunkedArray]:
        """Every column, whole."""
        batches, rows = [], 0
        check_size(self.source, self.expected_rows, len(self.header))
        for batch in self.batches:
            batches.append(batch)
            rows += batch.num_rows
            check_size(self.source, rows, len(self.header))
        if not rows:
            raise Refusal(f"{self.source} has no data rows. Give a file with a row for each case.")
        return pa.concat_tables(batches).columns


def check_size(source: str, rows: int, width: int) -> None:
    """Refuse a table of too many columns or cells."""
    if width > MAX_COLUMNS:
        raise Refusal(f"{source} has {width:,} columns; the limit is {MAX_COLUMNS:,}. Save fewer of them.")
    if rows * width > MAX_CELLS:
        raise Refusal(
            f"{source} has about {rows:,} rows or more of {width:,} columns; the limit is {MAX_CELLS:,} "
            f"cells. Save a sample of at most {MAX_CELLS // width:,} rows, or fewer columns."
        )


@dataclass
class Cells:
    """A file's data rows, read whole: its columns by name, and the number of each row in the file."""

    table: OpenTable
    columns: dict[str, pa.ChunkedArray]
    rows: pd.Index
    folds: Sequence[tuple[np.ndarray, np.ndarray]] = ()  # the row numbers of published training and test rows

    def keep(self, chosen: np.ndarray) -> None:
        """Leave out all rows but the chosen."""
        mask = pa.array(chosen)
        for name, cells in self.columns.items():
            self.columns[name] = cells.filter(mask)
        self.rows = self.rows[chosen]


def tidy_name(name: str) -> str:
    """A column's name without the spaces round it or the line breaks within it."""
    if name.isascii() and name.isprintable():
        return name.strip()
    return " ".join(
        line.strip() for line in unicodedata.normalize("NFC", name).translate(_ODD_SPACES).strip().splitlines()
    )


def tidy_cell(cell: str) -> str:
    """A cell without the spaces round it, with ordinary spaces within it, and with ASCII for full-width characters.

    Unicode's NFKC is not used, because it would turn 10\N{SUPERSCRIPT TWO} into 102.
    """
    if cell.isascii():
        return cell.strip()
    cell = unicodedata.normalize("NFC", cell).translate(_ODD_SPACES)  # A Mac writes "é" as two characters.
    is_words = not re.search(r"\d", cell) and not cell.translate(_FULL_WIDTH).isascii()
    return cell.translate(_FULL_WIDTH_ALPHANUMERIC if is_words else _FULL_WIDTH).strip()  # Chinese keeps its commas.


def batched(rows: Iterable[Sequence[str]], width: int) -> Iterator[pa.Table]:
    """Rows of equal length as batches of text columns, in which an empty cell is null."""
    rows = iter(rows)
    while chunk := list(itertools.islice(rows, max(1, _CELLS_A_BATCH // width))):
        columns = [pa.array([cell or None for cell in cells], pa.string()) for cells in zip(*chunk, strict=True)]
        yield without_blank_rows(pa.table(columns, names=[str(position) for position in range(width)]))


def without_blank_rows(batch: pa.Table) -> pa.Table:
    """Leave out the rows that hold nothing but spaces. In a table of one column they are missing values, and stay."""
    if batch.num_columns == 1 or not (batch.column(0).null_count or holds(batch.column(0), b" ")):
        return batch
    blank = np.ones(batch.num_rows, dtype=bool)
    for cells in batch.itercolumns():
        blank &= is_blank(cells)
        if not blank.any():
            return batch
    return batch.filter(~blank)


def is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    """For each cell of text, whether it is empty or only spaces."""
    return pc.utf8_is_space(cells).fill_null(True).to_numpy()


def is_text(cells: pa.ChunkedArray) -> bool:
    """Whether a column holds text, and not stored numbers."""
    return bool(pa.types.is_string(cells.type))


def to_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column as text; stored numbers get the shortest spelling that gives them back."""
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    return cells.cast(pa.string())


def holds(cells: pa.ChunkedArray, *characters: bytes) -> bool:
    """Whether any of some characters may occur in a column of text: False is certain, and quicker than a search."""
    stores = (data.to_pybytes() for chunk in cells.chunks if (data := chunk.buffers()[2]) is not None)
    return any(character in store for store in stores for character in characters)


def distinct(cells: pa.ChunkedArray) -> tuple[pd.Series, np.ndarray]:
    """The different spellings in a column, as `tidy_cell` gives them, and which of them each row has."""
    encoded = to_text(cells).dictionary_encode(null_encoding="encode").combine_chunks()
    spellings = pc.utf8_trim_whitespace(encoded.dictionary).fill_null("")
    beyond_ascii = pc.invert(pc.string_is_ascii(spellings))
    if others := spellings.filter(beyond_ascii).to_pylist():
        spellings = pc.replace_with_mask(spellings, beyond_ascii, pa.array(map(tidy_cell, others), pa.string()))
    return pd.Series(spellings, dtype="str"), encoded.indices.to_numpy()


def quote_rows(spellings: pd.Series, codes: np.ndarray, chosen: np.ndarray, rows: Sequence[int]) -> str:
    """The first few cells that have one of the chosen spellings, and where they are, for a message."""
    positions = np.flatnonzero(chosen[codes])
    shown = ", ".join(
        f'"{spellings.iloc[codes[position]][:40]}" in data row {rows[position] + 1}' for position in positions[:5]
    )
    return shown + (f" and {len(positions) - 5:,} more" if len(positions) > 5 else "")


def map_columns(work: Callable[[Any], Any], columns: Iterable[Any], rows: int) -> list[Any]:
    """Work on each column, on as many threads as Arrow uses if the columns are long enough to gain by it."""
    if rows < 50_000:
        return list(map(work, columns))
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        return list(threads.map(work, columns))


def quote_names(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    return ", ".join(f'"{name}"' for name in names[:6]) + (f" and {len(names) - 6:,} more" if len(names) > 6 else "")


def text_frame(columns: Sequence[pa.ChunkedArray], header: Sequence[str], index: pd.Index) -> pd.DataFrame:
    """Cells as a DataFrame of text, under names that may repeat."""
    texts = {position: pd.array(to_text(cells).fill_null(""), dtype="str") for position, cells in enumerate(columns)}
    return pd.DataFrame(texts, index=index, copy=False).set_axis(list(header), axis="columns")

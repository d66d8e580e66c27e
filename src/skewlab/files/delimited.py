"""Read text whose cells are separated by commas, semicolons, tabs, pipes or runs of spaces."""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from statistics import mode
from typing import IO, Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from skewlab.data.errors import Refusal
from skewlab.files.cells import MAX_CELLS, OpenTable, batched, holds, is_blank, without_blank_rows
from skewlab.files.layout import HEAD_ROWS, VALUE, Layout, Row, find_layout, table_rows, trimmed
from skewlab.files.options import SEPARATORS, Options
from skewlab.files.writing import unescape_formulas

_BLOCK = 1 << 20
_ANY_SEPARATOR = re.compile("[\t;|,]")
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


@dataclass(frozen=True)
class TextFile:
    """Text that can be read from its start more than once.

    `line_count` stops rising once the file is past the limit of cells. `has_quotes` and `has_apostrophes` are False
    only if the text surely has none.
    """

    source: str
    open: Callable[[], IO[bytes]]
    encoding: str
    line_count: int
    has_quotes: bool
    has_apostrophes: bool

    def lines(self) -> Iterator[str]:
        """Each line, with its ending."""
        with io.TextIOWrapper(self.open(), self.encoding, newline="") as text:
            yield text.readline().removeprefix("\ufeff")
            yield from text


def open_text(source: str, opener: Callable[[], IO[bytes]]) -> TextFile:
    """Count a file's lines, and find its encoding from its first block that is not ASCII. It is never held whole."""
    has_quotes, has_apostrophes, line_count, width, sample = False, False, 0, 0, b""
    with opener() as stream:
        while block := stream.read(_BLOCK):
            if not sample and (not block.isascii() or b"\0" in block):
                # End the block between two characters.
                while (
                    (block[-1] >= ord("0") or len(block) % 2) and len(block) < 2 * _BLOCK and (more := stream.read(1))
                ):
                    block += more
                sample = block
            has_quotes, has_apostrophes = has_quotes or b'"' in block, has_apostrophes or b"'" in block
            line_count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            width = width or _rough_width(block[-_BLOCK // 16 :])
            if line_count * width > 1.1 * MAX_CELLS:
                has_quotes = has_apostrophes = True
                break
    matches = charset_normalizer.from_bytes(
        sample, steps=64, chunk_size=1024, threshold=math.inf, cp_isolation=_ENCODINGS
    )
    # The ranking goes by how much the text looks like prose, but no other encoding is valid UTF-8 by accident.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise Refusal(f"{source} is not a table in a format or encoding that is known. Save it as CSV in UTF-8.")
    return TextFile(source, opener, match.encoding, line_count, has_quotes, has_apostrophes)


def _rough_width(text: bytes) -> int:
    """About how many cells a line has, or fewer."""
    return 1 + round(max(map(text.count, b",;\t|")) / (text.count(b"\n") + 1))


def read_delimited(file: TextFile, options: Options, known: Collection[str], whole: bool) -> OpenTable:
    """Open a delimited file. To read it `whole` is quicker, on several threads, but gives one batch."""
    skip = options.skip or 0
    head, size = [], 0
    for line in itertools.islice(file.lines(), skip, skip + HEAD_ROWS):
        head.append(line)
        size += len(line)
        if size > _BLOCK // 4 and len(head) >= 20:
            break
    separator = options.separator or _find_separator(head, known)
    rows = list(itertools.islice(_rows(file, separator, skip), len(head)))
    if file.has_apostrophes and any(cell.startswith("'") for _, cells in rows for cell in cells):
        rows = [(line, unescape_formulas(pa.array(cells, pa.string())).to_pylist()) for line, cells in rows]
    layout = find_layout(rows, file.source, options.header, known)
    start = max(skip, layout.last_line)
    width = mode([len(cells) for line, cells in rows if line > start and cells] or [0])
    regular = separator != " " and width >= layout.margin + layout.width
    batches = trimmed(_batches(file, separator, layout, start, width if regular else 0, whole), layout, file.source)
    if file.has_apostrophes:
        batches = (pa.table(list(map(unescape_formulas, batch.columns)), batch.column_names) for batch in batches)
    expected = max(file.line_count - start, 0)
    return OpenTable(file.source, layout.header, batches, separator, expected_rows=expected, notes=layout.notes)


def _find_separator(head: list[str], known: Collection[str]) -> str:
    """The separator that gives the most rows of one length, with the fewest other separators left in the cells."""
    lines = [line for line in head if line.strip()][:60]
    first = lines[0].strip().strip('"') if lines else ""
    if first.casefold() in map(str.casefold, known) and not any(first in line for line in lines[1:5]):
        return "\t"  # One column, whose cells may hold commas and spaces.

    def score(separator: str) -> float:
        try:
            rows = list(_split(lines, separator))
        except csv.Error:
            return 0
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            return 0
        width, count = widths.most_common(1)[0]
        cells = [cell.strip() for row in rows if len(row) == width for cell in row[:50]]
        clean = sum(not _ANY_SEPARATOR.search(cell) or _is_one_value(cell) for cell in cells)
        return count * (0.1 + clean / len(cells)) * (0.8 if separator == " " else 1)

    text = "".join(lines)
    present = [separator for separator in SEPARATORS.values() if separator in text] or ["\t"]
    return max(present, key=score) if len(present) > 1 else present[0]


def _is_one_value(cell: str) -> bool:
    return bool(VALUE.fullmatch(cell)) and not re.search(r"\t|,$|,.*,\d{0,2}$|\..*,.*\.", cell)


def _split(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(file: TextFile, separator: str, skip: int) -> Iterator[Row]:
    reader = _split(itertools.islice(file.lines(), skip, None), separator)
    line = skip
    try:
        for cells in reader:
            line = skip + reader.line_num
            yield line, cells
    except csv.Error as error:
        raise Refusal(f"{file.source} has a quote after line {line} that is never closed. Correct it.") from error


class _Irregular(Exception):
    """Arrow's reader has met a row that it cannot take."""


def _batches(file: TextFile, separator: str, layout: Layout, start: int, width: int, whole: bool) -> Iterator[pa.Table]:
    """Arrow reads as far as the file is regular. Python's reader takes the rest, and can say what is wrong with it."""
    done = 0
    if width:
        try:
            for batch in _regular_batches(file, separator, layout, start, width, whole):
                done += batch.num_rows
                yield _checked(without_blank_rows(batch), file, separator)
            return
        except _Irregular:
            pass
    rows = itertools.islice((row for row in _rows(file, separator, start) if row[1] or layout.width == 1), done, None)
    for batch in batched(table_rows(rows, layout, file.source), layout.width):
        yield _checked(batch, file, separator)


def _regular_batches(
    file: TextFile, separator: str, layout: Layout, start: int, width: int, whole: bool
) -> Iterator[pa.Table]:
    """Batches of rows, for as long as all have `width` cells."""
    names = [str(position) for position in range(width)]
    inside = range(layout.margin, layout.margin + layout.width)
    block = max(4 * _BLOCK if whole else _BLOCK, 400 * width)
    try:
        with file.open() as stream:
            read = (arrow_csv.read_csv if whole else arrow_csv.open_csv)(
                stream,
                arrow_csv.ReadOptions(column_names=names, skip_rows=start, encoding=file.encoding, block_size=block),
                arrow_csv.ParseOptions(
                    delimiter=separator, newlines_in_values=file.has_quotes, ignore_empty_lines=layout.width > 1
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), strings_can_be_null=True, null_values=[""]
                ),
            )
            for batch in [read] if whole else map(pa.table, read):
                columns = batch.columns
                stray = any(
                    not is_blank(cells).all() for position, cells in enumerate(columns) if position not in inside
                )
                if stray or (file.has_quotes and any(map(_has_quote_after_space, columns))):
                    raise _Irregular
                yield pa.table([columns[position] for position in inside], names=names[: len(inside)])
    except pa.ArrowInvalid:
        if not whole:
            raise _Irregular from None
        # Often only a footnote differs.
        yield from _regular_batches(file, separator, layout, start, width, whole=False)


def _has_quote_after_space(cells: pa.ChunkedArray) -> bool:
    return holds(cells, b'"') and bool(pc.any(pc.match_substring_regex(cells, '^ +"')).as_py())


def _checked(batch: pa.Table, file: TextFile, separator: str) -> pa.Table:
    """Refuse a cell that has swallowed whole rows, as one does after a stray quote."""
    mark = f"\\x{ord(separator):02x}"
    row = f"(?:[^\\n{mark}]*{mark}){{{min(batch.num_columns - 1, 500)}}}[^\\n{mark}]*"
    for cells in batch.itercolumns():
        if file.has_quotes and batch.num_columns > 1 and holds(cells, b"\n"):
            swallowed = cells.filter(pc.match_substring_regex(cells, f"\\n{row}\\n(?:{row}|$)"))
            if len(swallowed):
                start = swallowed[0].as_py().splitlines()[0][:40]
                raise Refusal(f'{file.source} has a quote before "{start}" that is not closed in its row. Correct it.')
    return batch

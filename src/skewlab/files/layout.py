"""Find the table in a file: titles, the header and a row of units lie above the data, and footnotes below."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import mode

import pyarrow as pa

from skewlab.data.errors import Refusal
from skewlab.files.cells import MISSING_AMONG_VALUES, is_blank, tidy_cell, tidy_name

HEAD_ROWS = 200
# Loosely, a number or a date. Enough to tell data from names; the columns' types are settled later.
VALUE = re.compile(
    r"(?:[<>≤≥]=?)?[-+(\N{MINUS SIGN}$€£¥\s]*[.,]?\d[\d.,:/'\s-]*(?:[eE][-+]?\d+|T[\d:.+-]+Z?)?[\s%$€£¥)+]*|-?inf"
)
_COLUMNS_JUDGED = 300
_CELLS_JUDGED = 30
_MOST_TITLES = 30
_TOTAL = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum(?:me)?|gesamt|合计|总计)\b:?")
_STATISTIC = re.compile(r"(?i)(?:mean|average|avg|median|count|min|max|std)\b")
_FOOTNOTE = re.compile(r"[*#†‡©¹²³]|(?:--|//|\(?\d+\)|\(\d+) |[^\d:]+(?:: |\uff1a|:$)|[^\x00-\x7f]+:")

Row = tuple[int, list[str]]
"""The line on which a row ends, and its cells."""


@dataclass(frozen=True)
class Layout:
    """Where the table lies.

    Attributes
    ----------
    header
        The names as written; all empty without a header.
    last_line
        The last line that holds no data, counted from 1.
    margin
        How many empty columns lie to the left of the table.
    notes
        What was passed over.
    first_cells
        The first cell of each of the first data rows, by which a footnote is told from data.
    unnamed
        How many columns to the right of the table have no name and are mostly empty.
    """

    header: list[str]
    last_line: int
    margin: int
    notes: list[str]
    first_cells: list[str] = field(default_factory=list)
    unnamed: int = 0

    @property
    def width(self) -> int:
        """How many cells of each row are read."""
        return len(self.header) + self.unnamed

    def is_footnote(self, cells: Sequence[str]) -> bool:
        """Whether a row at the end of the file is a note or a total. A data row that was cut short is neither."""
        first = tidy_cell(cells[0]) or next(filter(None, map(tidy_cell, cells)), "")
        others = [cell for cell in self.first_cells if cell.lower() not in MISSING_AMONG_VALUES]
        if first in others:
            others.remove(first)  # A short file's last row is among its first.
        if not others or first in others or first.lower() in MISSING_AMONG_VALUES or VALUE.fullmatch(first):
            return False
        under_values = 2 * sum(bool(VALUE.fullmatch(cell)) for cell in others) > len(others)
        is_total = _TOTAL.fullmatch(first) and not any(map(_TOTAL.match, others)) and _only_values(cells[1:])
        if is_total or (under_values and (_TOTAL.match(first) or _STATISTIC.match(first))):
            return True
        is_marked = bool(_FOOTNOTE.match(first)) and not any(map(_FOOTNOTE.match, others))
        most_words = max(len(cell.split()) for cell in others)
        extra_words = len(first.split()) - most_words
        if not len(self.header) <= len(cells) <= self.width:
            return len(cells) == 1 or under_values or is_marked or extra_words > 0
        if cells[0].strip() and _filled(cells) == 1:
            return under_values or is_marked or (extra_words > 0 and most_words <= 3 and len(cells) > 2)
        has_commas_of_prose = all(cell.startswith(" ") for cell in cells[1:]) and most_words <= 3
        return (is_marked and under_values) or (has_commas_of_prose and (is_marked or extra_words > 1))


def find_layout(head: Sequence[Row], source: str, header_rows: int | None, known: Collection[str]) -> Layout:
    """Lay out a table from its first rows. A row that holds one of the `known` names is the header."""
    head = [(line, cells) for line, cells in head if "".join(cells).strip()]
    if not head:
        raise Refusal(f"{source} is empty. Give a file with a row for each case.")
    rows = [list(map(str.strip if "".join(cells).isascii() else tidy_cell, cells)) for _, cells in head]
    known = {tidy_cell(name).casefold() for name in known if not VALUE.fullmatch(name)}
    middle = max(1, min(len(rows) // 2, _MOST_TITLES))
    headers = [cells for cells in rows[:middle] if _matches(cells, known)]
    data = _DataRows([cells for cells in rows[middle:] if cells not in headers] or rows)

    top = next((index for index, cells in enumerate(rows) if not data.is_title(cells)), 0)
    header_row = data.find_header(rows[: _MOST_TITLES + 1], known) if len(rows) > 1 else 0
    if header_rows == 0:
        header_row, first = None, top
    elif header_rows is None or (header_rows == 1 and header_row is not None):
        first = top if header_row is None else header_row + 1
        while header_rows is None and header_row is not None and first < len(rows) - 1 and data.is_units(rows[first]):
            first += 1
    else:
        first = min(top + header_rows, len(rows))
        header_row = max(
            range(top, first), key=lambda index: (_matches(rows[index], known), len(set(rows[index]) - {""}))
        )

    notes = []
    if passed := [str(head[index][0]) for index in range(first) if index != header_row]:
        notes.append(f"Lines of {source} passed over as a title or a second header row: {', '.join(passed)}.")
    if header_row is None and header_rows is None:
        notes.append(f"{source} has no header, so its columns are numbered. If it has one, set dataset.header=1.")
    header, margin, unnamed = _fit_header([] if header_row is None else head[header_row][1], rows[first:])
    first_cells = [cells[margin] for cells in rows[first:] if len(cells) >= margin + len(header)]
    return Layout(header, head[first - 1][0] if first else 0, margin, notes, first_cells, unnamed)


def table_rows(rows: Iterable[Row], layout: Layout, source: str) -> Iterator[list[str]]:
    """Each row's cells within the table. A row with too few or too many is refused, unless it is a footnote."""
    start, end = layout.margin, layout.margin + layout.width
    named_end = start + len(layout.header)
    footnote: Row | None = None
    for line, cells in rows:
        cells = [""] * end if layout.width == 1 and not _filled(cells) else cells
        has_width = len(cells) >= named_end and not _filled(cells[:start] + cells[end:])
        if has_width and not footnote:
            yield cells[start:end] + [""] * (end - len(cells))
        elif not _filled(cells):
            continue
        elif footnote:
            if has_width and _filled(cells) > 1 and not layout.is_footnote(cells[start:end]):
                raise _ragged(footnote, named_end, source)
        elif layout.is_footnote(cells[start:] if _filled(cells[start:]) else cells):
            footnote = line, cells
        else:
            raise _ragged((line, cells), named_end, source)
    if footnote:
        layout.notes.append(f"The lines of {source} from {footnote[0]} on were passed over as a footnote.")


def trimmed(batches: Iterable[pa.Table], layout: Layout, source: str) -> Iterator[pa.Table]:
    """The batches without the unnamed columns at their right, and without footnotes that are as wide as the table."""
    width, remarks, last = len(layout.header), 0, None
    for batch in filter(len, batches):
        if last is not None:
            yield last
        remarks += sum(int((~is_blank(cells)).sum()) for cells in batch.columns[width:])
        last = batch.select(range(width))
    if remarks:
        layout.notes.append(f"Cells of {source} passed over in a last column that has no name: {remarks:,}.")
    if last is None:
        return
    end = len(last)
    while end and width > 1 and layout.is_footnote([cells[end - 1].as_py() or "" for cells in last.columns]):
        end -= 1
    if end < len(last):
        layout.notes.append(f"Last rows of {source} passed over as a total or a footnote: {len(last) - end}.")
    yield last.slice(0, end)


def _ragged(row: Row, width: int, source: str) -> Refusal:
    line, cells = row
    return Refusal(
        f"Line {line} of {source} has {len(cells)} cells where the table has {width}: "
        f'"{", ".join(cells)[:80]}". Correct or remove the line, and put quotes round a cell that holds the '
        "separator. If the table starts further down, set dataset.skip to the number of lines above it."
    )


def _only_values(cells: Sequence[str]) -> bool:
    return all(not cell.strip() or VALUE.fullmatch(cell) for cell in cells)


class _DataRows:
    """What rows that are surely data look like, by which the rows above them are judged.

    Attributes
    ----------
    width, used
        How many cells most rows have, and how many columns hold anything.
    value_columns
        The positions of the columns of numbers or dates. A header has words there.
    word_columns
        The words of each other column, by its position. A header has none of them.
    """

    def __init__(self, rows: list[list[str]]) -> None:
        self.width = mode(map(len, rows))
        columns = list(zip(*(cells for cells in rows if len(cells) == self.width), strict=True))
        self.used = sum(any(column) for column in columns)
        self.value_columns: list[int] = []
        self.word_columns: dict[int, set[str]] = {}
        for position, column in enumerate(columns):
            if _COLUMNS_JUDGED <= position < self.width - 1:
                continue
            filled = (cell for cell in column if cell.lower() not in MISSING_AMONG_VALUES)
            judged = list(islice(filled, _CELLS_JUDGED))
            if judged and sum(map(bool, map(VALUE.fullmatch, judged))) >= 0.9 * len(judged):
                self.value_columns.append(position)
            elif judged:
                self.word_columns[position] = {*judged, *filled}

    def is_title(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if len(cells) != self.width:
            return len(filled) == 1 or filled[0].startswith("#")
        is_alone = self.used > 1 and len(filled) == 1
        return is_alone and not VALUE.fullmatch(filled[0]) and not self._count_seen_words(cells)

    def find_header(self, rows: list[list[str]], known: set[str]) -> int | None:
        """The best of the rows that could be a header and lie above any data."""
        ranks = {}
        for index, cells in enumerate(rows):
            is_filled, has_width = 2 * _filled(cells) > self.used, len(cells) == self.width
            if self.is_title(cells) and not (has_width and _matches(cells, known)):
                continue
            if self.is_header(cells, known):
                ranks[index] = (_matches(cells, known), is_filled, has_width, len(set(cells)) == len(cells))
                # Among words alone, any row below could pass for a header too.
                if is_filled and has_width and not self.value_columns:
                    break
            elif has_width and is_filled:
                break
        best = max(ranks, key=ranks.__getitem__, default=None)
        return best if best is None or ranks[best][0] or ranks[best][1] else None

    def is_header(self, cells: list[str], known: set[str]) -> bool:
        words, values = self._in_value_columns(cells)
        if _matches(cells, known) and not self._count_seen_words(cells):
            return True
        if not words and not values:
            return 2 * self._count_seen_words(cells) < len(self.word_columns) and not self.value_columns
        if len(words) > len(values):
            return True
        return not self._count_seen_words(cells) and (bool(words) or _is_numbering(values))

    def is_units(self, cells: list[str]) -> bool:
        words, values = self._in_value_columns(cells)
        marked = any(word[0] in "([" for word in words)
        return not values and (len(words) > 1 or marked) and not self._count_seen_words(cells)

    def _in_value_columns(self, cells: list[str]) -> tuple[list[str], list[str]]:
        """The words and the values that a row has in the columns of values."""
        found = [
            cells[index]
            for index in self.value_columns
            if index < len(cells) and cells[index].lower() not in MISSING_AMONG_VALUES
        ]
        return [cell for cell in found if not VALUE.fullmatch(cell)], [cell for cell in found if VALUE.fullmatch(cell)]

    def _count_seen_words(self, cells: list[str]) -> int:
        return sum(index < len(cells) and cells[index] in words for index, words in self.word_columns.items())


def _is_numbering(values: list[str]) -> bool:
    """Whether numbers name columns: 0, 1, 2, or years, or wavelengths."""
    if len(values) < 3 or not all(value.isdecimal() for value in values):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(values)}
    return len(steps) == 1 and min(steps) > 0 and (len(values) > 4 or values[0] == "0" or len(values[0]) == 4)


def _fit_header(header: list[str], data: list[list[str]]) -> tuple[list[str], int, int]:
    """A name for each column that is in use, and the numbers of unused columns before and after them."""
    width = mode(map(len, data)) if data else len(header)
    data = [cells for cells in data if len(cells) == width]
    if header and len(header) == width - 1 and len(data) > 1 and all(cells[-1] for cells in data):
        first = [cells[0] for cells in data]
        if len(set(first)) == len(first) and not any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in first):
            header = ["", *header]  # R writes no name above its row names.
    padded = header + [""] * (width - len(header))
    limit = len(header) or width
    used = [
        index
        for index in range(limit)
        if padded[index].strip() or (index < width and any(cells[index] for cells in data))
    ]
    while header and not padded[used[-1]].strip() and 2 * sum(bool(cells[used[-1]]) for cells in data) < len(data):
        used.pop()
    unnamed = max(min(len(header), width) - used[-1] - 1, 0)
    return padded[used[0] : used[-1] + 1], used[0], unnamed


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _matches(cells: list[str], known: set[str]) -> int:
    """How many of the cells are known names."""
    return sum(tidy_name(cell).casefold() in known for cell in cells)

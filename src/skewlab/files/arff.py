"""Read Weka's ARFF files and KEEL's dialect of them."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from skewlab.data.errors import Refusal
from skewlab.files.cells import OpenTable, batched, tidy_cell, tidy_name
from skewlab.files.delimited import TextFile
from skewlab.files.layout import Layout, Row, table_rows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*(?=,|$)")
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\d%(?=\s*(?:[,}}]|$))|[^%])*+")  # KEEL writes 50% without quotes.
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[\d.eE+-]+\s*\}$")
_TYPES = {
    "{": "category",
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "words",
    "date": "date",
}
_JAVA_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_JAVA_DATE_FIELDS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S"}


def is_arff(file: TextFile) -> bool:
    """Whether the text starts as an ARFF or KEEL file does."""
    return next(_statements(file), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(file: TextFile) -> OpenTable:
    """Open an ARFF or KEEL file. Its output column is the one it names, else `class`, else the last."""
    declarations, output = [], None
    statements = _statements(file)
    for line, text in statements:
        keyword, *rest = text.split(maxsplit=1)
        if attribute := _ATTRIBUTE.fullmatch(text):
            declarations.append((tidy_name(_unquoted(attribute[1])), attribute[2]))
        elif keyword.lower() in ("@output", "@outputs") and rest:
            output = _unquoted(rest[0])
        elif keyword.lower() == "@data" and declarations:
            expected_rows = max(file.line_count - line, 0)
            break
    else:
        raise Refusal(f"{file.source} starts as an ARFF file but lacks its @attribute or @data lines. Correct it.")

    table = OpenTable(
        file.source, [name for name, _ in declarations], iter(()), published=True, expected_rows=expected_rows
    )
    names, date_formats = table.names(), {}
    for position, (name, (_, declaration)) in enumerate(zip(names, declarations, strict=True)):
        kind = next((kind for start, kind in _TYPES.items() if declaration.lower().startswith(start)), None)
        if kind is None:
            raise Refusal(
                f'{file.source} declares "{name}" as "{declaration[:40]}". Make it numeric, string, date or a {{list}}.'
            )
        table.declared[name] = kind
        if kind == "category":
            listed = declaration.strip("{} \t")
            cells = _CELL.findall(listed) if "," in listed else _TOKEN.findall(listed)
            table.categories[name] = [tidy_cell(_unquoted(cell)) for cell in cells]
        elif kind == "date":
            date_formats[position] = _unquoted(declaration[len("date") :])
    table.output = output if output in names else next((name for name in names if name.lower() == "class"), names[-1])
    zeros = [(table.categories.get(name) or ["0"])[0] for name in names]
    rows = table_rows(_rows(statements, zeros, table), Layout(names, 0, 0, []), file.source)
    table.batches = (_with_iso_dates(batch, date_formats) for batch in batched(rows, len(names)))
    return table


def _statements(file: TextFile) -> Iterator[tuple[int, str]]:
    """Each line's number and its text without any comment."""
    for line, text in enumerate(file.lines(), 1):
        if "%" in text and (before := _BEFORE_COMMENT.match(text)):
            text = before[0]
        if text := text.strip():
            yield line, text


def _rows(statements: Iterator[tuple[int, str]], zeros: list[str], table: OpenTable) -> Iterator[Row]:
    has_weights = False
    for line, text in statements:
        if text.endswith("}") and (weight := _WEIGHT.search(text)):
            text, has_weights = text[: weight.start()].rstrip(", \t"), True
        if text.startswith("{"):
            yield line, _sparse_cells(text, zeros, f"Line {line} of {table.source}")
        else:
            yield line, _dense_cells(text, len(zeros))
    if has_weights:
        table.notes.append(f"The row weights of {table.source} are not used: every row counts once.")


def _dense_cells(text: str, width: int) -> list[str]:
    """Weka also separates cells by tabs and spaces, but KEEL leaves the spaces within a cell unquoted."""
    is_quoted = "'" in text or '"' in text
    cells = [_unquoted(cell) for cell in _CELL.findall(text)] if is_quoted else re.split(r"\s*,\s*", text)
    if len(cells) < width and ("\t" in text or "," not in text):
        return [_unquoted(cell) for cell in _TOKEN.findall(text)]
    return cells


def _sparse_cells(text: str, zeros: list[str], where: str) -> list[str]:
    """A sparse row lists only the cells that are not zero or their column's first category."""
    cells = list(zeros)
    for entry in filter(None, _CELL.findall(text.strip("{} \t"))):
        position, *value = entry.split(maxsplit=1)
        if not position.isdecimal() or int(position) >= len(cells) or not value:
            raise Refusal(f'{where} has "{entry}" where a column\'s number and value belong. Correct it.')
        cells[int(position)] = _unquoted(value[0])
    return cells


def _with_iso_dates(batch: pa.Table, java_formats: dict[int, str]) -> pa.Table:
    """Respell the dates that are in their column's declared format, so that day and month need not be guessed."""
    for position, java_format in java_formats.items():
        form = re.sub(
            r"'(.*?)'|([A-Za-z])\2*", lambda part: part[1] or _JAVA_DATE_FIELDS.get(part[0], "?"), java_format
        )
        if form and not form.startswith("%Y-%m-%d"):
            moments = pc.strptime(batch[position], form, "s", error_is_null=True)
            cells = pc.coalesce(moments.cast(pa.string()), batch[position])
            batch = batch.set_column(position, batch.column_names[position], cells)
    return batch


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text

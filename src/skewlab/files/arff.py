"""Read Weka's ARFF files and KEEL's dialect of them."""

import re
from collections.abc import Iterator

from skewlab.data.errors import Refusal
from skewlab.files.cells import OpenTable, batched
from skewlab.files.delimited import TextFile
from skewlab.files.layout import Layout, Row, table_rows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*(?=,|$)")


def is_arff(file: TextFile) -> bool:
    """Whether the text starts as an ARFF or KEEL file does."""
    return next(_statements(file), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(file: TextFile) -> OpenTable:
    """Open an ARFF or KEEL file. Its output column is the one it names, else `class`, else the last."""
    names, zeros, declared, output = [], [], {}, None
    statements = _statements(file)
    for _, text in statements:
        keyword, *rest = text.split(maxsplit=1)
        if attribute := _ATTRIBUTE.fullmatch(text):
            name, kind = _unquoted(attribute[1]), attribute[2]
            names.append(name)
            zeros.append(_unquoted(_CELL.findall(kind.strip("{} "))[0]) if kind.startswith("{") else "0")
            if kind.startswith("{"):
                declared[name] = "category"
        elif keyword.lower() in ("@output", "@outputs") and rest:
            output = _unquoted(rest[0])
        elif keyword.lower() == "@data" and names:
            break
    else:
        raise Refusal(f"{file.source} starts as an ARFF file but lacks its @attribute or @data lines. Mend it.")
    if output not in names:
        output = next((name for name in names if name.lower() == "class"), names[-1])
    rows = (_row(line, text, zeros, file.source) for line, text in statements)
    batches = batched(table_rows(rows, Layout(names, 0, 0, []), file.source), len(names))
    return OpenTable(file.source, names, batches, declared=declared, output=output)


def _statements(file: TextFile) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(map(str.strip, file.lines()), 1):
        if text and not text.startswith("%"):
            yield line, text


def _row(line: int, text: str, zeros: list[str], source: str) -> Row:
    if not text.startswith("{"):
        quoted = "'" in text or '"' in text
        return line, [_unquoted(cell) for cell in _CELL.findall(text)] if quoted else re.split(r"\s*,\s*", text)
    cells = list(zeros)  # A sparse row lists only the cells that are not zero or their column's first category.
    for entry in filter(None, _CELL.findall(text.strip("{} "))):
        place, _, value = entry.partition(" ")
        if not place.isdecimal() or int(place) >= len(cells):
            raise Refusal(f'Line {line} of {source} has "{entry}" where a column\'s number and value belong. Mend it.')
        cells[int(place)] = _unquoted(value)
    return line, cells


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text

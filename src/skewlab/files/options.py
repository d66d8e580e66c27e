"""The keys that a user may set on any data set."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.cells import tidy_name

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_MARKS = {"point": ".", "comma": ","}
_ORDERS = {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd"}


@dataclass(frozen=True)
class Options:
    """How to read a file and what to predict. None leaves the choice to the reader.

    Attributes
    ----------
    path, target, positive
        The file, its column of labels, and the class of interest.
    drop, keep
        Columns to leave out, and columns to use although they look like identifiers or give the label away.
    categorical, numeric, text
        Columns to read as categories, as numbers, and as free text.
    missing
        More spellings of a missing value.
    header, skip
        How many rows name the columns, and how many lines to pass over before them.
    separator, decimal, date_order, sheet
        The delimiter, the decimal mark, the order of day, month and year, and a workbook's sheet.
    ratio, label_noise
        In training rows only: thin the rare class to 1 : `ratio`, and give this share of rows another class's label.
    """

    path: str | None = None
    target: str | None = None
    positive: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    text: Sequence[str] = ()
    missing: Sequence[str] = ()
    header: int | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    ratio: float | None = None
    label_noise: float = 0


USER_KEYS: dict[str, Any] = {key: [] if value == () else value for key, value in asdict(Options()).items()}


def read_options(config: Mapping[str, Any]) -> Options:
    """The user's keys of a data set's config, whether as typed or as YAML made them."""
    values: dict[str, Any] = {}
    for key, default in USER_KEYS.items():
        value = config.get(key)
        if value is None or value == "":
            continue
        if default == []:
            values[key] = tuple(str(item) for item in (value if isinstance(value, list | tuple) else [value]))
        elif key in ("path", "target", "positive", "sheet"):
            values[key] = str(value)
        elif key in ("ratio", "label_noise"):
            values[key] = value
        elif value == "auto":
            continue
        elif key in ("header", "skip"):
            values[key] = _count(key, value)
        else:
            values[key] = _choice(key, str(value), {"separator": SEPARATORS, "decimal": _MARKS}.get(key, _ORDERS))
    return Options(**values)


def match_case(name: str, columns: Sequence[str]) -> str:
    """A name in the letter case of the only column that has its letters; else as it is."""
    alike = [column for column in columns if column.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def find_column(name: str, columns: Sequence[str], source: str, key: str) -> str:
    """The column that the user means by a name, a position counted from 1, `first` or `last`."""
    name = tidy_name(name)
    if name in columns:
        return name
    position = {"first": "1", "last": str(len(columns))}.get(name, name)
    if position.isdecimal() and 1 <= int(position) <= len(columns):
        return columns[int(position) - 1]
    if (found := match_case(name, columns)) in columns:
        return found
    raise Refusal(f'{source} has no column "{name}". {did_you_mean(name, columns)} Set {key}.')


def find_columns(names: Sequence[str], columns: Sequence[str], source: str, key: str) -> list[str]:
    """The columns of a list, in which a name that holds commas may have been cut at them."""
    pieces = [piece for name in names for piece in ([name] if name in columns else name.split(","))]
    squeezed = {",".join(part.strip() for part in column.split(",")): column for column in columns if "," in column}
    found = []
    while pieces:
        joined = [",".join(piece.strip() for piece in pieces[:end]) for end in range(1, len(pieces) + 1)]
        joined = [match_case(name, list(squeezed)) for name in joined]
        end = max((end for end, name in enumerate(joined, 1) if name in squeezed), default=1)
        if joined[end - 1]:
            found.append(squeezed.get(joined[end - 1]) or find_column(pieces[0], columns, source, key))
        pieces = pieces[end:]
    return found


def _count(key: str, value: Any) -> int:
    text = str(value).casefold()
    text = {"true": "1", "yes": "1", "false": "0", "no": "0", "none": "0"}.get(text, text)
    if not text.isdecimal():
        raise Refusal(f'dataset.{key} is "{value}", but it counts rows. Set dataset.{key}=0, 1, 2 and so on.')
    return int(text)


def _choice(key: str, value: str, choices: Mapping[str, str]) -> str:
    if value in choices.values() or (key == "separator" and len(value) == 1 and value.isascii() and value != '"'):
        return value
    if value not in choices:
        raise Refusal(f'dataset.{key} cannot be "{value}". Set it to one of: {", ".join(choices)}.')
    return choices[value]

"""Decide which columns are features, and type them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from skewlab.columns.column import Column, Context, Spec, Values
from skewlab.columns.identifiers import is_identifier
from skewlab.columns.inference import as_categories, infer_unless_categories
from skewlab.columns.numerals import marks_shown
from skewlab.data.errors import Refusal
from skewlab.files.cells import Cells, map_columns
from skewlab.files.options import Options, find_columns

IDENTIFIER, DROPPED = "identifier", "in dataset.drop"
_TYPE_OF_KEY = {"categorical": "category", "numeric": "number", "text": "text"}


@dataclass
class Typed:
    """The columns of a file but its target: the values and type of those that are read, and why the others are not."""

    values: dict[str, Values] = field(default_factory=dict)
    specs: dict[str, Spec] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    unused: dict[str, np.ndarray] = field(default_factory=dict)
    offsets: dict[str, np.ndarray] = field(default_factory=dict)
    keep: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def frame(self, rows: pd.Index) -> pd.DataFrame:
        """Every column that was read."""
        return pd.DataFrame(self.values, index=rows, copy=False)


def type_columns(
    cells: Cells, target: str, classes: np.ndarray, options: Options, listed: Mapping[str, str], aside: Sequence[str]
) -> Typed:
    """Type each column but the target. `listed` are the catalogue's types. The cells are let go on the way."""
    source, names = cells.table.source, list(cells.columns)
    chosen = {
        key: find_columns(getattr(options, key), names, source, f"dataset.{key}")
        for key in ("drop", "keep", *_TYPE_OF_KEY)
    }
    if target in chosen["drop"]:
        raise Refusal(f'"{target}" is the target, so it cannot be left out. Take it out of dataset.drop.')
    for first, second in [("drop", "keep"), *combinations(_TYPE_OF_KEY, 2)]:
        if both := [name for name in chosen[first] if name in chosen[second]]:
            raise Refusal(f'"{both[0]}" is in both dataset.{first} and dataset.{second}. Take it out of one.')
    asked = {name: "category" if kind == "label" else kind for name, kind in listed.items()}
    asked |= {name: "any" for name in chosen["keep"] if asked.get(name, IDENTIFIER) == IDENTIFIER}
    asked |= {name: kind for key, kind in _TYPE_OF_KEY.items() for name in chosen[key]}

    not_numbers = {*chosen["drop"], *chosen["categorical"], *chosen["text"]}
    shown = marks_shown(cells.columns[name] for name in names if name not in not_numbers)
    decimal = options.decimal or (shown.pop() if len(shown) == 1 else None)
    context = Context(source, cells.rows, options.missing, decimal, options.date_order, cells.table.separator != ";")
    typed = Typed(keep=chosen["keep"])
    for name in names:
        if name in aside:
            typed.left_out[name] = "used by the split"
            asked[name] = asked[name] if asked.get(name) in ("number", "category") else "any"
        elif name in chosen["drop"] or asked.get(name) == IDENTIFIER:
            typed.left_out[name] = DROPPED if name in chosen["drop"] else IDENTIFIER
            typed.unused[name] = _value_codes(Column(name, cells.columns[name], context))
    read = [name for name in names if name != target and (name in aside or name not in typed.left_out)]
    unnamed = {name for name, own in zip(names, cells.table.header, strict=True) if not own.strip()}

    def infer(name: str) -> tuple[Spec, Values] | None:
        column = Column(name, cells.columns.pop(name), context, cells.table.categories.get(name, ()))
        wanted = cells.table.declared.get(name) if asked.get(name, "any") == "any" else asked[name]
        found = infer_unless_categories(column, wanted)
        title = "unnamed" if name in unnamed and cells.table.has_header else name
        is_open = name not in asked and wanted != "category"
        if is_open and is_identifier(title, column, found, classes, cells.table.published):
            typed.unused[name] = pd.factorize(found[1], sort=True)[0] if found else _value_codes(column)
            return None
        return as_categories(column) if not found or (name in aside and found[0]["type"] == "text") else found

    for name, found in zip(read, map_columns(infer, read, len(cells.rows)), strict=True):
        if found is None:
            typed.left_out[name] = IDENTIFIER
            continue
        spec, typed.values[name] = found
        if (offsets := spec.pop("offsets", None)) is not None:
            typed.offsets[name] = offsets
        typed.notes += _notes(name, spec)
        typed.specs[name] = {"name": name, **spec}
    return typed


def check_some_features(source: str, read: Sequence[str], left_out: Mapping[str, str]) -> None:
    """Refuse a table of which every column that was read is left out."""
    if all(name in left_out for name in read):
        reasons = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:5])
        raise Refusal(
            f"{source} has no column to learn from beside the target ({reasons or 'it has no other'}). "
            "Keep one with dataset.keep or dataset.text, or check dataset.separator."
        )


def _value_codes(column: Column) -> np.ndarray:
    """A code for each row's value, or -1 if it is missing."""
    return np.where(column.filled[column.codes], column.codes, -1)


def _notes(name: str, spec: Spec) -> list[str]:
    notes = []
    if count := spec.get("words_are_missing"):
        notes.append(f'Cells of "{name}" that are not numbers were read as missing: {count:,}.')
    if latest := spec.get("latest"):
        years = "the hundred up to today" if latest == "today" else f"{int(latest[:4]) - 99} to {latest[:4]}"
        notes.append(f'The two-digit years of "{name}" were read as {years}. If that is wrong, write four digits.')
    if found := spec.pop("placeholders", None):
        notes.append(
            f'Dates of "{name}" that stand for "none", such as {found[0]}, were read as missing: {found[1]:,}.'
        )
    if respelled := spec.pop("respelled", None):
        pairs = ", ".join(f'"{word}" as "{category}"' for word, category in list(respelled.items())[:3])
        notes.append(f'In "{name}", spellings of one category were joined: {pairs}.')
    return notes

"""Read another file by the schema of the one that a model was trained on."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from skewlab.columns.categories import as_categorical, category_key, unguarded
from skewlab.columns.clocks import clock_times
from skewlab.columns.column import Column, Context, Spec, Values, setting
from skewlab.columns.labels import truth_of
from skewlab.columns.numerals import CURRENCY, marks_shown
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.schema import Schema
from skewlab.files.cells import OpenTable, quote_names, tidy_cell, tidy_name
from skewlab.files.formats import open_table
from skewlab.files.options import Options, match_case


def open_like(
    path: Path, schema: Schema, needed: Sequence[str], options: Options, rename: Sequence[str] | None = None
) -> tuple[OpenTable, list[str]]:
    """Open a file, and give its columns the names that they had in training. `rename` is None without that key."""
    table = open_table(path, options, schema.names)
    names = table.names()
    if not schema.has_header and not (table.has_header and set(names) & set(needed)):
        table = open_table(path, replace(options, header=0)) if table.has_header else table
        names = names_by_position(len(table.header), schema, table.source)
    elif not table.has_header:
        raise Refusal(f"{table.source} has no header. Add a first row that names its columns: {quote_names(needed)}.")
    written = Counter(map(tidy_name, table.header))
    for name in needed:
        if written[name] > 1 and f"{name}.1" not in schema.names:
            raise Refusal(f'{table.source} has {written[name]} columns named "{name}". Rename all but one.')
    if rename is None:
        return table, match_names(names, needed, table.source)
    names = _renamed(names, rename, schema.names, table.source)
    return table, match_names(names, needed, table.source, can_map=True)


def _renamed(names: list[str], pairs: Sequence[str], trained: Sequence[str], source: str) -> list[str]:
    """The names after each pair's column of the file has taken its name in training. A pair may be in either order."""
    mapping = {}
    for pair in pairs:
        text = pair.strip("{}")
        splits = [(text[: mark.start()], text[mark.end() :]) for mark in re.finditer("[:=]", text)]
        readings = [(tidy_name(first), tidy_name(second)) for first, second in splits]
        readings += [(second, first) for first, second in readings]
        readings = [(match_case(new, names), match_case(old, trained)) for new, old in readings]
        found = [(new, old) for new, old in readings if new in names and old in trained]
        if not found:
            raise Refusal(
                f'dataset.rename has "{pair}", which does not pair a column of {source} with one of training. Write '
                f"NameInFile:NameInTraining. Training had {quote_names(trained)}."
            )
        mapping[found[0][0]] = found[0][1]
    renamed = [mapping.get(name, name) for name in names]
    for name in mapping.values():
        if renamed.count(name) > 1:
            raise Refusal(f'With dataset.rename, {source} has two columns named "{name}". Remove one of them.')
    return renamed


def names_by_position(width: int, schema: Schema, source: str) -> list[str]:
    """The names of a table without a header, which has the training file's columns, with or without the target."""
    features = [spec["name"] for spec in schema.columns]
    for names in (schema.names, [name for name in schema.names if name != schema.target], features):
        if len(names) == width:
            return list(names)
    raise Refusal(
        f"{source} has no header and {width} columns, but the training file had {len(schema.names)}. "
        "Give the same columns in the same order, with or without the target."
    )


def match_names(names: Sequence[str], needed: Sequence[str], source: str, can_map: bool = False) -> list[str]:
    """The names, with any that differs from a needed one only in case or spacing spelled as that one."""

    def loose(name: str) -> str:
        return " ".join(unguarded(tidy_cell(name)).casefold().replace("_", " ").split())

    lacking = set(needed) - set(names)
    absent = {loose(name): name for name in lacking}
    wanted = set(needed)
    matched = [name if name in wanted else absent.pop(loose(name), name) for name in names]
    lacking -= set(matched)
    if missing := [name for name in needed if name in lacking]:
        near = did_you_mean(missing[0], [name for name in names if name not in wanted])
        hint = f" {near}" if near.startswith("Did") else ""
        remedy = "Add or rename it."
        if can_map:
            remedy = f"Add it, or give its new name with {setting('rename', f'NameInFile:{missing[0]}')}."
        raise Refusal(f"{source} lacks what the model needs: the column {quote_names(missing)}.{hint} {remedy}")
    return matched


class TypedReader:
    """Gives cells the types of a schema. What the first rows settle, such as the decimal mark, holds for the rest."""

    def __init__(self, specs: Sequence[Spec], schema: Schema, table: OpenTable, options: Options) -> None:
        self.specs, self.schema, self.table, self.options = [dict(spec) for spec in specs], schema, table, options
        self.decimal = options.decimal

    def read(self, columns: Mapping[str, pa.ChunkedArray], rows: pd.Index) -> pd.DataFrame:
        """The typed columns, in the schema's order."""
        return pd.DataFrame(self.values(columns, rows), index=rows, copy=False)

    def values(self, columns: Mapping[str, pa.ChunkedArray], rows: pd.Index) -> dict[str, Values]:
        """The same, by name."""
        numbers = [spec for spec in self.specs if spec["type"] == "number"]
        if self.decimal is None and numbers:
            shown = marks_shown(columns[spec["name"]] for spec in numbers)
            if len(shown) == 1 and not shown & {spec["decimal"] for spec in numbers}:
                (self.decimal,) = shown  # The file was saved in another locale.
            elif not shown and self.table.separator in (",", None) and self.table.separator != self.schema.separator:
                self.decimal = "."
        missing = [*self.schema.missing, *self.options.missing]
        context = Context(self.table.source, rows, missing, date_order=self.options.date_order)
        values = {}
        for spec in self.specs:
            # Training's decimal mark is no guide to `1,234` in a file that was saved another way.
            trusted = self.table.separator == self.schema.separator or "thousands" in spec
            mark = self.decimal or (spec.get("decimal") if trusted else None)
            own = replace(context, decimal=mark, bare_point=spec.get("decimal") == ".")
            values[spec["name"]] = read_column(Column(spec["name"], columns[spec["name"]], own), spec)
        return values


def read_column(column: Column, spec: Spec) -> Values:
    """A column's values by the type that it had in training. A date order found on the way is kept in `spec`."""
    if spec["type"] == "text":
        return column.texts()
    if spec["type"] == "category":
        names = column.words(spec["categories"])
        if not set(names) <= {None, *spec["categories"]}:
            known = {category_key(tidy_cell(name)): name for name in spec["categories"]}
            known |= {name: name for name in spec["categories"]}
            names = [None if word is None else known.get(word) or known.get(category_key(word), word) for word in names]
            if truths := _yes_and_no(spec["categories"]):
                names = [word if word is None or word in known else truths.get(truth_of(word), word) for word in names]
        return as_categorical(names, column.codes, spec["categories"])
    if spec["type"] == "date":
        found, spec["order"], unread = column.dates(column.context.date_order or spec.get("order"))
        values = clock_times(found, spec)
    else:
        if (plain := column.plain_numbers()) is not None:
            return plain
        values, _ = column.numbers(spec.get("unit", ""))
        if spec.get("bounds_are_missing"):
            values[column.is_bound] = np.nan
        if "duration" in spec:
            values = np.where(np.isnan(values), column.durations(), values)
        if spec.get("binary"):
            words = np.isnan(values) & column.filled
            values[words] = [*map(truth_of, column.spellings[words])]
        unread = column.filled & np.isnan(values) & (not spec.get("words_are_missing"))
        if currency := re.search(CURRENCY, spec.get("prefix", "") + spec.get("suffix", "")):
            priced = column.spellings.str.contains(CURRENCY)
            if (others := (priced & ~column.spellings.str.contains(currency[0], regex=False)).to_numpy()).any():
                raise column.refuse(f"held amounts in {currency[0]} in training, but has", others, "Convert them.")
    if unread.any():
        remedy = "Correct or empty these cells" + (", or set dataset.date_order" if spec.get("order") else "")
        raise column.refuse(f"held {spec['type']}s in training, but has", unread, f"{remedy}.")
    return values if spec["type"] == "date" else values[column.codes]


def _yes_and_no(categories: Sequence[str]) -> dict[bool | None, str]:
    """The categories for true and for false, if the column answers such a question: `F` beside `M` is no answer."""
    truths = [truth_of(name) for name in categories]
    in_words = {truth for truth, name in zip(truths, categories, strict=True) if name.isalpha() and len(name) > 1}
    is_answer = None not in truths or (len(set(truths)) == 3 and (truths.count(None) == 1 or {True, False} <= in_words))
    return {truth: name for truth, name in zip(truths, categories, strict=True) if is_answer and truth is not None}

"""Type a DataFrame or an array by the rules for a file, in training and in scoring."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import narwhals
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_array

from skewlab.columns.categories import category_dtype
from skewlab.columns.clocks import is_placeholder
from skewlab.columns.column import Spec, Values
from skewlab.columns.identifiers import words_are_unique
from skewlab.columns.labels import label_key
from skewlab.columns.matching import TypedReader, match_names, names_by_position
from skewlab.columns.typing import IDENTIFIER, check_some_features, type_columns
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.files.cells import MAX_CELLS, Cells, OpenTable
from skewlab.files.options import Options
from skewlab.files.stored import frame_cells

SOURCE = "the DataFrame"
_TRUTHS = ["False", "True"]
_MISSING_TO_PANDAS = {"na", "n/a", "none"}


def as_frame(X: Any) -> pd.DataFrame:
    """A pandas DataFrame of at least one row and one column, from an array, dicts or the DataFrame of any library."""
    if sparse.issparse(X):
        X = _dense(X)
    elif isinstance(X, Mapping) or (isinstance(X, pd.Series) and X.index.inferred_type == "string"):
        is_column = [pd.api.types.is_list_like(one) and not isinstance(one, Mapping) for _, one in X.items()]
        X = _from_columns({name: one if all(is_column) else [one] for name, one in X.items()})
    elif isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        names = dict.fromkeys(name for row in X for name in row)
        X = _from_columns({name: [row.get(name) for row in X] for name in names})
    if not isinstance(X, pd.DataFrame | np.ndarray | list | tuple):
        wrapped = narwhals.from_native(X, eager_only=True, pass_through=True)
        if isinstance(wrapped, narwhals.DataFrame):
            too_wide = [name for name, dtype in wrapped.schema.items() if dtype in (narwhals.Int128, narwhals.UInt128)]
            X = wrapped.with_columns(wrapped[name].cast(narwhals.Float64) for name in too_wide).to_pandas()
    if isinstance(X, pd.DataFrame) and 0 not in X.shape:
        return X
    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X  # or numbers beside words become words
    frame = pd.DataFrame(check_array(cells, dtype=None, ensure_all_finite=False), copy=False).infer_objects()
    frame.attrs["from_array"] = True
    return frame


def _from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """None stays None, an empty cell: NaN may be what pandas made of a category such as `NA`."""
    lengths = {len(cells) for cells in columns.values()}
    if len(lengths) != 1 or 0 in lengths:
        raise Refusal("Give a dict with a value for each column, or with equally long lists of one or more values.")
    series = {}
    for name, cells in columns.items():
        has_none = isinstance(cells, list | tuple) and any(cell is None for cell in cells)
        series[name] = pd.Series(cells, dtype=object if has_none else None).reset_index(drop=True)
    return pd.DataFrame(series)


def _dense(matrix: Any) -> np.ndarray:
    cells = math.prod(matrix.shape)
    if cells > MAX_CELLS:
        raise Refusal(
            f"skewlab makes a sparse matrix dense, and this one would have {cells:,} cells; the limit is "
            f"{MAX_CELLS:,}. Keep fewer columns first, as with SelectKBest or TruncatedSVD, or give texts as a column."
        )
    return np.asarray(matrix.toarray())


def open_frame(frame: pd.DataFrame) -> tuple[OpenTable, list[str]]:
    """What a DataFrame says of its columns, as a file would, and a distinct name for each."""
    header = [str(name) for name in frame.columns]
    unnamed = [re.fullmatch(r"Unnamed: (\d+)", name) for name in header]  # pandas' name for a column without one
    named = [f"column_{int(found[1]) + 1}" if found else name for name, found in zip(header, unnamed, strict=True)]
    names = OpenTable(SOURCE, named, iter(())).names()
    header = ["" if found else name for name, found in zip(header, unnamed, strict=True)]
    return OpenTable(SOURCE, header, iter(())), names


def frame_as_cells(frame: pd.DataFrame) -> Cells:
    """A DataFrame as if it were a file that was read whole."""
    table, names = open_frame(frame)
    columns = {name: values for name, (_, values) in zip(names, frame.items(), strict=True)}
    table.declared = declared_types(columns)
    return Cells(table, {name: frame_cells(values) for name, values in columns.items()}, pd.RangeIndex(len(frame)))


def declared_types(columns: Mapping[str, pd.Series]) -> dict[str, str]:
    """The types that dtypes settle: categories, which stay categories whatever they spell, and durations."""
    declared = {}
    for name, values in columns.items():
        if values.dtype.kind == "m":
            declared[name] = "duration"
        elif isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.name.startswith("dictionary"):
            if not words_are_unique(name, values.nunique(), values.count()):
                declared[name] = "category"
        elif _is_nested(values):
            declared[name] = "category"
    return declared


def type_frame(frame: pd.DataFrame, y: Any, keep_all: bool) -> tuple[pd.DataFrame, Schema, list[str]]:
    """A training table's typed features, its schema, and what was decided on the way.

    Columns that were typed when a file was read stay as they are, so that all folds of a data set agree. An array
    loses no column, and nor does a DataFrame with `keep_all`.
    """
    from_array = frame.attrs.get("from_array", False)
    schema = Schema.of(frame) or Schema(has_header=not from_array, from_frame=True)
    table, names = open_frame(frame)
    names = [f"column_{position + 1}" for position in range(len(names))] if from_array else names
    frame, notes = frame.set_axis(names, axis="columns"), list(schema.notes)
    specs = _settled_specs(frame, schema.columns, from_array)
    if truths := [name for name, dtype in frame.dtypes.items() if dtype == np.bool_]:  # as from pandas.get_dummies
        columns = {
            name: _truths(values) if values.dtype == np.bool_ else values.array for name, values in frame.items()
        }
        frame = pd.DataFrame(columns, index=frame.index, copy=False)
        specs |= {name: {"name": name, "type": "category", "categories": _TRUTHS} for name in truths}
    left_out: dict[str, str] = {}
    if untyped := {name: frame[name] for name in names if name not in specs}:
        table.header = [written for written, name in zip(table.header, names, strict=True) if name in untyped]
        table.declared = declared_types(untyped)
        cells = Cells(table, {name: frame_cells(values) for name, values in untyped.items()}, pd.RangeIndex(len(frame)))
        labels = np.asarray(y)
        classes = pd.factorize(labels)[0].clip(0) if labels.shape == (len(frame),) else np.zeros(len(frame), int)
        try:
            kept = dict.fromkeys(untyped, "any") if keep_all or from_array else {}
            typed = type_columns(cells, "", classes, Options(), kept, ())
        except Refusal as error:
            raise Refusal(f"{error} From Python, give such keys to skewlab.read(frame, target=..., ...).") from None
        specs, left_out = specs | typed.specs, typed.left_out
        notes += [*typed.notes, *left_out_notes(left_out)]
        check_some_features(SOURCE, list(specs), left_out)
        columns = {
            name: typed.values[name] if name in untyped else frame[name].array for name in names if name in specs
        }
        frame = pd.DataFrame(columns, index=frame.index, copy=False)
    if not set(names) <= set(schema.names):
        schema = replace(schema, names=names, written=names, left_out=left_out)
    return frame, replace(schema, columns=[specs[name] for name in names if name in specs], notes=[]), notes


def left_out_notes(left_out: Mapping[str, str]) -> list[str]:
    """For Python's users, who see no table of columns, a sentence for each identifier."""
    return [
        f'"{name}" was left out as an identifier. To use it, pass keep="{name}" to skewlab.read.'
        for name, why in left_out.items()
        if why == IDENTIFIER
    ]


def conform(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The features of new rows, in training order and with training's types. Named columns may come in any order."""
    specs = schema.columns
    needed = [spec["name"] for spec in specs]
    typed_alike = (own := Schema.of(frame)) and own.columns == specs and frame.columns.tolist() == needed
    if typed_alike and all(map(_has_type, frame.dtypes, specs)):
        return frame
    table, names = open_frame(frame)
    if frame.attrs.get("from_array") or not (schema.has_header or set(names) & set(needed)):
        names = names_by_position(len(names), schema, "The DataFrame")
    names = match_names(names, needed, "The DataFrame")
    if all(spec["type"] == "number" for spec in specs) and not schema.missing:
        numbers = frame.set_axis(names, axis="columns")
        numbers = numbers if names == needed else numbers[needed]
        if all(dtype.kind in "iufb" for dtype in set(numbers.dtypes)):
            return numbers.astype(float)
    given = {name: values for name, (_, values) in zip(names, frame.items(), strict=True)}
    columns = {spec["name"]: _stored_values(given[spec["name"]], spec, schema) for spec in specs}
    if untyped := [spec for spec in specs if columns[spec["name"]] is None]:
        table.separator = schema.separator
        cells = {spec["name"]: frame_cells(_as_written(given[spec["name"]], spec, schema)) for spec in untyped}
        columns |= TypedReader(untyped, schema, table, Options()).values(cells, pd.RangeIndex(len(frame)))
    return pd.DataFrame(columns, index=frame.index, copy=False)


def _settled_specs(frame: pd.DataFrame, earlier: list[Spec], from_array: bool) -> dict[str, Spec]:
    """The types of the columns whose cells need not be read: those typed earlier, and plain measurements."""
    known, specs = {spec["name"]: spec for spec in earlier}, {}
    dtypes = frame.dtypes.to_dict()
    floats = [name for name, dtype in dtypes.items() if name not in known and dtype in (np.float64, np.float32)]
    head = frame.iloc[:50][floats].to_numpy(float) if floats and not from_array else np.empty((0, len(floats)))
    fractional = {floats[position] for position in np.flatnonzero((head > np.floor(head)).any(0))}
    for name, dtype in dtypes.items():
        if name in known and _has_type(dtype, known[name]):
            specs[name] = known[name]
        elif name in fractional or (from_array and dtype.kind in "iuf"):
            specs[name] = {"name": name, "type": "number", "decimal": "."}
    return specs


def _truths(values: pd.Series) -> pd.Categorical:
    codes = values.to_numpy().astype(np.int8)
    return pd.Categorical.from_codes(codes, dtype=category_dtype(tuple(_TRUTHS)), validate=False)


def _is_nested(values: pd.Series) -> bool:
    return values.dtype == object and any(isinstance(cell, dict | list | np.ndarray) for cell in values.to_numpy())


def _has_type(dtype: Any, spec: Spec) -> bool:
    if spec["type"] == "date":
        return isinstance(dtype, np.dtype) and dtype.kind == "M"
    return bool(dtype.name == {"number": "float64", "category": "category", "text": "str"}[spec["type"]])


def _stored_values(values: pd.Series, spec: Spec, schema: Schema) -> Values | None:
    """A column's values if they can be taken as they are, which is quick; else None, and its cells are read."""
    if spec["type"] == "number" and values.dtype.kind in "iufb" and not schema.missing:
        return np.asarray(values.array, float)
    if spec["type"] == "date" and _has_type(values.dtype, spec) and not schema.missing:
        return np.where(is_placeholder(values.to_numpy(), spec), np.datetime64("NaT", "us"), values.to_numpy())
    if values.dtype == np.bool_ and spec.get("categories") == _TRUTHS:
        return _truths(values)
    if spec["type"] == "category" and len(values) <= 100:
        position_of, cells = {name: position for position, name in enumerate(spec["categories"])}, values.tolist()
        if all(isinstance(cell, str) and cell in position_of for cell in cells):
            codes = [position_of[cell] for cell in cells]
            return pd.Categorical.from_codes(codes, dtype=category_dtype(tuple(position_of)), validate=False)
    return None


def _as_written(values: pd.Series, spec: Spec, schema: Schema) -> pd.Series:
    """Undo what `pandas.read_csv` did to the cells: `True` is `TRUE` again, `7` is `007`, and NaN is `NA`."""
    if spec["type"] == "number" and values.dtype == object and any(isinstance(cell, str) for cell in values):
        return values.map(_without_point)
    if spec["type"] != "category":
        return values.astype("Float64") if pd.api.types.infer_dtype(values) == "boolean" else values
    if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.categories.dtype == "str":
        return values
    if values.dtype == object:
        values = values.mask([cell is None for cell in values], "")
    codes, found = pd.factorize(values.astype("str") if _is_nested(values) else values)
    exact = set(spec["categories"])
    spelled = {} if found.dtype == "str" else {label_key(name): name for name in spec["categories"]}
    names = [
        str(value) if isinstance(value, str) or str(value) in exact else spelled.get(label_key(str(value)), value)
        for value in found.tolist()
    ]
    swallowed = [name for name in spec["categories"] if name.lower() in _MISSING_TO_PANDAS]
    swallowed = [] if schema.from_frame else swallowed
    if len(swallowed) + ("gap" in spec) > 1 and (codes < 0).any():
        raise Refusal(
            f'The missing values in "{spec["name"]}" may be the category "{swallowed[0]}", which pandas reads as '
            "missing. Read the file with dtype=str, keep_default_na=False."
        )
    missing = swallowed[0] if swallowed else None
    return pd.Series([*names, missing], dtype=object).infer_objects().take(codes)


def _without_point(cell: Any) -> Any:
    """A float as `1234e-3`. Among text with decimal commas, `1.234` would be over a thousand."""
    if not isinstance(cell, float) or not math.isfinite(cell):
        return cell
    whole, _, fraction = np.format_float_positional(cell).partition(".")
    return f"{whole}{fraction}e-{len(fraction)}"

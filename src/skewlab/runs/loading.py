"""Load a data set: one of the catalogue, or the user's own file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from skewlab.columns.column import Column, Context, setting
from skewlab.columns.labels import check_classes, choose_positive, label_values, match_labels, read_labels
from skewlab.columns.matching import TypedReader, open_like
from skewlab.columns.stray_labels import check_stray_labels
from skewlab.columns.typing import Typed, check_some_features, type_columns
from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.data.schema import Schema
from skewlab.files.cells import Cells, distinct, text_frame, tidy_name
from skewlab.files.formats import file_stem
from skewlab.files.options import Options, find_column, find_columns, match_case, read_options
from skewlab.runs.checksum import content_checksum
from skewlab.runs.dataset_cells import gather, one_file, read_cells, relabel
from skewlab.runs.keel_folds import among_rows

SYNTHETIC = "skewlab_synthetic"
"""The column in which `skewlab resample` marks the rows that it made."""
REMOVED = "skewlab_removed"
"""The column in which it counts the real rows that it removed, if it also made some."""


def load_dataset(
    config: Mapping[str, Any],
    *,
    table: Any = None,
    aside: Sequence[str] = (),
    test_path: str | None = None,
    keep_dates: bool = False,
) -> Dataset:
    """Read the data set that a config describes.

    Parameters
    ----------
    config
        The content of a YAML file of `configs/dataset/`, with any of `USER_KEYS` laid over it.
    table
        A DataFrame of any library, whose rows take the place of the config's file.
    aside
        Columns that the split needs. They go to `Dataset.aside` and are not features.
    test_path
        A second file, which is read by the first one's types, appended, and marked in `Dataset.held_out`.
    keep_dates
        Whether a column of dates in `aside` is a feature as well, for its hour and weekday.
    """
    options = read_options(config)
    if table is None:
        return _assemble(config, options, *gather(config, options), aside, test_path, keep_dates)
    from skewlab.columns.frames import as_frame, frame_as_cells  # a file does not need scikit-learn, slow to import

    given = as_frame(table)
    return _assemble(config, options, frame_as_cells(given), None, aside, test_path, keep_dates, given)


def load_with_cells(config: Mapping[str, Any]) -> tuple[Dataset, pd.DataFrame]:
    """A data set, and the file's own cells as text for the same rows, with a column for each of `schema.names`.

    `schema.written` has the header as the file spells it, and `schema.separator` its separator.
    """
    options = read_options(config)
    cells, held_out = gather(config, options)
    text = text_frame(list(cells.columns.values()), list(cells.columns), cells.rows)
    dataset = _assemble(config, options, cells, held_out)
    return dataset, text.loc[dataset.features.index, dataset.schema.names]


def _assemble(
    config: Mapping[str, Any],
    options: Options,
    cells: Cells,
    held_out: np.ndarray | None = None,
    aside: Sequence[str] = (),
    test_path: str | None = None,
    keep_dates: bool = False,
    given: pd.DataFrame | None = None,
) -> Dataset:
    """Find the labels among a table's cells, and type its other columns. `given` is the cells' DataFrame, if any."""
    table, notes = cells.table, list(cells.table.notes)
    written = dict(zip(cells.columns, table.header, strict=True))
    written = {name: header for name, header in written.items() if name not in (SYNTHETIC, REMOVED)}
    table.header, names = list(written.values()), list(written)
    target = _find_target(cells, names, options, notes)
    aside = [match_case(name, names) for name in aside]
    own_labels = None if given is None else given.iloc[:, list(cells.columns).index(target)]
    for name in aside:
        if name not in names or name == target:
            hint = "It is the target." if name == target else did_you_mean(name, names)
            raise Refusal(f'{table.source} has no column "{name}" to split by. {hint} Set split.column.')
    labels = labelled_rows(cells, target, options, notes)
    check_classes(labels, target, table.source, is_declared=target in table.categories)
    as_categories = find_columns(options.categorical, names, table.source, "dataset.categorical")
    if target not in (*as_categories, *table.categories, *(config.get("columns") or ())):
        check_stray_labels(labels, target, table.source, cells.rows)
    values = label_values(labels, None if own_labels is None else own_labels.iloc[cells.rows])
    held_out = None if held_out is None else held_out[cells.rows]
    typed = type_columns(cells, target, labels.codes, options, config.get("columns") or {}, aside)
    dropped = find_columns(options.drop, names, table.source, "dataset.drop")
    for name in aside:
        if keep_dates and typed.specs[name]["type"] == "date" and name not in dropped:
            del typed.left_out[name]
    only_for_split = [name for name in aside if name in typed.left_out]
    check_some_features(table.source, list(typed.values), typed.left_out)
    frame, notes = typed.frame(cells.rows), notes + typed.notes
    schema = Schema(
        target=target,
        names=names,
        written=table.header,
        has_header=table.has_header,
        separator=table.separator,
        missing=list(options.missing),
        columns=[spec for name, spec in typed.specs.items() if name not in only_for_split],
        left_out=typed.left_out,
        keep=typed.keep,
        from_frame=given is not None,
    )
    if test_path is not None:
        tests, test_labels = _read_test_file(test_path, config, schema, typed, labels, options, notes)
        held_out = np.repeat([False, True], [len(frame), len(tests)])
        frame, labels = _append(frame, tests), union_categoricals([labels, test_labels])
    classes, positive, rest = choose_positive(labels, options.positive, target)
    if rest:
        schema = replace(schema, joined=[name for name in labels.categories if name != positive])
        values = {name: value for name, value in values.items() if name == positive} | {rest: rest}
        notes.append(f'The class "{positive}" is set against the other {len(labels.categories) - 1}, named "{rest}".')
    name = config.get("name") or "file"
    if name == "file" and given is not None:
        name = table.source
    elif name == "file" and options.path:
        name = file_stem(one_file(options.path))
    others = [
        labels,
        *([] if held_out is None else [held_out]),
        *(typed.offsets[name] for name in sorted(typed.offsets)),
    ]
    return Dataset(
        name=name,
        features=frame.drop(columns=only_for_split) if aside else frame,
        labels=classes,
        positive=positive,
        target=target,
        checksum=content_checksum(frame, others, [only_for_split, rest and positive]),
        aside=frame[list(dict.fromkeys(aside))],
        held_out=held_out,
        schema=schema,
        family=config.get("family") or name,
        credit=config.get("credit") or "",
        notes=tuple(notes),
        published=given is None and (not options.path or table.published),
        folds=among_rows(cells.folds, cells.rows) if test_path is None else (),
        unused=typed.unused if test_path is None else {},
        offsets=typed.offsets if test_path is None else {},
        label_values=values,
    )


def _find_target(cells: Cells, names: list[str], options: Options, notes: list[str]) -> str:
    table = cells.table
    if len(names) == 1:
        raise Refusal(f'{table.source} has only one column, "{names[0][:60]}". If it has more, set dataset.separator.')
    asked = options.target or table.output
    if asked is None:
        raise Refusal(
            f"Which column of {table.source} holds the labels? Set dataset.target to its name, or to last. "
            + did_you_mean("", names)
        )
    if asked in ("True", "False") and asked not in names:  # YAML makes these of a column named yes, no, on or off.
        spellings = ("true", "yes", "on") if asked == "True" else ("false", "no", "off")
        asked = next((name for name in names if name.lower() in spellings), asked)
    target = find_column(asked, names, table.source, "dataset.target")
    header = [tidy_name(name) for name in table.header]
    own = header[names.index(target)]
    if own and header.count(own) > 1:
        raise Refusal(f'{table.source} has {header.count(own)} columns named "{own}". Rename or remove all but one.')
    if table.output and table.output != target:
        notes.append(f'The target is "{target}", but {table.source} names "{table.output}" as its output column.')
    return target


def labelled_rows(cells: Cells, target: str, options: Options, notes: list[str]) -> pd.Categorical:
    """Leave out of `cells` the rows that are synthetic, repeat the header or have no label, and give the labels."""
    source = cells.table.source

    def rows_spelled(name: str, spelling: str) -> np.ndarray:
        spellings, codes = distinct(cells.columns[name])
        return spellings.isin([spelling, f"{spelling}.0"]).to_numpy()[codes]

    def leave_out(chosen: np.ndarray, why: str) -> None:
        if chosen.any():
            notes.append(f"Rows of {source} left out {why}: {chosen.sum():,}.")
            cells.keep(~chosen)

    if SYNTHETIC in cells.columns or REMOVED in cells.columns:
        if REMOVED in cells.columns or not rows_spelled(SYNTHETIC, "1").any():
            raise Refusal(
                f"{source} was undersampled by skewlab resample. With real rows removed, scores on it would be too "
                "good. Use the file that it was made from, and set resampler."
            )
        leave_out(rows_spelled(SYNTHETIC, "1"), f"as synthetic, by the column {SYNTHETIC}")
        notes.append("If skewlab 0.2.0 wrote it by a method that also removes rows, its scores are too good.")
        del cells.columns[SYNTHETIC]
    context = Context(source, cells.rows, options.missing)
    column = Column(target, cells.columns[target], context, cells.table.categories.get(target, ()))
    if (column.spellings == target).any():
        other = next(name for name in reversed(cells.columns) if name != target)
        leave_out(rows_spelled(target, target) & rows_spelled(other, other), "as repeats of the header")
        column = Column(target, cells.columns[target], replace(context, rows=cells.rows), column.declared)
    labels, joined = read_labels(column)
    if joined:
        notes.append(f'Spellings of one class were joined in "{target}", leaving {", ".join(labels.categories[:10])}.')
    leave_out(labels.isna(), "for having no label")
    return labels.dropna()


def class_codes_of(
    labels: pd.Categorical, classes: Sequence[str], positive: int | None, schema: Schema, where: str
) -> np.ndarray:
    """Each label's position among a model's classes. `where` names their column, as in `"Churn" of march.csv`."""
    names, joined, rest = labels.categories.tolist(), schema.joined, 1 - (positive or 0)
    if joined is None:  # A table that has the class "rest" itself shows that none were joined into it.
        own = match_labels(names, classes)
        joined = [] if rest in own else [name for name, position in zip(names, own, strict=True) if position is None]
    known, codes = [*classes, *joined], []
    for name, position in zip(names, match_labels(names, known), strict=True):
        if position is None:
            raise Refusal(
                f'The column {where} has the class "{name}", which the model does not know. Its labels must be among: '
                f"{', '.join(known)}. To leave its rows out, set {setting('missing', name)}."
            )
        codes.append(position if position < len(classes) else rest)
    if len(set(codes)) < 2:
        held = f'only one class, "{classes[codes[0]]}"' if codes else "no labels"
        raise Refusal(
            f"The column {where} has {held}, and scores need two classes. Add more rows, or use skewlab predict."
        )
    return np.array(codes)[labels.codes]


def _read_test_file(
    path: str,
    config: Mapping[str, Any],
    schema: Schema,
    typed: Typed,
    labels: pd.Categorical,
    options: Options,
    notes: list[str],
) -> tuple[pd.DataFrame, pd.Categorical]:
    target, options = schema.target, replace(options, header=None, skip=None, separator=None, sheet=None)
    cells = read_cells(*open_like(one_file(path, "split.path"), schema, [*typed.specs, target], options))
    cells.columns[target] = relabel(cells.columns[target], config.get("classes") or {})
    notes += [note for note in cells.table.notes if schema.has_header]
    found = labelled_rows(cells, target, options, notes)
    positions = match_labels(found.categories, labels.categories)
    unknown = [name for name, position in zip(found.categories, positions, strict=True) if position is None]
    if unknown or not len(found):
        fault = f'the class "{unknown[0]}", which the training file lacks' if unknown else "no labels"
        raise Refusal(f"{cells.table.source} has {fault}. Its labels must be among: {', '.join(labels.categories)}.")
    frame = TypedReader(list(typed.specs.values()), schema, cells.table, options).read(cells.columns, cells.rows)
    return frame, pd.Categorical.from_codes(np.array(positions)[found.codes], labels.categories)


def _append(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Join two frames, of which the second has the first's categories and perhaps more."""
    wider = {name: kind for name, kind in second.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
    return pd.concat([first.astype(wider), second])

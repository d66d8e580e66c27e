"""Score a labelled file or DataFrame with a fitted model, into predictions like those of a fold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from skewlab.columns.column import Column, Context
from skewlab.columns.frames import SOURCE, as_frame, conform, open_frame
from skewlab.columns.inference import infer_column
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.groups import group_columns
from skewlab.files.cells import Cells, OpenTable
from skewlab.files.options import find_columns, match_case, read_options
from skewlab.files.stored import frame_cells
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.drift.watch import DriftWatch
from skewlab.pipeline.file_scoring import schema_with_costs
from skewlab.pipeline.predictions import Predictions
from skewlab.runs.loading import REMOVED, SYNTHETIC, class_codes_of, labelled_rows


class Scored(NamedTuple):
    """The predictions for a table's labelled rows, its name and that of its labels, and what was seen on the way."""

    predictions: Predictions
    source: str
    target: str
    watch: DriftWatch
    notes: list[str]


def score_labelled(
    pipeline: SkewClassifier, table: Any, target: str | None, by: Sequence[str], options: Mapping[str, Any]
) -> Scored:
    """`target` is None for the column that held the labels in training. `options` are those of `read_for_scoring`."""
    source = Path(table).name if isinstance(table, str | PathLike) else SOURCE
    schema, watch, chunks = pipeline.schema_, pipeline.drift_watch(), []
    for cells, typed in _chunks(pipeline, table, options):
        names = cells.attrs["names"]
        target, groups = _find_columns(cells, target or schema.target, by, source)
        # The first and last columns tell a repeated header from a row.
        wanted = {target, names[0], names[-1], SYNTHETIC, REMOVED, *(name for name in groups if name not in typed)}
        text = cells.set_axis(names, axis="columns")[[name for name in names if name in wanted]]
        made = pipeline.predictions(typed, costs=True, watch=watch)
        chunks.append((text, typed[[name for name in groups if name in typed]], made))
    texts, typed_groups, parts = zip(*chunks, strict=True)
    text, known, made = pd.concat(texts), pd.concat(typed_groups), Predictions.concat(parts)
    assert target

    notes = [*cells.attrs["notes"], *watch.notes()]
    reading = read_options({**options, "missing": [*schema.missing, *options.get("missing", ())]})
    columns = {str(name): frame_cells(values) for name, values in text.items()}
    kept = Cells(OpenTable(source, list(columns), iter(())), columns, text.index)
    context = Context(source, kept.rows, reading.missing, reading.decimal)
    for name in set(groups) - set(known):
        known[name] = infer_column(Column(name, columns[name], context), "any")[1]
    found = labelled_rows(kept, target, reading, notes)
    labels = class_codes_of(found, pipeline.class_names_, pipeline.positive_, schema, f'"{target}" of {source}')

    rows = kept.rows.to_numpy()
    made = made.with_decisions(rule=made.decide())[rows]  # the rule sees the whole table, as it does in `predict`
    made = replace(made, row=rows, label=labels, groups=group_columns(known[groups].iloc[rows]))
    return Scored(made, source, target, watch, notes)


def _chunks(
    pipeline: SkewClassifier, table: Any, options: Mapping[str, Any]
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """As `read_for_scoring`, for a DataFrame too."""
    schema = schema_with_costs(pipeline)
    if isinstance(table, str | PathLike):
        yield from read_for_scoring(Path(table), schema, options)
        return
    for key in options.keys() - {"by", "missing"}:
        raise Refusal(f"{key} says how to read a file. Leave it out for a DataFrame.")
    frame = as_frame(table).reset_index(drop=True)
    typed = conform(frame, replace(schema, missing=[*schema.missing, *options.get("missing", ())]))
    names = [match_case(name, schema.names) for name in open_frame(frame)[1]]
    frame = frame.rename(columns=str)
    frame.attrs = {"names": names, "notes": []}
    yield frame, typed


def _find_columns(cells: pd.DataFrame, target: str, by: Sequence[str], source: str) -> tuple[str, list[str]]:
    """The column of labels and those of groups. A renamed column answers to both its names."""
    names = cells.attrs["names"]
    in_training = dict(zip(cells.columns, names, strict=True))
    found = match_case(in_training.get(target, target), names)
    if found not in names:
        wanted = f'no column "{target}", which should hold the labels' if target else "no known column of labels"
        raise Refusal(
            f"{source} has {wanted}. {did_you_mean(target, names)} Name it with --target, or score rows without "
            "labels with skewlab predict."
        )
    groups = list(dict.fromkeys(find_columns([in_training.get(name, name) for name in by], names, source, "--by")))
    if found in groups:
        raise Refusal(f'"{found}" is the target, so its groups have no scores. Set --by to another column.')
    return found, groups

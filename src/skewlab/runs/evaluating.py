"""Score a labelled file with a saved model, into a table like a run's predictions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from skewlab.columns.column import Column, Context
from skewlab.columns.inference import infer_column
from skewlab.columns.labels import label_key, truth_of
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.groups import group_columns
from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.record import RESULT_COLUMNS
from skewlab.evaluation.scores import fold_scores
from skewlab.files.cells import Cells, OpenTable
from skewlab.files.options import find_columns, read_options
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.file_scoring import FileScorer
from skewlab.report.decision import DecisionReport
from skewlab.report.model_check import ModelCheck
from skewlab.runs.loading import REMOVED, SYNTHETIC, labelled_rows
from skewlab.runs.promises import read_promise


def check_model(
    pipeline: SkewClassifier,
    folder: Path,
    path: Path,
    target: str | None,
    by: Sequence[str],
    options: Mapping[str, Any],
) -> tuple[ModelCheck, dict[str, float]]:
    """What the model in `folder` does on a file, and the scores that a run would give such a fold.

    `target` is None for the column that held the labels in training. `options` are those of `read_for_scoring`.
    """
    scorer = FileScorer(pipeline, path, options, reads_costs=True)
    parts, target = [], target or str(pipeline.schema_["target"])
    for cells, typed in scorer.chunks():
        names = cells.attrs["names"]
        target = _find_target(target, names, path.name)
        groups = list(dict.fromkeys(find_columns(by, names, path.name, "--by")))
        if target in groups:
            raise Refusal(f'"{target}" is the target, so its groups have no scores. Set --by to another column.')
        wanted = {target, names[0], names[-1], SYNTHETIC, REMOVED, *(name for name in groups if name not in typed)}
        text = cells.set_axis(names, axis="columns")[[name for name in names if name in wanted]]
        kept = [name for name in typed.columns if name in groups or name in pipeline.rule.cost_columns.values()]
        parts.append((text, typed[kept], *scorer.score(typed)))
    text, typed = (pd.concat([part[position] for part in parts]) for position in (0, 1))
    scores, probabilities = (np.vstack([part[position] for part in parts]) for position in (2, 3))
    missing = [*pipeline.schema_["missing"], *options.get("missing", ())]
    reading, notes = read_options({**options, "missing": missing}), [*cells.attrs["notes"], *scorer.watch.notes()]
    columns = {name: pa.chunked_array([pa.array(text[name], pa.string())]) for name in text.columns}
    context = Context(path.name, text.index, missing, reading.decimal)
    untyped = [Column(name, columns[name], context) for name in groups if name not in typed]
    typed = typed.assign(**{column.name: infer_column(column, "any")[1] for column in untyped})
    labelled = Cells(OpenTable(path.name, list(columns), iter(())), columns, text.index)
    classes, positive = [str(name) for name in pipeline.classes_], pipeline.positive_
    labels = _class_codes(
        labelled_rows(labelled, target, reading, notes), classes, positive, f'"{target}" of {path.name}'
    )

    known = labelled.rows.to_numpy()
    decided = pd.Categorical.from_codes(pipeline.apply_rule(probabilities, typed)[known], classes)
    typed, scores, probabilities = typed.iloc[known], scores[known], probabilities[known]
    table = {"row": known, "label": pd.Categorical.from_codes(labels, classes)}
    table |= dict.fromkeys(["predicted_f1", "predicted_gmean", "predicted_rule"], decided)
    if positive is None:
        table |= {f"probability_{name}": column for name, column in zip(classes, probabilities.T, strict=True)}
    else:
        table["probability"] = probabilities[:, positive]
    predictions = pd.DataFrame(table | group_columns(typed[groups]) | pipeline.rule.costs(typed))
    outcomes = Outcomes(predictions, classes, positive, pipeline.rule.rule)
    report = DecisionReport(outcomes, pipeline.rule, target, getattr(pipeline, "threshold_", None))
    warnings = scorer.watch.warnings(pipeline.classes_, positive)
    check = ModelCheck(path.name, report, read_promise(pipeline, folder), scorer.watch.shifts(), warnings, notes)
    tuned = {rule: pipeline.decide(probabilities, rule) for rule in ("f1", "gmean")}
    return check, fold_scores(labels, scores, positive, probabilities, tuned)


def results_row(check: ModelCheck, scores: Mapping[str, float]) -> pd.DataFrame:
    """What `evaluate` writes to `results.csv`: a run's score columns, then the figures of the saved rule."""
    outcomes = check.report.outcomes
    row: dict[str, Any] = {"dataset": check.source, "rows": outcomes.rows}
    row |= {name: scores[name] for name in RESULT_COLUMNS if name in scores}
    row |= {f"rule_{name}": outcomes.intervals[name].score for name in ("recall", "precision", "false_alarm_rate")}
    if costs := outcomes.total_costs():
        row |= {f"cost_{name}": cost for name, cost in costs._asdict().items()}
    return pd.DataFrame([row | {"worse_than_promised": check.is_worse}])


def _find_target(target: str, names: Sequence[str], source: str) -> str:
    matches = [name for name in names if name == target] or [name for name in names if name.lower() == target.lower()]
    if not matches:
        wanted = f'no column "{target}", which should hold the labels' if target else "no known column of labels"
        raise Refusal(
            f"{source} has {wanted}. {did_you_mean(target, names)} Name it with --target, or score rows without "
            "labels with skewlab predict."
        )
    return matches[0]


def _class_codes(labels: pd.Categorical, classes: list[str], positive: int | None, column: str) -> np.ndarray:
    """Each label's position among the model's classes. `1` and `true` are `Yes`, if the model has no such class."""
    positions: dict[Any, int] = {("truth", truth_of(name)): position for position, name in enumerate(classes)}
    positions.pop(("truth", None), None)
    positions |= {label_key(name): position for position, name in enumerate(classes)}
    rest = None  # where training set one class against all others
    if positive is not None and classes[1 - positive] in ("rest", "others", f"not {classes[positive]}"):
        rest = 1 - positive
    where, found = f"The column {column}", []
    for name in labels.categories:
        position = classes.index(name) if name in classes else positions.get(label_key(name))
        position = positions.get(("truth", truth_of(name)), rest) if position is None else position
        if position is None:
            raise Refusal(
                f'{where} has the class "{name}", which the model does not know. Its labels must be among: '
                f"{', '.join(classes)}."
            )
        found.append(position)
    if len(set(found)) < 2:
        held = f'only one class, "{classes[found[0]]}"' if found else "no labels"
        raise Refusal(f"{where} has {held}, and scores need two classes. Add more rows, or use skewlab predict.")
    return np.array(found)[labels.codes]

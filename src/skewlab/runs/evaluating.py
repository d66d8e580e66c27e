"""Score a labelled file with a saved model, into a table like a run's predictions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from skewlab.columns.column import Column, Context
from skewlab.columns.inference import infer_column
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.groups import group_columns
from skewlab.evaluation.outcomes import Outcomes, rule_column
from skewlab.evaluation.record import RESULT_COLUMNS
from skewlab.files.cells import Cells, OpenTable
from skewlab.files.options import find_columns, read_options
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.file_scoring import FileScorer
from skewlab.report.decision import DecisionReport
from skewlab.report.model_check import ModelCheck
from skewlab.runs.loading import REMOVED, SYNTHETIC, class_codes_of, labelled_rows
from skewlab.runs.promises import read_promise


class ScoredRows(NamedTuple):
    """What is kept of a file once it is scored.

    Attributes
    ----------
    target, groups
        The names of its column of labels, and of those of groups.
    text
        The cells that `labelled_rows` needs, and those of groups that the model does not read.
    typed
        The groups and costs that the model does read.
    """

    target: str
    groups: list[str]
    text: pd.DataFrame
    typed: pd.DataFrame
    scores: np.ndarray
    probabilities: np.ndarray
    notes: list[str]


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
    scored = _score_file(scorer, target or pipeline.schema_.target, by)
    classes, positive = [str(name) for name in pipeline.classes_], pipeline.positive_
    reading = read_options({**options, "missing": [*pipeline.schema_.missing, *options.get("missing", ())]})
    notes = [*scored.notes, *scorer.watch.notes()]

    columns = {str(name): pa.chunked_array([pa.array(cells, pa.string())]) for name, cells in scored.text.items()}
    cells = Cells(OpenTable(path.name, list(columns), iter(())), columns, scored.text.index)
    context = Context(path.name, cells.rows, reading.missing, reading.decimal)
    for name in scored.groups:
        if name not in scored.typed:
            scored.typed[name] = infer_column(Column(name, cells.columns[name], context), "any")[1]
    found = labelled_rows(cells, scored.target, reading, notes)
    labels = class_codes_of(found, classes, positive, pipeline.schema_, f'"{scored.target}" of {path.name}')
    rows = cells.rows.to_numpy()

    outcomes = Outcomes(_predictions(pipeline, scored, rows, labels), classes, positive, pipeline.rule.rule)
    report = DecisionReport(outcomes, pipeline.rule, scored.target, getattr(pipeline, "threshold_", None))
    warnings = scorer.watch.warnings(pipeline.classes_, positive)
    check = ModelCheck(path.name, report, read_promise(pipeline, folder), scorer.watch.shifts(), warnings, notes)
    probabilities = scored.probabilities[rows]
    tuned = {rule: pipeline.decide(probabilities, rule) for rule in ("f1", "gmean")}
    return check, fold_scores(labels, scored.scores[rows], positive, probabilities, tuned)


def results_row(check: ModelCheck, scores: Mapping[str, float]) -> pd.DataFrame:
    """What `evaluate` writes to `results.csv`: a run's score columns, then the figures of the saved rule."""
    outcomes = check.report.outcomes
    row: dict[str, Any] = {"dataset": check.source, "rows": outcomes.rows}
    row |= {name: scores[name] for name in RESULT_COLUMNS if name in scores}
    row |= {f"rule_{name}": outcomes.intervals[name].score for name in ("recall", "precision", "false_alarm_rate")}
    if costs := outcomes.total_costs():
        row |= {f"cost_{name}": cost for name, cost in costs._asdict().items()}
    return pd.DataFrame([row | {"worse_than_promised": check.is_worse}])


def _score_file(scorer: FileScorer, target: str, by: Sequence[str]) -> ScoredRows:
    source, costs, chunks = scorer.path.name, scorer.pipeline.rule.cost_columns.values(), []
    for cells, typed in scorer.chunks():
        names = cells.attrs["names"]
        in_training = dict(zip(cells.columns, names, strict=True))  # a renamed column answers to both its names
        target = _find_target(in_training.get(target, target), names, source)
        groups = find_columns([in_training.get(name, name) for name in by], names, source, "--by")
        groups = list(dict.fromkeys(groups))
        if target in groups:
            raise Refusal(f'"{target}" is the target, so its groups have no scores. Set --by to another column.')
        # The first and last columns tell a repeated header from a row.
        wanted = {target, names[0], names[-1], SYNTHETIC, REMOVED, *(name for name in groups if name not in typed)}
        text = cells.set_axis(names, axis="columns")[[name for name in names if name in wanted]]
        kept = typed[[name for name in typed.columns if name in groups or name in costs]]
        chunks.append((text, kept, *scorer.score(typed)))
    texts, typed_chunks, scores, probabilities = zip(*chunks, strict=True)
    joined = pd.concat(texts), pd.concat(typed_chunks), np.vstack(scores), np.vstack(probabilities)
    return ScoredRows(target, groups, *joined, cells.attrs["notes"])


def _predictions(pipeline: SkewClassifier, scored: ScoredRows, rows: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """The labelled `rows` as in `predictions.csv`. The rule sees the whole file, as it does in `predict`."""
    classes, typed = [str(name) for name in pipeline.classes_], scored.typed.iloc[rows]
    decided = pipeline.apply_rule(scored.probabilities, scored.typed)[rows]
    table = {
        "row": rows,
        "label": pd.Categorical.from_codes(labels, classes),
        rule_column(pipeline.rule.rule): pd.Categorical.from_codes(decided, classes),
    }
    for position, name in enumerate(classes):
        if pipeline.positive_ in (None, position):
            column = f"probability_{name}" if pipeline.positive_ is None else "probability"
            table[column] = scored.probabilities[rows, position]
    return pd.DataFrame(table | group_columns(typed[scored.groups]) | pipeline.rule.costs(typed))


def _find_target(target: str, names: Sequence[str], source: str) -> str:
    matches = [name for name in names if name == target] or [name for name in names if name.lower() == target.lower()]
    if not matches:
        wanted = f'no column "{target}", which should hold the labels' if target else "no known column of labels"
        raise Refusal(
            f"{source} has {wanted}. {did_you_mean(target, names)} Name it with --target, or score rows without "
            "labels with skewlab predict."
        )
    return matches[0]

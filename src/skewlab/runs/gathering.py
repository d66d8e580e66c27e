"""From fold results to the record of a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from skewlab.audit.families import families_of
from skewlab.audit.overlap import overlap
from skewlab.data.splits import Fold
from skewlab.evaluation.bands import risk_by_band
from skewlab.evaluation.decisions import decision_report
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.intervals import resampling_units
from skewlab.evaluation.outcomes import rule_column
from skewlab.evaluation.record import RESULT_COLUMNS, Record, RunRecord
from skewlab.pipeline.decision import Decision
from skewlab.report import findings as wording
from skewlab.report.importance import mean_importance
from skewlab.runs.plan import Problem, Run
from skewlab.runs.side_columns import side_checksums
from skewlab.runs.store import FoldResult
from skewlab.runs.sweep import fold_keys, model_key

Finished = list[tuple[Fold, FoldResult]]
MAIN_COLUMNS = 6
EMPTY = ["row", "repeat", "fold", "label", "predicted", "score", "probability", "predicted_f1", "predicted_gmean"]


def describe_data(runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    """The facts and the audit of each data set, by name; a second reading of one is named with its settings."""
    described: dict[str, dict[str, Any]] = {}
    for run in runs:
        if run.problem:
            name = data_name(run, described)
            if name not in described:
                described[name] = _facts(run.problem)
                if len(runs) > 1:  # only a sweep has a table of its data sets
                    described[name]["overlap"] = overlap(run.problem.dataset)
            notes, findings = described[name]["notes"], described[name]["audit"]["findings"]
            findings += [one for one in _audit(run.problem)["findings"] if one not in findings]
            notes += [note for note in run.problem.split.notes if note not in notes]
    own = {
        run.problem.dataset.name: run.problem.dataset for run in runs if run.problem and run.config["dataset"]["path"]
    }
    for name, family in families_of(list(own.values())).items():
        if family != described[name]["family"]:
            described[name]["family"] = family
            described[name]["notes"].append(f"It shares its rows with {family}, so tests count the two as one family.")
    return described


def data_name(run: Run, described: Mapping[str, Mapping[str, Any]]) -> str:
    """The key of a run's data set among the `described`."""
    assert run.problem
    dataset = run.problem.dataset
    first = described.get(dataset.name)
    if not first or (first["checksum"], first["positive"]) == (dataset.checksum, dataset.positive):
        return dataset.name
    return f"{dataset.name} ({dataset.positive or 'all classes'}, {dataset.checksum[:6]})"


def gather(
    runs: Sequence[Run],
    results: Mapping[str, FoldResult],
    about: dict[str, Any],
    sides: Mapping[RunIdentity, pd.DataFrame],
) -> Record:
    """The record of runs whose folds have all ended.

    `about` has the `datasets` of `describe_data`, and `sides` is what `read_side_columns` gave.
    """
    rows: list[dict[str, Any]] = []
    records = []
    for run in runs:
        if run.status != "ok" or not run.problem:
            rows.append({**run.identity, "status": run.status, "note": run.note})
            records.append(RunRecord(run.identity, run.config, pd.DataFrame(columns=EMPTY), {"folds": []}, run.folder))
            continue
        ended = [(fold, results[key]) for fold, key in zip(run.problem.split.folds, fold_keys(run), strict=True)]
        for fold, result in ended:
            facts = {"status": result.status, "note": result.note, "seconds": round(result.seconds, 4)}
            rows.append({**run.identity, "repeat": fold.repeat, "fold": fold.fold, **facts, **result.scores})
        records.append(_run_record(run, run.problem, ended, results.get(model_key(run)), sides.get(run.identity)))
        if len(runs) == 1 and run.config["dataset"]["path"]:
            records[-1].details["risk_by_column"] = _risk_by_column(run.problem, ended, records[-1])
        records[-1].details["dataset"] = data_name(run, about["datasets"])
    table = pd.DataFrame(rows, columns=RESULT_COLUMNS).astype({"repeat": "Int64", "fold": "Int64"})
    return Record(table, records, about)


def _audit(problem: Problem) -> dict[str, Any]:
    assert problem.audit
    found = problem.audit.to_json()
    return found | {"findings": [wording.described(one)._asdict() for one in found["findings"]]}


def _facts(problem: Problem) -> dict[str, Any]:
    dataset, found = problem.dataset, _audit(problem)
    return {
        **{name: getattr(dataset, name) for name in ("checksum", "family", "credit", "target", "positive")},
        "rows": dataset.features.shape[0],
        "columns": dataset.features.shape[1],
        "classes": found["classes"],
        "notes": list(dataset.notes),
        "audit": found,
    }


def _run_record(
    run: Run, problem: Problem, ended: Finished, saved: FoldResult | None, side: pd.DataFrame | None
) -> RunRecord:
    finished = [(fold, result) for fold, result in ended if result.status == "ok"]
    details: dict[str, Any] = {
        "folds": [{"repeat": fold.repeat, "fold": fold.fold, **result.details} for fold, result in finished]
    }
    details["defaults"], details["sides"] = run.defaults, side_checksums(run, side)
    details["grouped"] = problem.split.ties.groups is not None
    if tracebacks := [result.details["traceback"] for _, result in ended if "traceback" in result.details]:
        details["traceback"] = tracebacks[0]
    if saved:
        details["saved"] = {"status": saved.status, "note": saved.note, **saved.details}
    decision = Decision(**run.config["decision"])
    predictions = _predictions(problem, finished, decision, side) if finished else pd.DataFrame(columns=EMPTY)
    if finished and "probabilities" in finished[0][1].arrays and problem.dataset.positive is not None:
        column = rule_column(decision.rule)
        details["decision"] = decision_report(predictions, column, problem.dataset.positive, decision.describe())
    return RunRecord(run.identity, run.config, predictions, details, run.folder)


def _predictions(problem: Problem, finished: Finished, decision: Decision, side: pd.DataFrame | None) -> pd.DataFrame:
    labels, classes = problem.coded
    tested, sizes = np.concatenate([fold.test for fold, _ in finished]), [len(fold.test) for fold, _ in finished]
    arrays = {name: np.concatenate([result.arrays[name] for _, result in finished]) for name in finished[0][1].arrays}
    kind = pd.CategoricalDtype(classes)

    def spelled(codes: np.ndarray | None) -> pd.Categorical:
        return pd.Categorical.from_codes(np.full(len(tested), -1) if codes is None else codes, dtype=kind)

    def by_class(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
        if problem.positive is not None:
            return {name: values[:, problem.positive]}
        return {f"{name}_{label}": column for label, column in zip(classes, values.T, strict=True)}

    columns = {
        "row": problem.dataset.features.index.to_numpy()[tested],
        "repeat": np.repeat([fold.repeat for fold, _ in finished], sizes),
        "fold": np.repeat([fold.fold for fold, _ in finished], sizes),
        "label": spelled(labels[tested]),
        "predicted": spelled(arrays["scores"].argmax(1)),
        **by_class("score", arrays["scores"]),
        **by_class("probability", arrays.get("probabilities", arrays["scores"] * np.nan)),
        "predicted_f1": spelled(arrays.get("f1")),
        "predicted_gmean": spelled(arrays.get("gmean")),
    }
    if rule_column(decision.rule) not in columns and "probabilities" in arrays and problem.positive is not None:
        flagged = [
            decision.flag(
                result.arrays["probabilities"][:, problem.positive],
                result.details.get("threshold"),
                {} if side is None else dict(side.iloc[fold.test]),
            )
            for fold, result in finished
        ]
        columns["predicted_rule"] = spelled(np.where(np.concatenate(flagged), problem.positive, 1 - problem.positive))
    if side is not None:
        columns |= {name: side[name].array[tested] for name in side.columns}
    units = _units(problem)
    if units is not None:
        columns["unit"] = units[tested]
    return pd.DataFrame(columns)


def _units(problem: Problem) -> np.ndarray | None:
    """The group or block of time of each row that some fold tests; None if the split treats each row on its own."""
    tested = np.flatnonzero(np.bincount(np.concatenate([fold.test for fold in problem.split.folds])))
    ties = problem.split.ties[tested]
    found = resampling_units(ties.groups, ties.times)
    if found is None:
        return None
    units = np.full(len(problem.dataset.labels), -1)
    units[tested] = found
    return units


def _risk_by_column(problem: Problem, ended: Finished, record: RunRecord) -> dict[str, list[dict[str, Any]]]:
    """The `risk_by_band` of the test rows, for the user's columns that the model leans on most. Free text has none."""
    if "decision" not in record.details:
        return {}
    features, importance = problem.dataset.features, mean_importance(record.details["folds"])
    main = [name for name in importance.index[importance > 0] if name in features and features[name].dtype != "str"]
    tested = np.concatenate([fold.test for fold, result in ended if result.status == "ok"])
    is_case, probability = problem.coded[0][tested] == problem.positive, record.predictions["probability"].to_numpy()
    return {name: risk_by_band(features[name].iloc[tested], is_case, probability) for name in main[:MAIN_COLUMNS]}

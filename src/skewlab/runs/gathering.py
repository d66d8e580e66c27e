"""From fold results to the record of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.audit.families import families_of
from skewlab.audit.overlap import overlap
from skewlab.data.splits import Fold
from skewlab.data.words import sentences
from skewlab.evaluation.bands import risk_by_band
from skewlab.evaluation.intervals import resampling_units
from skewlab.evaluation.record import RESULT_COLUMNS, Record, RunRecord
from skewlab.pipeline.predictions import Predictions
from skewlab.pipeline.thresholds import choose_thresholds, decide
from skewlab.report import findings as wording
from skewlab.report.importance import mean_importance
from skewlab.runs.plan import Problem, Run
from skewlab.runs.promises import add_saved_model
from skewlab.runs.store import FoldResult
from skewlab.runs.sweep import fold_keys, model_key

Finished = list[tuple[Fold, FoldResult]]
MAIN_COLUMNS = 6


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
    own = {run.problem.dataset.name: run.problem.dataset for run in runs if run.problem and run.config.has_own_table}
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


def gather(runs: Sequence[Run], results: Mapping[str, FoldResult], about: dict[str, Any]) -> Record:
    """The record of runs whose folds have all ended. `about` has the `datasets` of `describe_data`."""
    rows: list[dict[str, Any]] = []
    records = []
    for run in runs:
        if run.status != "ok" or not run.problem:
            rows.append({**run.identity, "status": run.status, "note": run.note})
            records.append(RunRecord(run.identity, run.config, None, {"folds": []}, run.folder))
            continue
        ended = [(fold, results[key]) for fold, key in zip(run.problem.split.folds, fold_keys(run), strict=True)]
        record = _run_record(run, run.problem, ended)
        record.details["dataset"] = data_name(run, about["datasets"])
        missed = {(own["repeat"], own["fold"]) for own in record.details["folds"] if not own.get("reached", True)}
        for fold, result in ended:
            note = sentences(result.note, run.config.rule.unreached_note() if fold[:2] in missed else "")
            facts = {"status": result.status, "note": note, "seconds": round(result.seconds, 4)}
            rows.append({**run.identity, "repeat": fold.repeat, "fold": fold.fold, **facts, **result.scores})
        if saved := results.get(model_key(run)):
            add_saved_model(record, saved)
        if len(runs) == 1 and run.config.has_own_table:
            record.details["risk_by_column"] = _risk_by_column(run.problem, ended, record)
        records.append(record)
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


def _run_record(run: Run, problem: Problem, ended: Finished) -> RunRecord:
    ties, units, tested = problem.split.ties, _units(problem), []
    details: dict[str, Any] = {"folds": [], "defaults": run.defaults, "sides": run.sides.checksums}
    details["grouped"] = ties.groups is not None
    for fold, result in ended:
        if result.status != "ok":
            details = {**result.details, **details}  # the first traceback
            continue
        made = replace(
            problem.predictions(fold, result.arrays),
            rule=run.config.rule,
            groups={name: own[fold.test] for name, own in run.sides.groups.items()},
            costs={name: own[fold.test] for name, own in run.sides.costs.items()},
            unit=None if units is None else units[fold.test],
            time=None if ties.times is None else ties.times[fold.test],
        )
        details["folds"].append(facts := {"repeat": fold.repeat, "fold": fold.fold, **result.details})
        tested.append(made if made.probabilities is None else _under_rule(made, result.arrays, facts))
    return RunRecord(run.identity, run.config, Predictions.concat(tested) if tested else None, details, run.folder)


def _under_rule(made: Predictions, arrays: Mapping[str, np.ndarray], facts: dict[str, Any]) -> Predictions:
    """A fold's predictions with the rule's decisions, at the threshold that its held-out training rows give."""
    rule, positive = made.rule, made.positive
    if positive is not None and rule.has_row_thresholds:
        facts.pop("threshold")
    elif positive is not None and rule.rule != "f1":
        cuts, facts["reached"] = choose_thresholds(
            rule, arrays["held_probabilities"], arrays["held_labels"].astype(int), positive
        )
        facts["threshold"] = float(cuts[rule.rule][positive])
        made = made.with_decisions(rule=decide(made.stated, cuts[rule.rule], positive))
    return made.with_decisions(rule=made.decide())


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
    """The `risk_by_band` of the test rows, for the user's columns that matter most to the model. Free text has none."""
    if not record.tested or record.tested.probabilities is None or problem.positive is None:
        return {}
    features, importance = problem.dataset.features, mean_importance(record.details["folds"])
    main = [name for name in importance.index[importance > 0] if name in features and features[name].dtype != "str"]
    tested = np.concatenate([fold.test for fold, result in ended if result.status == "ok"])
    is_case, probability = record.tested.labels == problem.positive, record.tested.probabilities[:, problem.positive]
    return {name: risk_by_band(features[name].iloc[tested], is_case, probability) for name in main[:MAIN_COLUMNS]}

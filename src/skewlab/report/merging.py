"""Put the records of several folders together without mixing what does not belong together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.errors import Refusal
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.methods import identify
from skewlab.evaluation.record import RUN_COLUMNS, SCORES, Record, RunRecord

_APART = "Report the folders one at a time, or run all the methods in one sweep."


def merge(records: Sequence[Record]) -> Record:
    """One record with each run once, under the metric of the first record and the first reference that is set.

    Different data under one name stay apart: the later gets a number, as in `churn #2`.

    Raises
    ------
    Refusal
        If one run has different results in two records, or one seed gave different folds.
    """
    datasets: dict[str, Any] = {}
    results: dict[RunIdentity, pd.DataFrame] = {}
    runs: dict[RunIdentity, RunRecord] = {}
    for record in records:
        names = {name: _enter(name, about, datasets) for name, about in record.about["datasets"].items()}
        table = record.results.replace({"dataset": names}).fillna({"variant": ""})
        for _, rows in table.groupby(RUN_COLUMNS, sort=False):
            identity = RunIdentity.from_row(rows.iloc[0])
            if not _same_results(results.setdefault(identity, rows), rows):
                raise Refusal(f"The folders hold different results for {identity.describe()}. {_APART}")
        for run in record.runs:
            identity = replace(run.identity, dataset=names.get(run.identity.dataset, run.identity.dataset))
            details = {**run.details, "dataset": names.get(run.data_name, run.data_name)}
            runs.setdefault(identity, replace(run, identity=identity, details=details))
    first = records[0]
    if len(results) == len(first.results.drop_duplicates(RUN_COLUMNS)):
        return first
    _check_folds(runs)
    abouts = [record.about for record in records]
    about = {
        **first.about,
        "reference": next((about["reference"] for about in abouts if about.get("reference")), None),
        "command": "\n".join(dict.fromkeys(str(about.get("command", "")) for about in abouts)),
        "device": _all_values([about.get("device") for about in abouts]),
        "seconds": sum(about.get("seconds") or 0 for about in abouts),
        "versions": {
            library: _all_values([about.get("versions", {}).get(library) for about in abouts])
            for about in abouts
            for library in about.get("versions", {})
        },
        "datasets": datasets,
        "names": {key: name for about in reversed(abouts) for key, name in about.get("names", {}).items()},
        "own_scores": _own_scores(abouts),
    }
    moved = [replace(run, folder=_folder(number, run.identity)) for number, run in enumerate(runs.values())]
    return Record(pd.concat(results.values(), ignore_index=True), moved, about)


def _own_scores(abouts: list[dict[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for about in abouts:
        for name, described in about.get("own_scores", {}).items():
            if found.setdefault(name, described) != described:
                raise Refusal(f'The folders hold different scores under the name "{name}". {_APART}')
    return found


def _enter(name: str, about: dict[str, Any], datasets: dict[str, Any]) -> str:
    """Add a data set under the first name that is free, unless it is there already, and return that name."""
    free, number = name, 1
    while free in datasets:
        if all(datasets[free].get(key) == about.get(key) for key in ("checksum", "target", "positive")):
            return free
        number += 1
        free = f"{name} #{number}"
    if free != name:
        # Two versions of one file are not independent evidence.
        family = datasets[name].get("family") or datasets[name]["checksum"]
        note = f"Kept apart from {name}, which has the same name but other rows or labels."
        about = {**about, "family": family, "notes": [*about.get("notes", []), note]}
    datasets[free] = about
    return free


def _same_results(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    a, b = (rows.sort_values(["repeat", "fold"])[["repeat", "fold", *SCORES]].astype(float) for rows in (first, second))
    return a.shape == b.shape and np.allclose(a, b, rtol=0, atol=1e-9, equal_nan=True)


def _check_folds(runs: dict[RunIdentity, RunRecord]) -> None:
    """Paired tests take one task, seed, repeat and fold to mean the same rows; another version may split otherwise."""
    seen: dict[tuple[Any, ...], tuple[int, RunIdentity]] = {}
    for identity, run in runs.items():
        if not run.tested:
            continue
        task, rows = identify(run.identity)[0], run.tested.row
        for fold, indices in run.tested.fold_rows().items():
            digest = hash((run.data_name, np.sort(rows[indices]).tobytes()))
            known, other = seen.setdefault((task, identity.seed, fold), (digest, identity))
            if known != digest:
                raise Refusal(f"{other.describe()} and {identity.describe()} were tested on different folds. {_APART}")


def _all_values(values: list[Any]) -> str:
    return ", ".join(dict.fromkeys(str(value) for value in values if value))


def _folder(number: int, identity: RunIdentity) -> str:
    words = f"{identity.dataset}-{identity.resampler}-{identity.model}"
    return f"runs/{number:03d}-" + re.sub(r"[^\w-]+", "_", words, flags=re.ASCII)[:80]

"""Keep some of a record's methods, data sets or settings."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.identity import RUN_COLUMNS, RunIdentity
from skewlab.evaluation.record import Record, RunRecord

ABSENT = object()


def select(record: Record, methods: Sequence[str], datasets: Sequence[str], where: Mapping[str, list[Any]]) -> Record:
    """The record of the chosen runs. An empty choice keeps all.

    Parameters
    ----------
    methods
        Resamplers and models, of which a run needs one of each kind that is named; and `model+resampler` pairs or
        labels, whose runs are kept besides.
    where
        The values that each key may have. A run without the key is kept.
    """
    if not methods and not datasets and not where:
        return record
    _check_known("data set", datasets, [run.identity.dataset for run in record.runs])
    options = {side: [run.identity[side] for run in record.runs] for side in ("resampler", "model")}
    whole = [name for run in record.runs for name in _whole_names(run)]
    _check_known("method", methods, [*options["resampler"], *options["model"], *whole])
    sides = [side for side, names in options.items() if set(names) & set(methods)]

    def is_chosen(run: RunRecord) -> bool:
        by_options = bool(sides) and all(run.identity[side] in methods for side in sides)
        return not methods or by_options or any(name in methods for name in _whole_names(run))

    runs = [run for run in record.runs if is_chosen(run) and (not datasets or run.identity.dataset in datasets)]
    for key, values in where.items():
        found = [_value(run, key) for run in runs]
        if runs and not any(value in values for value in found):
            known = dict.fromkeys(json.dumps(value) for value in found if value is not ABSENT)
            advice = f"The runs have {', '.join(known)}." if known else "Give a key such as resampler.k_neighbors."
            raise Refusal(f"No run has that value of {key}. {advice}")
        runs = [run for run, value in zip(runs, found, strict=True) if value is ABSENT or value in values]
    if not runs:
        raise Refusal("No run has those methods on those data sets. Name more of them.")
    identities, used = {run.identity for run in runs}, {run.data_name for run in runs}
    rows = record.results[RUN_COLUMNS].to_dict("records")
    about = record.about | {"datasets": {name: own for name, own in record.about["datasets"].items() if name in used}}
    if not any(about.get("reference") in identity.reference_names for identity in identities):
        about["reference"] = None
    results = record.results[[RunIdentity.from_row(row) in identities for row in rows]].reset_index(drop=True)
    return replace(record, results=results, runs=runs, about=about)


def _value(run: RunRecord, key: str) -> Any:
    """A key's value as it was typed: the name of an option, or of the user's own loss."""
    value = run.config.setting(key, ABSENT)
    return value.get("name", value.get("_target_")) if isinstance(value, dict) else value


def _whole_names(run: RunRecord) -> list[str]:
    pair, label = f"{run.identity.model}+{run.identity.resampler}", run.config.label
    return [pair, str(label)] if label else [pair]


def _check_known(kind: str, asked: Iterable[str], known: Iterable[str]) -> None:
    known = dict.fromkeys(known)
    for name in asked:
        if name not in known:
            raise Refusal(f'The results have no {kind} "{name}". {did_you_mean(name, known)}')

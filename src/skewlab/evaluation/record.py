"""What a run or a sweep leaves in its folder, and the one place that writes and reads it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.writing import from_text, write_csv, write_text

FORMAT_VERSION = 1
RUN_COLUMNS = ["dataset", "representation", "resampler", "model", "split", "variant", "seed"]
SCORES = [
    *["f1", "gmean", "auc", "pr_auc", "precision", "recall", "specificity", "balanced_accuracy", "accuracy", "mcc"],
    *["brier", "f1_tuned", "gmean_tuned"],
]
LOWER_IS_BETTER = {"brier"}
RESULT_COLUMNS = [*RUN_COLUMNS, "repeat", "fold", "status", "note", *SCORES, "seconds"]


@dataclass
class RunRecord:
    """One method on one data set with one seed.

    Attributes
    ----------
    identity
        The run's values of `RUN_COLUMNS`.
    config
        The resolved config.
    predictions
        A row for each test row of each finished fold; empty when no fold finished.
    details
        Plain JSON: `folds`, a list with what each fold's fit reported; `decision`, the decision rule's figures; and
        `dataset`, the key of its data among the record's.
    folder
        Where the run's own files lie, from the record's folder: `.` for a single run.
    """

    identity: dict[str, Any]
    config: dict[str, Any]
    predictions: pd.DataFrame
    details: dict[str, Any] = field(default_factory=dict)
    folder: str = "."


@dataclass
class Record:
    """The results of a run or a sweep.

    Attributes
    ----------
    results
        `RESULT_COLUMNS`, a row for each fold of each run.
    runs
        The runs.
    about
        Plain JSON: `command`, `metric`, `reference`, `versions`, `device`, `seconds`, and `datasets`, which gives each
        data set's `checksum`, `family`, `credit`, `rows`, `columns`, `classes` (with counts), `target`, `positive`,
        `notes` and `audit`.
    """

    results: pd.DataFrame
    runs: list[RunRecord]
    about: dict[str, Any]


def check_report_keys(metric: Any, reference: str | None, identities: Sequence[dict[str, Any]]) -> None:
    """Refuse a metric that is no score, or a reference that no run has."""
    if metric not in SCORES:
        raise Refusal(f'There is no metric "{metric}". {did_you_mean(str(metric), SCORES)}')
    methods = dict.fromkeys(identity[side] for side in ("resampler", "model") for identity in identities)
    if reference is not None and reference not in methods:
        raise Refusal(
            f'No run has the reference "{reference}" as resampler or model. {did_you_mean(reference, methods)}'
        )


def write_record(record: Record, out: Path) -> None:
    """Write `results.csv`, each run's files, and `run.json`, which goes last and marks the folder as finished."""
    for run in record.runs:
        folder = out / run.folder
        folder.mkdir(parents=True, exist_ok=True)
        write_config(folder, run.config)
        write_text(folder / "details.json", json.dumps(run.details, ensure_ascii=False))
        write_csv(folder / "predictions.csv", run.predictions)
    write_csv(out / "results.csv", record.results)
    listed = [{**run.identity, "folder": run.folder, "checksum": _checksum(record, run)} for run in record.runs]
    about = {"format_version": FORMAT_VERSION, **record.about, "runs": listed}
    write_text(out / "run.json", json.dumps(about, indent=1, ensure_ascii=False) + "\n")


def write_config(folder: Path, config: dict[str, Any]) -> None:
    """Write `config.yaml`."""
    write_text(folder / "config.yaml", yaml.dump(config, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True))


def read_about(out: Path) -> dict[str, Any]:
    """What `run.json` holds."""
    if not (out / "run.json").is_file():
        raise Refusal(f"{out} holds no finished run: it has no run.json. If one was stopped, run its command again.")
    with _undamaged(out):
        about: dict[str, Any] = json.loads((out / "run.json").read_text(encoding="utf-8"))
        newer = (version := about.pop("format_version")) > FORMAT_VERSION
    if newer:
        raise Refusal(f"{out} has results of format {version}, newer than this skewlab reads. Upgrade skewlab.")
    return about


def read_record(out: Path) -> Record:
    """Read what `write_record` wrote."""
    about = read_about(out)
    with _undamaged(out):
        runs = [_read_run(out, listed) for listed in about.pop("runs")]
        results = _read_table(out / "results.csv", [*RUN_COLUMNS[:-1], "status", "note"])[RESULT_COLUMNS]
    return Record(results.astype({"repeat": "Int64", "fold": "Int64"}), runs, about)


@contextmanager
def _undamaged(out: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise Refusal(f"The results in {out} are damaged ({error}). Run the command again with a new out.") from error


def _checksum(record: Record, run: RunRecord) -> str | None:
    """Of the data that a run has results for; None if it has no results."""
    name = run.details.get("dataset", run.identity["dataset"])
    return record.about["datasets"][name]["checksum"] if len(run.predictions) else None


def _read_run(out: Path, listed: dict[str, Any]) -> RunRecord:
    folder = out / listed["folder"]
    labels = ["label", "predicted", "predicted_f1", "predicted_gmean", "predicted_rule"]
    return RunRecord(
        identity={column: listed[column] for column in RUN_COLUMNS},
        config=yaml.load((folder / "config.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader),
        predictions=_read_table(folder / "predictions.csv", labels),
        details=json.loads((folder / "details.json").read_text(encoding="utf-8")),
        folder=listed["folder"],
    )


def _read_table(path: Path, text: Sequence[str]) -> pd.DataFrame:
    """A table in which the `text` columns stay as they are spelled, `NA` and `007` included."""
    table = pd.read_csv(path, dtype=dict.fromkeys(text, "str"), keep_default_na=False, na_values=[""])
    return from_text(table.fillna({column: "" for column in text if column in table}))

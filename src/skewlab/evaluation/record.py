"""What a run or a sweep leaves in its folder, and the one place that writes and reads it."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.identity import RUN_COLUMNS, RunIdentity
from skewlab.evaluation.intervals import FoldPredictions, ScoreFunction
from skewlab.evaluation.predictions import GROUP_PREFIX, score_again
from skewlab.files.ownership import file_digest, record_as_own
from skewlab.files.writing import Files, from_text, write_files
from skewlab.numerics.scores import decision_scores

FORMAT_VERSION = 1
RESULTS = "results"  # the kind of output, in a folder's ledger
RUN_FILES = ["config.yaml", "details.json", "predictions.csv"]
OLD_REPORT_LIST = ".report-files"  # where release 0.2.0 listed the report's files
WRITING_SECONDS = 60  # how long writing or copying a folder of results may take
FIRST_SCORES = [
    *["f1", "gmean", "auc", "pr_auc", "precision", "recall", "specificity", "balanced_accuracy", "accuracy", "mcc"],
    *["brier", "f1_tuned", "gmean_tuned"],
]
ADDED_SCORES = ["kappa", "iba"]  # results of release 0.2.0 lack these, and get them from their predictions
SCORES = [*FIRST_SCORES, *ADDED_SCORES]
RESULT_COLUMNS = [*RUN_COLUMNS, "repeat", "fold", "status", "note", *FIRST_SCORES, "seconds", *ADDED_SCORES]


@dataclass
class RunRecord:
    """One method on one data set with one seed.

    Attributes
    ----------
    identity
        What tells the run from others.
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

    identity: RunIdentity
    config: dict[str, Any]
    predictions: pd.DataFrame
    details: dict[str, Any] = field(default_factory=dict)
    folder: str = "."

    @property
    def data_name(self) -> str:
        """The key of its data in the record's `about["datasets"]`; a sweep may read one file in several ways."""
        return str(self.details.get("dataset", self.identity.dataset))

    def setting(self, key: str, default: Any) -> Any:
        """The value of a key such as `model.max_depth` in the config, or `default` if the run has no such key."""
        value: Any = self.config
        for part in key.split("."):
            if not isinstance(value, dict) or part not in value:
                return default
            value = value[part]
        return value


@dataclass
class Record:
    """The results of a run or a sweep.

    Attributes
    ----------
    results
        `RESULT_COLUMNS` and the user's own scores, a row for each fold of each run.
    runs
        The runs.
    about
        Plain JSON: `command`, `metric`, `reference`, `versions`, `device`, `seconds`, and `datasets`, which gives each
        data set's `checksum`, `family`, `credit`, `rows`, `columns`, `classes` (with counts), `target`, `positive`,
        `notes`, `audit` and `overlap`. If the user set them, also the display `names`, and `own_scores`, which gives
        each one's `function` and `lower_is_better`.
    functions
        The code of those own scores that were just worked out. It is never stored, and only their intervals need it.
    """

    results: pd.DataFrame
    runs: list[RunRecord]
    about: dict[str, Any]
    functions: Mapping[str, ScoreFunction] = field(default_factory=dict)

    @property
    def scores(self) -> list[str]:
        """The names of its scores."""
        return [*SCORES, *self.about.get("own_scores", {})]


def check_report_keys(
    metric: Any, reference: str | None, identities: Sequence[RunIdentity], scores: Sequence[str] = SCORES
) -> None:
    """Refuse a metric that is none of the `scores`, or a reference that no run has."""
    if metric not in scores:
        raise Refusal(
            f'There is no metric "{metric}". {did_you_mean(str(metric), scores)} '
            "A score of your own is named with its module, as in my_file.my_score."
        )
    methods = dict.fromkeys(name for identity in identities for name in identity.reference_names)
    if reference is not None and reference not in methods:
        raise Refusal(
            f'No run has the reference "{reference}" as resampler, model or loss. {did_you_mean(reference, methods)}'
        )


def write_record(record: Record, out: Path) -> None:
    """Write `results.csv`, each run's files, and `run.json`, which goes last and marks the folder as finished."""
    files: Files = {}
    if all(run.folder != "." for run in record.runs):
        files["config.yaml"] = _as_yaml({"runs": [run.config for run in record.runs]})
    for run in record.runs:
        files[f"{run.folder}/config.yaml"] = _as_yaml(run.config)
        files[f"{run.folder}/details.json"] = json.dumps(run.details, ensure_ascii=False)
        files[f"{run.folder}/predictions.csv"] = run.predictions
    files["results.csv"] = record.results
    rows = {name: len(table) for name, table in files.items() if isinstance(table, pd.DataFrame)}
    about = {"format_version": FORMAT_VERSION, **record.about, "runs": list_runs(record), "row_counts": rows}
    files["run.json"] = json.dumps(about, indent=1, ensure_ascii=False) + "\n"
    write_files(out, files, RESULTS)


def list_runs(record: Record) -> list[dict[str, Any]]:
    """The runs as `run.json` lists them."""
    return [
        list_entry(run.identity, run.folder, _checksum(record, run), run.details.get("sides")) for run in record.runs
    ]


def list_entry(identity: RunIdentity, folder: str, checksum: str | None, sides: Any) -> dict[str, Any]:
    """One run as `run.json` lists it, with the checksums of its data and of its columns of groups and costs."""
    return {**identity, "folder": folder, "checksum": checksum, "sides": sides}


def adopt_old_results(out: Path) -> None:
    """Enter the files of a folder that release 0.2.0 wrote in its ledger.

    That release listed its files but kept no checksums, so a file counts as unchanged if it is as old as the list.
    """
    listing = out / OLD_REPORT_LIST
    if not listing.is_file() or not (out / "run.json").is_file():
        return
    names = ["run.json", "results.csv", "config.yaml", *listing.read_text(encoding="utf-8").splitlines()]
    names += [f"{entry['folder']}/{name}" for entry in read_about(out)["runs"] for name in RUN_FILES]
    written_by = listing.stat().st_mtime + WRITING_SECONDS
    for path in [out / name for name in names]:
        if path.is_file() and path.resolve().is_relative_to(out.resolve()) and path.stat().st_mtime <= written_by:
            record_as_own(path, RESULTS, file_digest(path))
    listing.unlink()


def read_about(out: Path) -> dict[str, Any]:
    """What `run.json` holds."""
    if not (out / "run.json").is_file():
        raise Refusal(f"{out} holds no finished run: it has no run.json. If one was stopped, run its command again.")
    with _undamaged(out):
        about: dict[str, Any] = json.loads((out / "run.json").read_text(encoding="utf-8"))
        version = about.pop("format_version")
        newer = version > FORMAT_VERSION
    if newer:
        raise Refusal(f"{out} has results of format {version}, newer than this skewlab reads. Upgrade skewlab.")
    return about


def read_record(out: Path) -> Record:
    """Read what `write_record` wrote."""
    about = read_about(out)
    with _undamaged(out):
        runs = [_read_run(out, listed) for listed in about.pop("runs")]
        results = _read_table(out / "results.csv", [*RUN_COLUMNS[:-1], "status", "note"])
        _check_whole(results, runs, about.pop("row_counts", None))
        record = Record(results.astype({"repeat": "Int64", "fold": "Int64"}), runs, about)
        if not set(ADDED_SCORES) & set(results):
            record.results = score_again(record, _added_scores).reindex(columns=[*results, *ADDED_SCORES])
        record.results = record.results[[*RESULT_COLUMNS, *about.get("own_scores", {})]]
    return record


def _added_scores(fold: FoldPredictions, positive: int | None) -> dict[str, float]:
    scores = decision_scores(fold.labels, fold.predicted, fold.scores.shape[1], positive)
    return {name: scores[name] for name in ADDED_SCORES}


def _check_whole(results: pd.DataFrame, runs: Sequence[RunRecord], row_counts: dict[str, int] | None) -> None:
    """Raise `ValueError` if a table has lost rows, as a file does that was cut off at the end of a line."""
    if row_counts is None:
        row_counts = _row_counts_from_details(results, runs)
    tables = {"results.csv": results, **{f"{run.folder}/predictions.csv": run.predictions for run in runs}}
    for name, table in tables.items():
        if len(table) != row_counts[name]:
            raise ValueError(f"{Path(name)} has {len(table):,} rows instead of {row_counts[name]:,}")


def _row_counts_from_details(results: pd.DataFrame, runs: Sequence[RunRecord]) -> dict[str, int]:
    """Release 0.2.0 stored no counts, but each run's details list its finished folds and say whether any raised."""
    not_ok = Counter(map(RunIdentity.from_row, results[results["status"] != "ok"].to_dict("records")))
    counts = {"results.csv": 0}
    for run in runs:
        folds = run.details["folds"]
        fewest_not_ok = int(not folds or "traceback" in run.details)
        counts["results.csv"] += len(folds) + max(not_ok[run.identity], fewest_not_ok)
        counts[f"{run.folder}/predictions.csv"] = sum(fold["test_rows"] for fold in folds)
    return counts


def _as_yaml(config: dict[str, Any]) -> str:
    return yaml.dump(config, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


@contextmanager
def _undamaged(out: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise Refusal(f"The results in {out} are damaged ({error}). Run the command again with a new out.") from error


def _checksum(record: Record, run: RunRecord) -> str | None:
    """Of the data that a run has results for; None if it has no results."""
    return record.about["datasets"][run.data_name]["checksum"] if len(run.predictions) else None


def _read_run(out: Path, listed: dict[str, Any]) -> RunRecord:
    folder = out / listed["folder"]
    labels = ["label", "predicted", "predicted_f1", "predicted_gmean", "predicted_rule"]
    header = pd.read_csv(folder / "predictions.csv", nrows=0).columns
    labels += [name for name in header if name.startswith(GROUP_PREFIX)]
    return RunRecord(
        identity=RunIdentity.from_row(listed),
        config=yaml.load((folder / "config.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader),
        predictions=_read_table(folder / "predictions.csv", labels),
        details=json.loads((folder / "details.json").read_text(encoding="utf-8")),
        folder=listed["folder"],
    )


def _read_table(path: Path, text: Sequence[str]) -> pd.DataFrame:
    """A table in which the `text` columns stay as they are spelled, `NA` and `007` included."""
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            raise ValueError(f"{path.name} ends in the middle of a row")
    table = pd.read_csv(path, dtype=dict.fromkeys(text, "str"), keep_default_na=False, na_values=[""])
    return from_text(table.fillna({column: "" for column in text if column in table}))

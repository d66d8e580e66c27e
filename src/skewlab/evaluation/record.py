"""What a run or a sweep leaves in its folder, and the one place that writes and reads it."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation import migrations
from skewlab.evaluation.config import RunConfig
from skewlab.evaluation.identity import RUN_COLUMNS, RunIdentity
from skewlab.evaluation.intervals import ScoreFunction
from skewlab.evaluation.predictions_table import DECISIONS, GROUP_PREFIX, from_table, to_table
from skewlab.files.writing import Files, from_text, write_files
from skewlab.pipeline.predictions import Predictions

FORMAT_VERSION = 1
RESULTS = "results"  # the kind of output, in a folder's ledger
RUN_FILES = ["config.yaml", "details.json", "predictions.csv"]
SCORES = [
    *["f1", "gmean", "auc", "pr_auc", "precision", "recall", "specificity", "balanced_accuracy", "accuracy", "mcc"],
    *["brier", "f1_tuned", "gmean_tuned", "kappa", "iba"],
]
RESULT_COLUMNS = [*RUN_COLUMNS, "repeat", "fold", "status", "note", *SCORES[:-2], "seconds", *SCORES[-2:]]


@dataclass
class RunRecord:
    """One method on one data set with one seed.

    Attributes
    ----------
    identity
        What tells the run from others.
    config
        The resolved config.
    tested
        The predictions for the test rows of each finished fold; None if no fold finished.
    details
        Plain JSON: `folds`, a list with what each fold's fit reported; `saved`, what the fit on all rows reported,
        with its `promise`; and `dataset`, the key of its data among the record's.
    folder
        Where the run's own files lie, from the record's folder: `.` for a single run.
    """

    identity: RunIdentity
    config: RunConfig
    tested: Predictions | None
    details: dict[str, Any] = field(default_factory=dict)
    folder: str = "."

    @property
    def data_name(self) -> str:
        """The key of its data in the record's `about["datasets"]`; a sweep may read one file in several ways."""
        return str(self.details.get("dataset", self.identity.dataset))

    @property
    def predictions(self) -> pd.DataFrame:
        """What `predictions.csv` holds."""
        return to_table(self.tested)

    @property
    def saved(self) -> dict[str, Any]:
        """What is known of the model that was fitted on all rows; nothing if there is none."""
        saved: dict[str, Any] = self.details.get("saved", {})
        return saved if saved.get("status") == "ok" else {}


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

    def scored_by(self, score: Callable[[Predictions], dict[str, float]]) -> pd.DataFrame:
        """The results, with the scores that a function gives each finished fold."""
        found = {
            (run.identity, *key): score(fold)
            for run in self.runs
            for key, fold in (run.tested.folds() if run.tested else {}).items()
        }
        rows = self.results[[*RUN_COLUMNS, "repeat", "fold"]].to_dict("records")
        scores = [found.get((RunIdentity.from_row(row), row["repeat"], row["fold"]), {}) for row in rows]
        return self.results.assign(**pd.DataFrame(scores, self.results.index).to_dict("series"))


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
        files["config.yaml"] = _as_yaml({"runs": [vars(run.config) for run in record.runs]})
    for run in record.runs:
        files[f"{run.folder}/config.yaml"] = _as_yaml(vars(run.config))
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


def listed_files(out: Path) -> list[str]:
    """The files that `write_record` wrote to a folder."""
    of_runs = [f"{entry['folder']}/{name}" for entry in read_about(out)["runs"] for name in RUN_FILES]
    return ["run.json", "results.csv", "config.yaml", *of_runs]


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
        runs = [_read_run(out, listed, about["datasets"]) for listed in about.pop("runs")]
        results = _read_table(out / "results.csv", [*RUN_COLUMNS[:-1], "status", "note"])
        row_counts = about.pop("row_counts", None) or migrations.row_counts(results, runs)
        found = {f"{run.folder}/predictions.csv": len(run.tested or ()) for run in runs}
        for name, rows in {"results.csv": len(results), **found}.items():
            if rows != row_counts[name]:  # as in a file that was cut off at the end of a line
                raise ValueError(f"{Path(name)} has {rows:,} rows instead of {row_counts[name]:,}")
        record = Record(results.astype({"repeat": "Int64", "fold": "Int64"}), runs, about)
        migrations.update_record(record)
        record.results = record.results[[*RESULT_COLUMNS, *about.get("own_scores", {})]]
    return record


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
    return record.about["datasets"][run.data_name]["checksum"] if run.tested else None


def _read_run(out: Path, listed: dict[str, Any], datasets: dict[str, Any]) -> RunRecord:
    folder = out / listed["folder"]
    stored = yaml.load((folder / "config.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
    details = json.loads((folder / "details.json").read_text(encoding="utf-8"))
    config = RunConfig(**migrations.with_later_keys(stored))
    run = RunRecord(RunIdentity.from_row(listed), config, None, details, listed["folder"])

    groups = pd.read_csv(folder / "predictions.csv", nrows=0).filter(regex=f"^{GROUP_PREFIX}").columns
    table = _read_table(folder / "predictions.csv", ["label", *DECISIONS.values(), *groups])
    if len(table):
        dataset, scored = datasets[run.data_name], table.filter(regex="^score_").columns
        classes = [name.removeprefix("score_") for name in scored] or sorted(dataset["classes"])
        positive = None if dataset["positive"] is None else classes.index(dataset["positive"])
        run.tested = from_table(table, classes, positive, config.rule)
    return run


def _read_table(path: Path, text: Sequence[str]) -> pd.DataFrame:
    """A table in which the `text` columns stay as they are spelled, `NA` and `007` included."""
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            raise ValueError(f"{path.name} ends in the middle of a row")
    table = pd.read_csv(path, dtype=dict.fromkeys(text, "str"), keep_default_na=False, na_values=[""])
    return from_text(table.fillna({column: "" for column in text if column in table}))

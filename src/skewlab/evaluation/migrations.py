"""Bring the results of earlier releases to today's form as they are read. They are of the same format, with less."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skewlab.evaluation.identity import RunIdentity
from skewlab.files.ownership import file_digest, record_as_own
from skewlab.numerics.scores import decision_scores
from skewlab.pipeline.predictions import Predictions

if TYPE_CHECKING:
    from skewlab.evaluation.record import Record, RunRecord

REPORT_LIST = ".report-files"  # where release 0.2.0 listed the report's files
WRITING_SECONDS = 60  # how long writing or copying a folder of results may take


def with_later_keys(config: dict[str, Any]) -> dict[str, Any]:
    """A stored config with the keys that release 0.2.0 lacked."""
    return {"scores": [], "names": {}, "label": None, "by": [], **config}


def row_counts(results: pd.DataFrame, runs: Sequence["RunRecord"]) -> dict[str, int]:
    """Release 0.2.0 stored no counts, but each run's details list its finished folds and say whether any raised."""
    not_ok = Counter(map(RunIdentity.from_row, results[results["status"] != "ok"].to_dict("records")))
    counts = {"results.csv": 0}
    for run in runs:
        folds = run.details["folds"]
        fewest_not_ok = int(not folds or "traceback" in run.details)
        counts["results.csv"] += len(folds) + max(not_ok[run.identity], fewest_not_ok)
        counts[f"{run.folder}/predictions.csv"] = sum(fold["test_rows"] for fold in folds)
    return counts


def update_record(record: "Record") -> None:
    """Add the scores and units that release 0.2.0 lacked, and the facts that 0.3.0 had only in its notes."""
    if not {"kappa", "iba"} & set(record.results):
        record.results = record.scored_by(_kappa_and_iba).reindex(columns=[*record.results, "kappa", "iba"])
    noted = record.results[record.results["note"] != ""].to_dict("records")
    notes = {(RunIdentity.from_row(row), row["repeat"], row["fold"]): row["note"] for row in noted}
    for run in record.runs:
        _add_units(run)
        for fold in run.details["folds"]:
            _add_facts(fold, notes.get((run.identity, fold["repeat"], fold["fold"]), ""))


def adopt_results(out: Path, kind: str, list_files: Callable[[], list[str]]) -> None:
    """Enter the files of a folder that release 0.2.0 wrote in its ledger.

    That release listed its files but kept no checksums, so a file counts as unchanged if it is as old as the list.
    """
    listing = out / REPORT_LIST
    if not listing.is_file() or not (out / "run.json").is_file():
        return
    names = [*list_files(), *listing.read_text(encoding="utf-8").splitlines()]
    written_by = listing.stat().st_mtime + WRITING_SECONDS
    for path in [out / name for name in names]:
        if path.is_file() and path.resolve().is_relative_to(out.resolve()) and path.stat().st_mtime <= written_by:
            record_as_own(path, kind, file_digest(path))
    listing.unlink()


def _kappa_and_iba(fold: Predictions) -> dict[str, float]:
    scores = decision_scores(fold.labels, fold.decisions["own"], len(fold.classes), fold.positive)
    return {name: scores[name] for name in ("kappa", "iba")}


def _add_units(run: "RunRecord") -> None:
    """Rows that are in the same folds in every repeat make up whole groups, though too few to test by."""
    is_tied = run.details.get("grouped") or str(run.config.split.get("_target_")).endswith(".ByTime")
    if is_tied and run.tested and run.tested.unit is None:
        folds = run.predictions.pivot_table(index="row", columns="repeat", values="fold", fill_value=-1)
        unit = np.unique(folds, axis=0, return_inverse=True)[1][folds.index.get_indexer(pd.Index(run.tested.row))]
        run.tested, run.details["coarse_units"] = replace(run.tested, unit=unit), True


def _add_facts(fold: dict[str, Any], note: str) -> None:
    if "No threshold gave" in note:
        fold["reached"] = False
    if untouched := re.findall(r'left class "(.*?)" untouched', note):
        fold.setdefault("resampler", {})["untouched"] = untouched

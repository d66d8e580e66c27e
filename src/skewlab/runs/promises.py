"""Keep what a run's cross-validation promised with its saved model, and find it again."""

from dataclasses import replace
from pathlib import Path

from skewlab.evaluation.estimates import Estimates
from skewlab.evaluation.promise import Promise
from skewlab.evaluation.record import Record, RunRecord, read_record
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.report.decision import DecisionReport
from skewlab.storage.saving import MANIFEST, add_promise


def store_promises(record: Record, out: Path) -> None:
    """Add its promise to each model that the runs saved."""
    for run in record.runs:
        if promise := _promise_of(run, record):
            add_promise(out / run.folder / "model", promise.to_json())


def read_promise(pipeline: SkewClassifier, path: Path) -> Promise | None:
    """The promise of the model that was loaded from `path`. One of format 1 holds none, but its run's folder may."""
    if stored := getattr(pipeline, "promise_", None):
        return Promise.from_json(stored)
    is_format_1 = pipeline.profile_.means is None
    run_folder = path.resolve().parent if (path / MANIFEST).is_file() else path.resolve()
    for out in [run_folder, run_folder.parent.parent]:  # a single run, or a sweep
        if is_format_1 and (out / "run.json").is_file():
            record = read_record(out)
            for run in record.runs:
                if out / run.folder == run_folder:
                    return _promise_of(run, record)
    return None


def _promise_of(run: RunRecord, record: Record) -> Promise | None:
    """None if the run saved no model, or finished no fold."""
    if run.details.get("saved", {}).get("status") != "ok":
        return None
    dataset = record.about["datasets"][run.data_name]
    report = DecisionReport.of_runs([run], dataset)
    if report is None:
        return None
    # The rule's figures pool the test rows, as the page does. The ranking's are the means that the tables give.
    pooled, means = Promise.of(report.outcomes), Estimates([run], dataset, {}).intervals
    return replace(pooled, scores=pooled.scores | {name: means[name] for name in ("auc", "pr_auc")})

"""The unit of work: one fold of one problem, for the pipelines that share its rows."""

import json
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from skewlab.data.rows import Rows
from skewlab.data.splits import Fold
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.explaining import importance, pictures
from skewlab.runs.fold_work import FoldWork
from skewlab.runs.methods import METHOD_GROUPS, build_pipeline, holds_third_party_code, target_class
from skewlab.runs.plan import Problem
from skewlab.runs.store import FoldResult, Store


@dataclass(frozen=True)
class Job:
    """One pipeline to fit, the key of its result, and where to save it if it is the one fitted on all rows."""

    config: dict[str, Any]
    key: str
    label: str
    device: str = "cpu"
    explain: bool = False
    save_to: Path | None = None

    @property
    def boosts(self) -> bool:
        """Whether its model, or one inside it, needs XGBoost or LightGBM."""
        return bool(re.search(r'"_target_": "[^"]*(?i:xgboost|lightgbm|\.Blend")', json.dumps(self.config["model"])))

    def stored_in(self, store: Store) -> FoldResult | None:
        """Its result, if a store has all that is asked of it."""
        stored = None if self.save_to else store.get(self.key)
        return stored if stored and (stored.details["explained"] or not self.explain) else None


@dataclass(frozen=True)
class FoldTask:
    """Jobs with one seed and device, in which those with one resampler are adjacent.

    Without a `fold` they train on all rows. `idle_cores` may be used by a model whose result does not depend on
    its threads.
    """

    problem: Problem
    fold: Fold | None
    jobs: list[Job]
    store: Store
    idle_cores: int = 0

    @property
    def parts(self) -> list[dict[str, Any]]:
        """The configs of the methods that it runs."""
        return [job.config[group] for job in self.jobs for group in METHOD_GROUPS]

    @property
    def uses_gpu(self) -> bool:
        """Whether its models train on a CUDA device."""
        return any(job.device.startswith("cuda") for job in self.jobs)

    @property
    def runs_third_party_code(self) -> bool:
        """Whether any of them is the user's own."""
        return any(map(holds_third_party_code, self.parts))

    def apart(self) -> list["FoldTask"]:
        """A task for each job."""
        return [replace(self, jobs=[job]) for job in self.jobs]

    def failed(self, reason: str) -> list[tuple[str, FoldResult]]:
        """The results of a task that never came back."""
        return [(job.key, self.store.get(job.key) or FoldResult("failed", reason)) for job in self.jobs]


def import_methods(parts: list[dict[str, Any]]) -> None:
    """Load the libraries that some methods need."""
    for part in parts:
        target_class(part)


def run_task(task: FoldTask, threads: int, gpu: str | None = None) -> Iterator[tuple[str, FoldResult]]:
    """Give each job's key and result as it ends. A job that raises is a failed result; a finished one is stored."""
    import_methods(task.parts)
    _limit_threads(threads, frozenset(part["_target_"] for part in task.parts))
    work = FoldWork(task.problem, task.fold, several=len(task.jobs) > 1)
    for job in task.jobs:
        try:
            with _no_lost_interrupt():
                result = _run_job(task, job, threads, gpu, work)
        except (Exception, SystemExit) as error:
            reason = " ".join(f"{type(error).__name__}: {error}".split())[:500]
            folders = [Path(part["file"]).parent for part in task.parts if "file" in part]
            own = [
                frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent in folders
            ]
            reason += f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
            result = FoldResult("failed", reason, details={"traceback": traceback.format_exc()})
        if result.status == "ok" and task.fold:
            task.store.put(job.key, result)
        yield job.key, result


@contextmanager
def _no_lost_interrupt() -> Iterator[None]:
    """Raise a Ctrl-C that Python dropped in a callback from C, such as XGBoost's. The fit may then lack rows."""
    lost, usual = list[BaseException](), sys.unraisablehook

    def keep(dropped: Any) -> None:
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            lost.append(dropped.exc_value)
        else:
            usual(dropped)

    sys.unraisablehook = keep
    try:
        yield
    finally:
        sys.unraisablehook = usual
        if lost:
            raise lost[0]


@cache
def _limit_threads(threads: int, targets: frozenset[str]) -> None:
    """Once for each new set of methods, since each may load a thread pool of its own."""
    threadpool_limits(threads)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads)


def _run_job(task: FoldTask, job: Job, threads: int, gpu: str | None, work: FoldWork) -> FoldResult:
    train, notes = work.training.indices, list(work.training.notes)
    pipeline = build_pipeline(job.config, task.problem.dataset)
    pipeline.n_jobs, pipeline.thresholds = max(threads, task.idle_cores), pipeline.thresholds or bool(job.save_to)
    pipeline.device = gpu if gpu and task.uses_gpu else job.device
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", UserWarning)
        work.fit(pipeline, job.config["resampler"])
        notes += [*pipeline.notes_, *(str(warning.message).strip().splitlines()[0] for warning in caught or ())]
        result = FoldResult(
            "ok", details=_details(pipeline) | {"train_rows": len(train), "threads": threads, "explained": job.explain}
        )
        result.details["seconds"] = dict(pipeline.seconds_)
        if task.fold:
            notes += _test(pipeline, task.problem, task.fold, work.test_rows, result)
        result.note, result.seconds = " ".join(dict.fromkeys(notes)), sum(result.details["seconds"].values())
        if task.fold and job.explain:
            _explain(pipeline, task.problem, task.fold, job.config["seed"], result)
    if job.save_to:
        from skewlab.storage.saving import save

        save(pipeline, job.save_to)
    return result


def _test(pipeline: SkewClassifier, problem: Problem, fold: Fold, rows: Rows, result: FoldResult) -> list[str]:
    """Score the test rows, with a column for each of the data set's classes, even one that training lacked."""
    labels, classes = problem.coded
    trained_classes, labels = np.searchsorted(classes, pipeline.classes_), labels[fold.test]

    def with_all_classes(columns: np.ndarray) -> np.ndarray:
        wide = np.zeros((len(columns), len(classes)))
        wide[:, trained_classes] = columns
        return wide

    start = time.perf_counter()
    scores = pipeline.model_.scores(rows)
    result.details["seconds"]["predicting"] = time.perf_counter() - start
    arrays = result.arrays = {"scores": with_all_classes(scores)}
    decisions = {}
    if pipeline.calibration_:
        probabilities = pipeline.calibration_(scores)
        decisions = {
            rule: trained_classes[pipeline.decide(probabilities, rule)].astype(np.int16) for rule in pipeline.cuts_
        }
        arrays |= {"probabilities": with_all_classes(probabilities), **decisions}
    result.scores = fold_scores(labels, arrays["scores"], problem.positive, arrays.get("probabilities"), decisions)
    result.details["test_rows"] = len(labels)
    lacking = {"training": np.delete(classes, trained_classes), "test": np.delete(classes, labels)}
    return [f'The {side} rows have no class "{name}".' for side, names in lacking.items() for name in names]


def _details(pipeline: SkewClassifier) -> dict[str, Any]:
    model, names = pipeline.model_, pipeline.classes_.tolist()
    weights = np.transpose(model.weight_history_).tolist()
    details = {
        "fell_back": pipeline.resampled_.fell_back,
        "resampled_counts": dict(zip(names, np.bincount(pipeline.resampled_.labels).tolist(), strict=True)),
        "resampler": pipeline.resampled_.details,
        "model": model.details_,
        "tuned": pipeline.tuned_,
        "history": getattr(model, "history_", None),
        "class_weights": dict(zip(names, weights, strict=True)) if np.ptp(weights or [[0]], axis=1).any() else None,
    }
    recorded = {name: value for name, value in details.items() if value}
    if pipeline.cuts_ and hasattr(pipeline, "threshold_"):
        recorded["threshold"] = pipeline.threshold_
    return recorded


def _explain(pipeline: SkewClassifier, problem: Problem, fold: Fold, seed: int, result: FoldResult) -> None:
    codes, classes = problem.coded
    trained_classes = np.searchsorted(classes, pipeline.classes_)
    known = fold.test[np.isin(codes[fold.test], trained_classes)]
    if len(known):
        labels = np.searchsorted(trained_classes, codes[known])
        result.details["importance"] = importance(pipeline, problem.dataset.features.iloc[known], labels, seed)
    if fold.fold == 0:
        result.details |= pictures(pipeline, seed)

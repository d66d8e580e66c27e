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
import pandas as pd
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from skewlab.data.rows import Rows
from skewlab.data.splits import Fold
from skewlab.evaluation.config import Part, RunConfig
from skewlab.numerics.threads import usable_threads
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.explaining import importance, pictures
from skewlab.runs.fold_work import FoldWork
from skewlab.runs.methods import build_pipeline, holds_third_party_code, target_class
from skewlab.runs.plan import Problem
from skewlab.runs.store import FoldResult, Store


@dataclass(frozen=True)
class Job:
    """One pipeline to fit, the key of its result, and whether it is the model to save, which is fitted on all rows."""

    config: RunConfig
    key: str
    label: str
    device: str = "cpu"
    explain: bool = False
    saves: bool = False

    @property
    def boosts(self) -> bool:
        """Whether its model, or one inside it, needs XGBoost or LightGBM."""
        return bool(re.search(r'"_target_": "[^"]*(?i:xgboost|lightgbm|\.Blend")', json.dumps(self.config.model)))

    def stored_in(self, store: Store) -> FoldResult | None:
        """Its result, if a store has all that is asked of it."""
        stored = None if self.saves else store.get(self.key)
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
    def parts(self) -> list[Part]:
        """The configs of the methods that it runs."""
        return [part for job in self.jobs for part in job.config.methods.values()]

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


@contextmanager
def threads_kept() -> Iterator[None]:
    """Give a process that runs tasks itself, such as a notebook's, its numbers of threads back afterwards."""
    torch = sys.modules.get("torch")
    before = torch.get_num_threads() if torch else usable_threads()
    pools = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    try:
        yield
    finally:
        _limit_threads.cache_clear()
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(before)
        for pool in ThreadpoolController().lib_controllers:
            pool.set_num_threads(pools.get(pool.filepath, before))


def import_methods(parts: list[Part]) -> None:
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
    pipeline = build_pipeline(job.config, task.problem.dataset, with_rule=job.saves)
    pipeline.n_jobs, pipeline.thresholds = max(threads, task.idle_cores), pipeline.thresholds or job.saves
    pipeline.device = gpu if gpu and task.uses_gpu else job.device
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", UserWarning)
        work.fit(pipeline, job.config.resampler)
        notes += [*pipeline.notes_, *(str(warning.message).strip().splitlines()[0] for warning in caught or ())]
        result = FoldResult(
            "ok", details=_details(pipeline) | {"train_rows": len(train), "threads": threads, "explained": job.explain}
        )
        result.details["seconds"] = dict(pipeline.seconds_)
        if (held := pipeline.held_out_) and (job.saves or task.problem.positive is not None):
            result.arrays = {"held_labels": held.labels.astype(np.int16), "held_probabilities": held.probabilities}
        if task.fold:
            notes += _test(pipeline, task.problem, task.fold, work.test_rows, result)
        result.note, result.seconds = " ".join(dict.fromkeys(notes)), sum(result.details["seconds"].values())
        if task.fold and job.explain:
            _explain(pipeline, task.problem, task.fold, job.config.seed, result)
    if job.saves:
        from skewlab.storage.saving import PackedModel

        result.details["thresholds"] = pipeline.rule_thresholds.tolist()
        if pipeline.positive_ is not None:
            result.details["flagged"] = float(pipeline.decided_shares_[pipeline.positive_])
        result.model = PackedModel.of(pipeline.relabel(task.problem.dataset.label_values))
    return result


def _test(pipeline: SkewClassifier, problem: Problem, fold: Fold, rows: Rows, result: FoldResult) -> list[str]:
    """Score the test rows, with a column for each of the data set's classes, even one that training lacked."""
    start = time.perf_counter()
    made = pipeline.predictions(rows)
    result.details["seconds"]["predicting"] = time.perf_counter() - start

    labels, classes = problem.coded[0][fold.test], problem.coded[1]
    trained = pd.Index(classes).get_indexer(pd.Index(pipeline.class_names_))
    for name, columns in {"scores": made.scores, "probabilities": made.probabilities}.items():
        if columns is not None:
            result.arrays[name] = np.zeros((len(rows), len(classes)))
            result.arrays[name][:, trained] = columns
    result.arrays |= {name: trained[made.decisions[name]].astype(np.int16) for name in pipeline.cuts_}
    result.scores = problem.predictions(fold, result.arrays).fold_scores()
    result.details["test_rows"] = len(rows)
    lacking = {"training": np.delete(classes, trained), "test": np.delete(classes, labels)}
    return [f'The {side} rows have no class "{name}".' for side, names in lacking.items() for name in names]


def _details(pipeline: SkewClassifier) -> dict[str, Any]:
    model, names = pipeline.model_, pipeline.class_names_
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
    trained_classes = pd.Index(classes).get_indexer(pd.Index(pipeline.class_names_))
    known = fold.test[np.isin(codes[fold.test], trained_classes)]
    if len(known):
        labels = np.searchsorted(trained_classes, codes[known])
        result.details["importance"] = importance(pipeline, problem.dataset.features.iloc[known], labels, seed)
    if fold.fold == 0:
        result.details |= pictures(pipeline, seed)

"""From prepared runs to results: reuse what is stored, and hand the rest to an executor."""

import json
from collections.abc import Sequence
from typing import Any

from skewlab.data.parameters import check_parameters
from skewlab.data.splits import Fold
from skewlab.evaluation.config import RunConfig
from skewlab.runs.local import Chore, Finished
from skewlab.runs.methods import build
from skewlab.runs.plan import Run
from skewlab.runs.store import FoldResult, Store, digest
from skewlab.runs.tasks import FoldTask, Job


class Sweep:
    """The folds of some runs. A single run is a sweep of one.

    Attributes
    ----------
    results
        By key; at first, those that the store holds.
    tasks
        What is left to do.
    """

    def __init__(self, runs: Sequence[Run], store: Store) -> None:
        self.results: dict[str, FoldResult] = {}
        tasks: dict[Any, FoldTask] = {}
        planned, seen = set(), set()
        for run in runs:
            problem = run.problem
            if run.status != "ok" or problem is None:
                continue
            # The device is in the key, so that a model on the CPU does not wait for a GPU that another needs.
            sharing = json.dumps([id(problem), run.config.resampler, run.config.seed, run.device])
            for fold, job in _jobs(run):
                group = (sharing, _number(fold))
                planned.add(group)
                if run.config.fresh and fold:  # so that whatever a restarted job finds in the store is valid
                    store.discard(job.key)
                if stored := job.stored_in(store):
                    self.results[job.key] = stored
                elif job.key not in seen:
                    seen.add(job.key)
                    tasks.setdefault(group, FoldTask(problem, fold, [], store)).jobs.append(job)
        # A fold of every run in turn, so that the time so far tells the time left; and the largest first, so that no
        # core is left alone with one at the end.
        self.tasks = sorted(tasks.values(), key=lambda task: (_number(task.fold), -task.problem.dataset.features.size))
        self._planned = len(planned)

    def run(self, executor: Any, finished: Finished, meanwhile: Chore) -> None:
        """Do what is left. `meanwhile` is called once the workers have their first tasks."""

        def keep(key: str, result: FoldResult) -> None:
            self.results[key] = result
            finished(key, result)

        if self.tasks:
            executor.run(self.tasks, self._planned, keep, meanwhile)


def build_executor(config: RunConfig) -> Any:
    """The executor of a config, checked."""
    executor = build(config.executor)
    check_parameters(executor, "executor")
    return executor


def fold_keys(run: Run) -> list[str]:
    """The key of each of a run's folds."""
    return [digest(run.method_key, key) for key in run.problem.fold_keys] if run.problem else []


def model_key(run: Run) -> str:
    """The key of the fit on all rows."""
    return f"model of {run.folder}"


def _number(fold: Fold | None) -> tuple[int, int]:
    """A fold's repeat and index. The fit on all rows comes before any fold."""
    return (fold.repeat, fold.fold) if fold else (-1, -1)


def _jobs(run: Run) -> list[tuple[Fold | None, Job]]:
    assert run.problem
    jobs: list[tuple[Fold | None, Job]] = [
        (fold, Job(run.config, key, str(run), run.device, explain=run.config.page and fold.repeat == 0))
        for fold, key in zip(run.problem.split.folds, fold_keys(run), strict=True)
    ]
    if run.config.save:
        jobs.append((None, Job(run.config, model_key(run), str(run), run.device, saves=True)))
    return jobs

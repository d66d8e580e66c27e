"""Run tasks on this machine's cores and GPUs."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import psutil
from joblib import cpu_count

from skewlab.data.parameters import Count, parameters
from skewlab.models.base import Model
from skewlab.models.devices import describe_device, resolve_device, working_gpus
from skewlab.runs.store import FoldResult
from skewlab.runs.tasks import FoldTask, import_methods, run_task
from skewlab.runs.workers import Worker, take_worker

Finished = Callable[[str, FoldResult], None]
Chore = Callable[[], object]
COPIES_OF_DATA = 10  # a worker's peak memory, in multiples of the table's
WORKERS_PER_GPU = 2
FOLDS_PER_WORKER = 10  # enough that all workers end at about the same time
DIED = "The process that ran this fold died, perhaps for lack of memory."


@parameters
class Local:
    """Folds side by side on this machine.

    Every core has a worker, and a few workers for each GPU also take the folds that train there. This process is one
    of them, so that a small run does not wait for others to start, except with the user's own code, whose crash must
    cost only its fold.

    Parameters
    ----------
    workers : int or None
        How many folds run at once; None is as many as the cores, the GPUs and the memory allow.
    threads : int or None
        The threads of each; None shares the cores out. A network's last digits depend on it.
    """

    workers: Count | None = None
    threads: Count | None = None

    def device_for(self, model: Model, device: str, cells: int) -> str:
        """Where a model will train on a table of this many cells, given the config's `device`."""
        if device != "auto":
            resolve_device(device)
        return model.training_device(cells)

    def describe(self, device: str) -> str:
        """A device, in words for the terminal."""
        return describe_device(device)

    def run(self, tasks: list[FoldTask], planned: int, finished: Finished, meanwhile: Chore) -> None:
        """Run the tasks that are left of the `planned` number, and report each job as it ends.

        `meanwhile` is other work for this process, done first, so that the workers make up for it.
        """
        if not (
            _two_openmps_crash() and "torch" in sys.modules and any(job.boosts for one in tasks for job in one.jobs)
        ):
            self._run(tasks, planned, finished, meanwhile, not any(task.runs_third_party_code for task in tasks))
            return
        for boosts in (True, False):  # each in new workers, since this process has loaded both libraries
            parts = [replace(task, jobs=[job for job in task.jobs if job.boosts == boosts]) for task in tasks]
            if parts := [task for task in parts if task.jobs]:
                self._run(parts, planned, finished, meanwhile, works_too=False)

    def _run(self, tasks: list[FoldTask], planned: int, finished: Finished, meanwhile: Chore, works_too: bool) -> None:
        workers = min(planned, self.workers or _worker_limit(tasks, cpu_count() // (self.threads or 1)))
        threads = self.threads or max(1, cpu_count() // workers)
        tasks = _split_last_round(_whole_folds(tasks, workers), workers)
        gpus = self._gpu_of_each_worker(tasks, workers)
        queue = _TaskQueue(tasks if self.workers or self.threads else _share_idle_cores(tasks, workers))
        with ThreadPoolExecutor(len(gpus)) as feeders:
            others = [
                feeders.submit(_Feeder(queue, threads, gpu, 2 * workers, finished).serve)
                for gpu in (gpus[1:] if works_too else gpus)
            ]
            try:
                meanwhile()
                while works_too and (task := queue.take(gpus[0])):
                    for key, result in run_task(task, threads, gpus[0]):
                        finished(key, result)
                for other in others:
                    other.result()
            finally:
                queue.stopped.set()

    def _gpu_of_each_worker(self, tasks: list[FoldTask], workers: int) -> list[str | None]:
        """For each worker that has work, its GPU; None if it takes only what trains on the CPU."""
        gpu_tasks = [task for task in tasks if task.uses_gpu]
        slots: list[str | None] = []
        if gpu_tasks:
            asked = gpu_tasks[0].jobs[0].config.device
            gpus = [asked] if ":" in asked else working_gpus() or ["cuda"]  # where a fold then fails with the reason
            slots += (gpus * (self.workers or WORKERS_PER_GPU))[: len(gpu_tasks)]
        slots += [None] * (len(tasks) - len(gpu_tasks))
        return slots[:workers]


class _TaskQueue:
    """The tasks that have not been started. A worker with a GPU takes those that need one first, and then any other."""

    def __init__(self, tasks: list[FoldTask]) -> None:
        self.stopped = threading.Event()
        self._on_gpu, self._on_cpu = deque[FoldTask](), deque[FoldTask]()
        self.put_first(reversed(tasks))

    def put_first(self, tasks: Iterable[FoldTask]) -> None:
        """Put each task in turn at the head of its queue."""
        for task in tasks:
            (self._on_gpu if task.uses_gpu else self._on_cpu).appendleft(task)

    def count(self, gpu: str | None) -> int:
        """How many are in the queue that a worker would take from."""
        return next((len(queue) for queue in self._queues(gpu) if queue), 0)

    def peek(self, gpu: str | None) -> FoldTask | None:
        """What `take` would give."""
        for queue in self._queues(gpu):
            with suppress(IndexError):
                return queue[0]
        return None

    def take(self, gpu: str | None) -> FoldTask | None:
        """The next task for a worker, or None if there is none that it can run."""
        for queue in self._queues(gpu):
            with suppress(IndexError):
                return queue.popleft()
        return None

    def _queues(self, gpu: str | None) -> list[deque[FoldTask]]:
        if self.stopped.is_set():
            return []
        return [self._on_gpu, self._on_cpu] if gpu else [self._on_cpu]


@dataclass
class _Feeder:
    """Sends tasks to one worker process, and replaces it if it dies."""

    queue: _TaskQueue
    threads: int
    gpu: str | None
    long_queue: int
    finished: Finished

    def serve(self) -> None:
        """Work until no task is left."""
        while first := self.queue.peek(self.gpu):
            worker = take_worker()
            try:
                ready = _submit(worker, import_methods, first.parts)
                while self.queue.count(self.gpu) and not _ended(ready):
                    pass
                self._feed(worker)
            except BaseException:
                self.queue.stopped.set()
                raise
            finally:
                worker.kill()

    def _feed(self, worker: Worker) -> None:
        sent: deque[tuple[FoldTask, Future[Any]]] = deque()
        while not self.queue.stopped.is_set():
            # While the queue is long, a second task waits in the process, so that it is not idle between short ones.
            most = 2 if self.queue.count(self.gpu) > self.long_queue else 1
            while len(sent) < most and (task := self.queue.take(self.gpu)):
                sent.append((task, _submit(worker, _results, task, self.threads, self.gpu)))
            if not sent:
                return
            if not _ended(sent[0][1]):
                continue
            task, future = sent.popleft()
            if not isinstance(future.exception(), BrokenExecutor):
                self._report(future.result())
                continue
            self.queue.put_first(task for task, _ in sent)
            if len(task.jobs) > 1:  # to find which of them kills the process
                self.queue.put_first(task.apart())
            else:
                self._report(task.failed(DIED))
            return

    def _report(self, results: list[tuple[str, FoldResult]]) -> None:
        for key, result in results:
            self.finished(key, result)


def _two_openmps_crash() -> bool:
    """On macOS PyTorch brings one OpenMP and the boosters use another, and a process that runs both may crash."""
    return sys.platform == "darwin"


def _ended(future: Future[Any]) -> bool:
    return bool(wait([future], timeout=0.05).done)


def _submit(worker: Worker, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    try:
        return worker.submit(function, *arguments)
    except BrokenExecutor as error:
        future: Future[Any] = Future()
        future.set_exception(error)
        return future


def _results(task: FoldTask, threads: int, gpu: str | None) -> list[tuple[str, FoldResult]]:
    # For the libraries that a user's method loads only when it runs.
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], str(threads)))
    return list(run_task(task, threads, gpu))


def _whole_folds(tasks: list[FoldTask], workers: int) -> list[FoldTask]:
    """One task for all the resamplers of a fold, which is then read once, if that leaves enough for each worker."""
    joined: dict[Any, FoldTask] = {}
    for task in tasks:
        first = task.jobs[0]
        key = (id(task.problem), id(task.fold), first.config.seed, first.device, task.runs_third_party_code)
        joined.setdefault(key, replace(task, jobs=[])).jobs.extend(task.jobs)
    folds = {key[:2] for key in joined}
    return list(joined.values()) if len(folds) >= FOLDS_PER_WORKER * workers else tasks


def _split_last_round(tasks: list[FoldTask], workers: int) -> list[FoldTask]:
    """Where the folds do not divide among the workers, give no task more than a worker's share of those left over.

    Otherwise one worker would fit all the models of the last fold while the others were idle.
    """
    folds = list(dict.fromkeys(id(task.fold) for task in tasks))
    left_over = folds[len(folds) - len(folds) % workers :]
    share = math.ceil(sum(len(task.jobs) for task in tasks if id(task.fold) in left_over) / workers)
    split = []
    for task in tasks:
        parts = math.ceil(len(task.jobs) / share) if id(task.fold) in left_over else 1
        split += [replace(task, jobs=task.jobs[first::parts]) for first in range(parts)]
    return split


def _share_idle_cores(tasks: list[FoldTask], workers: int) -> list[FoldTask]:
    """Let the folds of a single run's last, incomplete round share the cores that would be idle."""
    tail = len(tasks) % workers
    if not tail or len({job.label for task in tasks for job in task.jobs}) > 1:
        return tasks
    return [*tasks[:-tail], *(replace(task, idle_cores=cpu_count() // tail) for task in tasks[-tail:])]


def _worker_limit(tasks: list[FoldTask], cores: int) -> int:
    """How many workers the cores and the memory allow."""
    largest = max(8 * task.problem.dataset.features.size for task in tasks)
    by_memory = psutil.virtual_memory().total // (COPIES_OF_DATA * largest + 2**29)
    return max(1, min(cores, by_memory))

"""Run tasks on this machine's cores and GPUs."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import Any

import psutil
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool

from skewlab.data.parameters import Count, parameters
from skewlab.runs.store import FoldResult
from skewlab.runs.tasks import FoldTask, import_methods, run_task
from skewlab.runs.workers import take_worker

Finished = Callable[[str, FoldResult], None]
Chore = Callable[[], object]
COPIES_OF_DATA = 10  # what a worker may hold at its peak
WORKERS_A_GPU = 2
DIED = "The process that ran this fold died, perhaps for lack of memory."


@parameters
class Local:
    """Folds side by side on this machine.

    This process trains too, so that a small run does not wait for others to start, except with the user's own code,
    whose crash must cost only its fold.

    Parameters
    ----------
    workers : int or None
        How many folds run at once; None is as many as the cores, the GPUs and the memory allow.
    threads : int or None
        The threads of each; None shares the cores out. A network's last digits depend on it.
    """

    workers: Count | None = None
    threads: Count | None = None

    def run(self, tasks: list[FoldTask], planned: int, gpus: int, finished: Finished, meanwhile: Chore) -> None:
        """Run the tasks that are left of the `planned` number, and report each job as it ends.

        `meanwhile` is other work for this process, done first, so that the workers make up for it.
        """
        workers = min(planned, self.workers or _affordable(tasks, cpu_count() // (self.threads or 1), gpus))
        threads = self.threads or max(1, cpu_count() // workers)
        devices = [f"cuda:{slot % gpus}" if gpus else None for slot in range(min(workers, len(tasks)))]
        here = not any(task.runs_third_party_code for task in tasks)
        waiting, stop = deque(tasks if self.workers or self.threads else _with_tail(tasks, workers)), threading.Event()
        with ThreadPoolExecutor(len(devices)) as feeders:
            others = [
                feeders.submit(_Worker(waiting, stop, threads, device, 2 * workers, finished).serve)
                for device in devices[here:]
            ]
            try:
                meanwhile()
                while here and (task := _take(waiting)):
                    for key, result in run_task(task, threads, devices[0]):
                        finished(key, result)
                for other in others:
                    other.result()
            finally:
                stop.set()


class _Worker:
    """Feeds one process from the shared queue, and replaces it if it dies."""

    def __init__(
        self,
        waiting: deque[FoldTask],
        stop: threading.Event,
        threads: int,
        device: str | None,
        plenty: int,
        finished: Finished,
    ) -> None:
        self.waiting, self.stop, self.finished = waiting, stop, finished
        self.threads, self.device, self.plenty = threads, device, plenty

    def serve(self) -> None:
        """Work until the queue is empty."""
        while self.waiting and not self.stop.is_set():
            process = take_worker()
            try:
                self._feed(process)
            except BaseException:
                self.waiting.clear()
                raise
            finally:
                process.shutdown(kill_workers=True)

    def _feed(self, process: Any) -> None:
        with suppress(IndexError):
            ready = process.submit(import_methods, self.waiting[0].parts)
            while self.waiting and not self._ended(ready):
                pass
        sent: deque[tuple[FoldTask, Future[Any]]] = deque()
        while not self.stop.is_set():
            # While plenty is left, a second task waits in the process, so that short ones leave it no gap.
            while len(sent) < 1 + (len(self.waiting) > self.plenty) and (task := _take(self.waiting)):
                sent.append((task, _submit(process, task, self.threads, self.device)))
            if not sent:
                return
            if not self._ended(sent[0][1]) or self.stop.is_set():
                continue
            task, future = sent.popleft()
            if not isinstance(future.exception(), BrokenProcessPool):
                self._report(future.result())
                continue
            self.waiting.extendleft(task for task, _ in sent)
            if len(task.jobs) > 1:  # to find which of them kills the process
                self.waiting.extendleft(task.apart())
            else:
                self._report(task.failed(DIED))
            return

    def _report(self, results: list[tuple[str, FoldResult]]) -> None:
        for key, result in results:
            self.finished(key, result)

    def _ended(self, future: Future[Any]) -> bool:
        return bool(wait([future], timeout=0.05).done) or self.stop.is_set()


def _submit(process: Any, task: FoldTask, threads: int, device: str | None) -> Future[Any]:
    try:
        return process.submit(_results, task, threads, device)
    except BrokenProcessPool as error:
        future: Future[Any] = Future()
        future.set_exception(error)
        return future


def _results(task: FoldTask, threads: int, device: str | None) -> list[tuple[str, FoldResult]]:
    # For the libraries that a user's method loads only when it runs.
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], str(threads)))
    return list(run_task(task, threads, device))


def _take(waiting: deque[FoldTask]) -> FoldTask | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def _with_tail(tasks: list[FoldTask], workers: int) -> list[FoldTask]:
    """The folds of a single run end together, so those left over for a last round share all the cores."""
    tail = len(tasks) % workers
    if not tail or len({job.label for task in tasks for job in task.jobs}) > 1:
        return tasks
    return [*tasks[:-tail], *(replace(task, idle_cores=cpu_count() // tail) for task in tasks[-tail:])]


def _affordable(tasks: list[FoldTask], cores: int, gpus: int) -> int:
    largest = max(8 * task.problem.dataset.features.size for task in tasks)
    by_memory = psutil.virtual_memory().total // (COPIES_OF_DATA * largest + 2**29)
    return max(1, min(cores, by_memory, WORKERS_A_GPU * gpus or cores))

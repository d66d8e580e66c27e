"""Worker processes. This module is light, so that they can start before the libraries are loaded."""

import gc
import importlib
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

import psutil
from joblib import cpu_count
from joblib.externals.loky.backend import get_context

USUAL_FOLDS = 5  # a default run can keep no more processes busy


class Worker(ProcessPoolExecutor):
    """An executor of one process, which the caller must `kill`.

    loky starts it, without importing the main script again. loky's own executor would take PyTorch for a memory leak.
    """

    def __init__(self) -> None:
        super().__init__(1, get_context("loky"), _follow_parent, (os.getpid(), gc.get_threshold()))
        with _interrupts_held_back():
            self.submit(os.getpid)  # the first task starts the process
        (self._pid,) = self._processes  # to wait for that task's answer would take longer than a small run

    def kill(self) -> None:
        """End the process and those that it started, whatever they are doing."""
        with suppress(psutil.NoSuchProcess):
            worker = psutil.Process(self._pid)
            for process in [*worker.children(recursive=True), worker] if worker.ppid() == os.getpid() else []:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.shutdown()


_spare: list[Worker] = []


@contextmanager
def started_early() -> Iterator[None]:
    """Start the workers that a single run needs beside this process, and end those that nobody took."""
    try:
        for _ in range(min(cpu_count(), USUAL_FOLDS) - 1):
            _spare.append(Worker())
            _spare[-1].submit(_load, "skewlab.runs.tasks")
        yield
    finally:
        while _spare:
            _spare.pop().kill()


def take_worker() -> Worker:
    """A worker that was started early, or else a new one."""
    try:
        return _spare.pop()
    except IndexError:
        return Worker()


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A process that starts in this block gets no Ctrl-C, which would print a traceback while it loads."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # loky would start it in the block, and its start lets the signal in again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _load(module: str) -> None:
    importlib.import_module(module)


def _follow_parent(parent: int, gc_thresholds: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, and end with it, however it ends."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while os.getppid() == parent and process.is_running():  # on Windows the parent's id never changes
                time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(*gc_thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

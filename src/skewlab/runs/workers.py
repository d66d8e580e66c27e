"""Worker processes. This module is light, so that they can start before the libraries are loaded."""

import gc
import importlib
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor, process_executor

USUAL_FOLDS = 5
_spare: list[Any] = []


@contextmanager
def started_early() -> Iterator[None]:
    """Start the workers that a single run needs beside this process, and end those that nobody took."""
    try:
        for _ in range(min(cpu_count(), USUAL_FOLDS) - 1):
            _spare.append(_new_worker())
            _spare[-1].submit(_load, "skewlab.runs.tasks")
        yield
    finally:
        while _spare:
            _spare.pop().shutdown(kill_workers=True)


def take_worker() -> Any:
    """An executor of one process, which the caller must shut down."""
    try:
        return _spare.pop()
    except IndexError:
        return _new_worker()


def _new_worker() -> Any:
    return ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(), gc.get_threshold()))


def _load(module: str) -> None:
    importlib.import_module(module)


def _follow(parent: int, collection: tuple[int, int, int]) -> None:
    """Leave Ctrl-C to the parent, and end with it, however it ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(*collection)
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize  # or loading PyTorch counts as a leak, and ends the worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

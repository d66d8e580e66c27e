"""Keep the libraries' compiled loops repeatable, and their global settings safe from threads."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController


class SharedSetting:
    """A setting of the whole process. Threads that need the same value run together, and the others wait.

    The first thread to enter applies the value, and the last to leave undoes that.
    """

    def __init__(self, apply: Callable[[Any], AbstractContextManager[Any]] = nullcontext) -> None:
        self._apply, self._undo, self._free = apply, ExitStack(), threading.Condition()
        self._users, self._value = 0, None

    @contextmanager
    def __call__(self, value: Any = None) -> Iterator[None]:
        with self._free:
            self._free.wait_for(lambda: not self._users or self._value == value)
            if not self._users:
                self._undo.enter_context(self._apply(value))
            self._users, self._value = self._users + 1, value
        try:
            yield
        finally:
            with self._free:
                self._users -= 1
                if not self._users:
                    self._undo.close()
                    self._free.notify_all()


_thread_pools = cache(ThreadpoolController)
_limiting_blas = threading.Lock()
# scikit-learn and pandas swap the warning filters for a moment, and two threads may each put back the other's.
kept_warning_filters = SharedSetting(lambda _: warnings.catch_warnings())


def one_thread() -> AbstractContextManager[Any]:
    """A block with one OpenMP thread, because several add up their parts in no fixed order."""
    return _thread_pools().limit(limits=1, user_api="openmp")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A block with one thread for matrix products, because more only slow small ones.

    A block that starts during another changes nothing, or it might take that limit for the user's and put it back.
    """
    with ExitStack() as undo:
        if _limiting_blas.acquire(blocking=False):
            undo.callback(_limiting_blas.release)
            undo.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        yield


def usable_threads() -> int:
    """How many threads scikit-learn's OpenMP loops may use here."""
    pools = _thread_pools().select(user_api="openmp").info()
    return int(min([cpu_count(), *(pool["num_threads"] for pool in pools)]))


def steady_neighbours(values: np.ndarray) -> AbstractContextManager[Any]:
    """A block in which ties between neighbours fall the same way on any machine.

    Threads break them differently, so only a large table with fractions, where ties are rare, keeps its threads.
    """
    return nullcontext() if len(values) > 5000 and np.nansum(values[:1000] % 1) else one_thread()

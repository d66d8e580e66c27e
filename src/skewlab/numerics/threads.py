"""Keep scikit-learn's compiled loops repeatable."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """A block with one OpenMP thread, because several add up their parts in no fixed order."""
    return _thread_pools().limit(limits=1, user_api="openmp")


def one_blas_thread() -> AbstractContextManager[Any]:
    """A block with one thread for matrix products, because more only slow small ones."""
    return _thread_pools().limit(limits=1, user_api="blas")


def usable_threads() -> int:
    """How many threads scikit-learn's OpenMP loops may use here."""
    pools = _thread_pools().select(user_api="openmp").info()
    return int(min([cpu_count(), *(pool["num_threads"] for pool in pools)]))


def steady_neighbours(values: np.ndarray) -> AbstractContextManager[Any]:
    """A block in which ties between neighbours fall the same way on any machine.

    Threads break them differently, so only a large table with fractions, where ties are rare, keeps its threads.
    """
    return nullcontext() if len(values) > 5000 and np.nansum(values[:1000] % 1) else one_thread()

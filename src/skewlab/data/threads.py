"""Keep scikit-learn's compiled loops repeatable."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_thread_pools = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """A block with one OpenMP thread, because several add up their parts in no fixed order."""
    return _thread_pools().limit(limits=1, user_api="openmp")

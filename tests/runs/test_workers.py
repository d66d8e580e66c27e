import os
import time

from skewlab.runs.workers import take_worker


def test_a_worker_that_loads_a_large_library_is_not_replaced():
    worker = take_worker()
    try:
        first = worker.submit(os.getpid).result()
        worker.submit(exec, "import sys; sys.ballast = b'x' * 400_000_000").result()
        worker.submit(time.sleep, 1.1).result()  # joblib looks at a worker's memory once a second
        assert worker.submit(os.getpid).result() == first
    finally:
        worker.shutdown(kill_workers=True)

import os
import time

import psutil

from skewlab.runs.workers import take_worker


def test_a_worker_that_loads_a_large_library_is_not_replaced():
    worker = take_worker()
    try:
        first = worker.submit(os.getpid).result()
        worker.submit(exec, "import sys; sys.ballast = b'x' * 400_000_000").result()
        worker.submit(time.sleep, 1.1).result()  # joblib looks at a worker's memory once a second
        assert worker.submit(os.getpid).result() == first
    finally:
        worker.kill()


def test_a_busy_worker_is_killed_with_the_processes_that_it_started():
    worker = take_worker()
    child = "__import__('subprocess').Popen([__import__('sys').executable, '-c', 'import time; time.sleep(60)']).pid"
    processes = [psutil.Process(pid.result()) for pid in (worker.submit(os.getpid), worker.submit(eval, child))]
    worker.submit(time.sleep, 60)
    worker.kill()
    _, alive = psutil.wait_procs(processes, timeout=0.3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)

import ctypes
import os
import signal
import sys
import time

import psutil
import pytest

from skewlab.runs import tasks
from skewlab.runs.store import FoldResult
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


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal masks")
def test_a_worker_that_is_still_loading_leaves_ctrl_c_to_its_parent():
    worker = take_worker()
    try:
        os.kill(worker._pid, signal.SIGINT)
        assert worker.submit(os.getpid).result() == worker._pid
    finally:
        worker.kill()


def test_ctrl_c_in_a_callback_from_c_stops_the_task_and_stores_nothing(monkeypatch):
    def press_ctrl_c():
        raise KeyboardInterrupt

    def fit(*arguments):
        ctypes.CFUNCTYPE(None)(press_ctrl_c)()
        return FoldResult("ok")

    monkeypatch.setattr(tasks, "_run_job", fit)
    monkeypatch.setattr(tasks, "_limit_threads", lambda *arguments: None)
    monkeypatch.setattr(tasks.FoldTask, "parts", [])
    with pytest.raises(KeyboardInterrupt):
        next(tasks.run_task(tasks.FoldTask(None, "a fold", [tasks.Job({}, "key", "")], store=None), 1))

"""Run tasks on a Slurm cluster."""

import importlib.util
import math
import pickle
import shutil
import signal
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from skewlab.data.errors import Refusal
from skewlab.data.parameters import Count, Positive, Whole, parameters
from skewlab.models.base import Model
from skewlab.runs.local import Chore, Finished, Local
from skewlab.runs.store import FoldResult
from skewlab.runs.tasks import FoldTask

Results = list[tuple[str, FoldResult]]


@parameters
class Slurm:
    """Folds as one job array. The nodes must see this Python environment, the cache and `out` at the same paths.

    A job that is pre-empted or runs out of time is queued again, and goes on from its stored folds.

    Parameters
    ----------
    jobs : int
        The most jobs that the folds are divided among.
    threads : int
        The cores for each fold.
    gpus : int
        The GPUs of each job, which runs one fold on each.
    memory_gb, minutes : int or float
        What each job asks for; None leaves the memory to the cluster.
    partition, account, qos, gres, constraint, wckey : str or None
        As for `sbatch`. GPUs may be asked for by `gres`, as in `gpu:a100:2`, in place of `gpus`.
    """

    jobs: Count = 64
    threads: Count = 1
    gpus: Whole = 0
    memory_gb: Positive | None = None
    minutes: Count = 240
    partition: str | None = None
    account: str | None = None
    qos: str | None = None
    gres: str | None = None
    constraint: str | None = None
    wckey: str | None = None

    def __post_init__(self) -> None:
        if not importlib.util.find_spec("submitit"):
            raise Refusal("executor=slurm needs submitit. Install it: pip install submitit.")
        if not shutil.which("sbatch"):
            raise Refusal("executor=slurm needs sbatch, which is not on this machine's PATH. Set executor=local.")

    def device_for(self, model: Model, device: str, cells: int) -> str:
        """Where a model will train. That follows from what the jobs ask for, and not from this machine."""
        if device not in ("auto", "cpu") and (device != "cuda" or not self._gpu_count()):
            raise Refusal(f"The Slurm jobs have no device={device}. Leave device out, and set executor.gpus for GPUs.")
        return "cuda" if device != "cpu" and self._gpu_count() and model.can_use_gpu(cells) else "cpu"

    def describe(self, device: str) -> str:
        """A device, in words for the terminal."""
        return f"{device} (Slurm)"

    def run(self, tasks: list[FoldTask], planned: int, finished: Finished, meanwhile: Chore) -> None:
        """Submit the tasks, call `meanwhile`, and report the results of each job as it ends."""
        import submitit

        logs = tasks[0].store.folder.parent / "slurm" / uuid.uuid4().hex[:12]
        executor, workers = submitit.SlurmExecutor(logs), max(1, self._gpu_count())
        executor.update_parameters(**self.sbatch_settings())
        count = min(self.jobs, math.ceil(len(tasks) / workers))
        shares = [tasks[start::count] for start in range(count)]
        local = Local(workers=workers, threads=self.threads)
        try:
            jobs = executor.submit_array([_Batch.of(share, local, logs) for share in shares])
        except submitit.core.utils.FailedJobError as error:
            shutil.rmtree(logs, ignore_errors=True)
            raise Refusal(f"Slurm refused the jobs: {error} Change the executor's keys.") from error
        running, all_succeeded, pause = dict(zip(jobs, shares, strict=True)), True, 0.5
        try:
            meanwhile()
            while running:
                pause = min(1.2 * pause, 30)
                time.sleep(pause)
                for job in _ended(list(running)):
                    all_succeeded &= _collect(job, running.pop(job), finished)
        finally:
            for job in running:
                job.cancel(check=False)
        if all_succeeded:
            shutil.rmtree(logs, ignore_errors=True)

    def sbatch_settings(self) -> dict[str, Any]:
        """What each job asks for, in submitit's words. None sends nothing."""
        return {
            "job_name": "skewlab",
            "time": self.minutes,
            "cpus_per_task": self.threads * max(1, self._gpu_count()),
            "gpus_per_node": self.gpus or None,
            "mem": self.memory_gb and f"{round(1024 * self.memory_gb)}M",
            **{name: getattr(self, name) for name in ("partition", "account", "qos", "gres", "constraint", "wckey")},
        }

    def _gpu_count(self) -> int:
        resources = [resource.split(":") for resource in (self.gres or "").split(",")]
        by_gres = sum(int(words[-1]) if words[-1].isdigit() else 1 for words in resources if words[0] == "gpu")
        return self.gpus or by_gres


@dataclass
class _Batch:
    """The tasks of one Slurm job. Each is paired with the file that holds its data, which the jobs share."""

    tasks: list[tuple[FoldTask, Path]]
    local: Local

    @classmethod
    def of(cls, tasks: list[FoldTask], local: Local, folder: Path) -> "_Batch":
        """A batch of these tasks. Each problem is written to `folder` once, however many batches need it."""
        stripped = []
        for task in tasks:
            path = folder / f"problem-{id(task.problem)}.pickle"
            if not path.exists():
                folder.mkdir(parents=True, exist_ok=True)
                path.write_bytes(pickle.dumps(task.problem))
            stripped.append((replace(task, problem=None), path))  # type: ignore[arg-type]
        return cls(stripped, local)

    def __call__(self) -> Results:
        stored = {job.key: job.stored_in(task.store) for task, _ in self.tasks for job in task.jobs}
        results = {key: result for key, result in stored.items() if result}
        problems = {path: pickle.loads(path.read_bytes()) for path in {path for _, path in self.tasks}}
        left = []
        for task, path in self.tasks:
            if jobs := [job for job in task.jobs if job.key not in results]:
                left.append(replace(task, problem=problems[path], jobs=jobs))
        if left:
            with _slurm_signal_as_interrupt():
                self.local.run(left, len(left), results.__setitem__, lambda: None)
        return list(results.items())

    def checkpoint(self) -> Any:
        """What submitit queues again after a time-out, which it does three times at most."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)


class _Signalled(KeyboardInterrupt):
    """Slurm is about to end the job."""


@contextmanager
def _slurm_signal_as_interrupt() -> Iterator[None]:
    """Leave the block before submitit handles Slurm's warning. What its handler raises would be a fold's failure."""
    from submitit import JobEnvironment

    def interrupt(*arguments: Any) -> None:
        raise _Signalled(*arguments)

    number = signal.Signals[f"SIG{JobEnvironment.USR_SIG}"]
    requeue: Any = signal.signal(number, interrupt)
    try:
        yield
    except _Signalled as signalled:
        requeue(*signalled.args)
        raise
    finally:
        signal.signal(number, requeue)


def _ended(jobs: list[Any]) -> list[Any]:
    """The jobs that have a result or have left the queue. `squeue` answers even where there is no accounting."""
    arrays = {job.job_id.partition("_")[0] for job in jobs}  # only by their numbers does it show a hidden partition's
    command = ["squeue", "--noheader", "--array", "--format=%i", f"--jobs={','.join(arrays)}"]
    queue = subprocess.run(command, capture_output=True, text=True, check=False)
    has_answered = not queue.returncode or "Invalid job id" in queue.stderr  # as for jobs that it has forgotten
    gone = [] if not has_answered else [job for job in jobs if job.job_id not in queue.stdout.split()]
    return [job for job in jobs if job in gone or job.paths.result_pickle.exists()]


def _collect(job: Any, tasks: list[FoldTask], finished: Finished) -> bool:
    """Report a job's results, and whether it gave any. Slurm's own state says COMPLETED even of a job that raised."""
    try:
        results = job.result() if job.paths.result_pickle.exists() else None
    except RuntimeError:
        results = None
    reason = f"Slurm job {job.job_id} ended without a result; see {job.paths.stderr}."
    for key, result in results or [result for task in tasks for result in task.failed(reason)]:
        finished(key, result)
    return results is not None

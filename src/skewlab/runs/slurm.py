"""Run tasks on a Slurm cluster."""

import importlib.util
import shutil
import subprocess
import time
import uuid
from typing import Any

from skewlab.data.errors import Refusal
from skewlab.data.parameters import Count, Positive, Whole, parameters
from skewlab.runs.local import Chore, Finished, Local
from skewlab.runs.store import FoldResult
from skewlab.runs.tasks import FoldTask


@parameters
class Slurm:
    """Folds as one job array. The nodes must see this Python environment, the cache and `out` at the same paths.

    Parameters
    ----------
    jobs : int
        The most jobs that the folds are dealt into.
    threads, gpus, memory_gb, minutes : int or float
        What each job asks for; None leaves the memory to the cluster.
    partition, account : str or None
        As for `sbatch`.
    """

    jobs: Count = 64
    threads: Count = 1
    gpus: Whole = 0
    memory_gb: Positive | None = None
    minutes: Count = 240
    partition: str | None = None
    account: str | None = None

    def __post_init__(self) -> None:
        if not importlib.util.find_spec("submitit"):
            raise Refusal("executor=slurm needs submitit. Install it: pip install submitit.")
        if not shutil.which("sbatch"):
            raise Refusal("executor=slurm needs sbatch, which is not on this machine's PATH. Set executor=local.")

    def run(self, tasks: list[FoldTask], planned: int, gpus: int, finished: Finished, meanwhile: Chore) -> None:
        """Submit the tasks, call `meanwhile`, and report the results of each job as it ends."""
        import submitit

        logs = tasks[0].store.folder.parent / "slurm" / uuid.uuid4().hex[:12]
        executor = submitit.SlurmExecutor(logs)
        asked: dict[str, Any] = {"gpus_per_node": self.gpus, "partition": self.partition, "account": self.account}
        asked["mem"] = self.memory_gb and f"{round(1024 * self.memory_gb)}M"
        executor.update_parameters(
            job_name="skewlab",
            time=self.minutes,
            cpus_per_task=self.threads,
            **{name: value for name, value in asked.items() if value},
        )
        batches = [tasks[start :: self.jobs] for start in range(min(self.jobs, len(tasks)))]
        try:
            jobs = executor.map_array(_run_batch, batches, [self.threads] * len(batches))
        except submitit.core.utils.FailedJobError as error:
            raise Refusal(f"Slurm refused the jobs: {error} Change the executor's keys.") from error
        running, clean, pause = dict(zip(jobs, batches, strict=True)), True, 0.5
        try:
            meanwhile()
            while running:
                time.sleep(pause := min(1.2 * pause, 30))
                for job in _ended(list(running)):
                    clean &= _collect(job, running.pop(job), finished)
        finally:
            for job in running:
                job.cancel(check=False)
        if clean:
            shutil.rmtree(logs, ignore_errors=True)


def _run_batch(tasks: list[FoldTask], threads: int) -> list[tuple[str, FoldResult]]:
    """What a job does on its node."""
    results: dict[str, FoldResult] = {}
    Local(workers=1, threads=threads).run(tasks, len(tasks), 0, results.__setitem__, lambda: None)
    return list(results.items())


def _ended(jobs: list[Any]) -> list[Any]:
    """The jobs that have a result or have left the queue. `squeue` answers even where there is no accounting."""
    command = ["squeue", "--noheader", "--array", "--format=%i", "--name=skewlab"]
    queue = subprocess.run(command, capture_output=True, text=True, check=False)
    gone = [] if queue.returncode else [job for job in jobs if job.job_id not in queue.stdout.split()]
    return [job for job in jobs if job in gone or job.paths.result_pickle.exists()]


def _collect(job: Any, tasks: list[FoldTask], finished: Finished) -> bool:
    """Report a job's results, and whether it gave any. Slurm's own state says COMPLETED even of a job that raised."""
    try:
        results, whole = job.result() if job.paths.result_pickle.exists() else None, True
    except RuntimeError:
        results = None
    if results is None:
        reason = f"Slurm job {job.job_id} ended without a result; see {job.paths.stderr}."
        results, whole = [result for task in tasks for result in task.failed(reason)], False
    for key, result in results:
        finished(key, result)
    return whole

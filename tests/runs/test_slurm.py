import pickle
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

from skewlab.data.errors import Refusal
from skewlab.models import KNN, MLP
from skewlab.runs.local import Local
from skewlab.runs.slurm import Slurm, _Batch
from skewlab.runs.tasks import FoldTask

RUN = "run dataset=file dataset.path=churn.csv dataset.target=Churn page=false thresholds=false"
STALLING = """
import time
from pathlib import Path
from sklearn.naive_bayes import GaussianNB

class Stalling(GaussianNB):
    def fit(self, X, y):
        with open("fits", "a") as fits:
            fits.write("x")
        if Path("fits").read_text() == "xxx":
            time.sleep(100)
        return super().fit(X, y)
"""


@pytest.fixture
def slurm(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: program)
    return Slurm


@pytest.mark.parametrize(
    ("keys", "device", "network"),
    [
        ({}, "auto", "cpu"),
        ({"gpus": 1}, "auto", "cuda"),
        ({"gpus": 1}, "cuda", "cuda"),
        ({"gpus": 1}, "cpu", "cpu"),
        ({"gres": "gpu:a100:2"}, "auto", "cuda"),
        ({"gres": "scratch:2"}, "auto", "cpu"),
    ],
)
def test_the_device_is_that_of_the_jobs_and_not_of_the_login_node(slurm, keys, device, network):
    assert [slurm(**keys).device_for(model, device, 1000) for model in (MLP(), KNN())] == [network, "cpu"]


def test_cuda_is_refused_for_jobs_without_a_gpu(slurm):
    with pytest.raises(Refusal, match="executor.gpus"):
        slurm().device_for(MLP(), "cuda", 1000)


def test_a_job_asks_for_cores_for_each_gpu_and_only_for_the_keys_that_are_set(slurm):
    asked = slurm(gres="gpu:2", threads=3, qos="low", constraint="a100").sbatch_settings()
    assert (asked["cpus_per_task"], asked["qos"], asked["constraint"], asked["wckey"]) == (6, "low", "a100", None)


def test_the_data_is_written_once_for_all_jobs(tmp_path):
    task = FoldTask(bytes(100_000), None, [], None)
    batches = [_Batch.of([task, task], Local(), tmp_path) for _ in range(3)]
    assert len(list(tmp_path.iterdir())) == 1
    assert len(pickle.dumps(batches)) < 10_000


@pytest.mark.cluster
def test_a_job_that_is_told_to_end_is_queued_again_and_keeps_its_finished_folds(skewlab, churn):
    Path("stalling.py").write_text(STALLING)
    Path("stalling.yaml").write_text("_target_: stalling.Stalling")
    scripts, over = [], threading.Event()

    def ask(*words):
        return subprocess.run(words, capture_output=True, text=True, check=False).stdout

    def interrupt_third_fit():
        while not (Path("fits").exists() and Path("fits").read_text() == "xxx") and not over.is_set():
            time.sleep(0.2)
        job = ask("squeue", "--noheader", "--format=%i").strip()
        scripts.append(ask("scontrol", "write", "batch_script", job, "-"))
        ask("scancel", "--signal=USR2", job)
        while not over.wait(1):  # Slurm would hold a requeued job for two minutes
            ask("scontrol", "update", f"JobId={job}", "StartTime=now")

    threading.Thread(target=interrupt_third_fit, daemon=True).start()
    try:
        skewlab(f"{RUN} model=stalling executor=slurm executor.jobs=1 executor.minutes=9 fresh=true out=out")
    finally:
        over.set()
    assert pd.read_csv("out/results.csv")["status"].tolist() == ["ok"] * 5
    assert Path("fits").read_text() == "x" * 6
    assert "--job-name=skewlab" in scripts[0] and "wckey" not in scripts[0]


@pytest.mark.cluster
def test_a_job_in_a_hidden_partition_is_waited_for(skewlab, churn, monkeypatch):
    run = subprocess.run

    def as_ordinary_user(command, **keys):  # root sees every partition
        return run(command, **keys, **({"user": "nobody"} if command[0] == "squeue" else {}))

    monkeypatch.setattr(subprocess, "run", as_ordinary_user)
    skewlab(f"{RUN} model=tree executor=slurm executor.jobs=1 executor.partition=hidden fresh=true out=out")
    assert pd.read_csv("out/results.csv")["status"].tolist() == ["ok"] * 5

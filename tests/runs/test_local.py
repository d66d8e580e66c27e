from pathlib import Path
from types import SimpleNamespace

import pytest

from skewlab.runs import local
from skewlab.runs.tasks import FoldTask, Job


def folds(*labels):
    return [FoldTask(None, None, [Job({}, "", label)], None) for label in labels]


def test_the_folds_left_over_from_a_single_run_share_the_idle_cores(monkeypatch):
    monkeypatch.setattr(local, "cpu_count", lambda: 4)
    assert [task.idle_cores for task in local._share_idle_cores(folds(*"aaaaaa"), 4)] == [0, 0, 0, 0, 2, 2]
    assert not any(task.idle_cores for task in local._share_idle_cores(folds(*"aaaa"), 4))
    assert not any(task.idle_cores for task in local._share_idle_cores(folds(*"aaaab"), 4))


@pytest.mark.parametrize(
    ("fold_count", "workers", "resamplers", "last_tasks"),
    [
        (5, 2, ["abcdef", "g", "h"], ["ace", "bdf", "g", "h"]),
        (5, 4, ["abcdef"], ["ad", "be", "cf"]),
        (4, 2, ["abcdef"], ["abcdef"]),
        (5, 2, ["ab", "cd"], ["ab", "cd"]),
    ],
)
def test_the_models_of_a_left_over_fold_are_shared_among_the_workers(fold_count, workers, resamplers, last_tasks):
    tasks = [
        FoldTask(None, fold, [Job({}, "", label) for label in models], None)
        for fold in [object() for _ in range(fold_count)]
        for models in resamplers
    ]
    split = ["".join(job.label for job in task.jobs) for task in local._split_last_round(tasks, workers)]
    assert split == resamplers * (fold_count - 1) + last_tasks


def tasks_on(*devices, asked="auto"):
    return [FoldTask(None, None, [Job(SimpleNamespace(device=asked), "", "", device)], None) for device in devices]


@pytest.mark.parametrize(
    ("asked", "on_gpu", "on_cpu", "expected"),
    [
        ("auto", 0, 9, [None] * 6),
        ("auto", 9, 0, ["cuda:0", "cuda:2"] * 2),
        ("cuda", 9, 0, ["cuda:0", "cuda:2"] * 2),
        ("auto", 9, 9, [*["cuda:0", "cuda:2"] * 2, None, None]),
        ("auto", 1, 9, ["cuda:0", *[None] * 5]),
        ("cuda:2", 9, 1, ["cuda:2", "cuda:2", None]),
    ],
)
def test_each_gpu_has_a_few_workers_and_the_other_cores_are_not_held_back(monkeypatch, asked, on_gpu, on_cpu, expected):
    monkeypatch.setattr(local, "working_gpus", lambda: ["cuda:0", "cuda:2"])
    monkeypatch.setattr(local, "WORKERS_PER_GPU", 2)
    tasks = tasks_on(*["cuda"] * on_gpu, *["cpu"] * on_cpu, asked=asked)
    assert local.Local()._gpu_of_each_worker(tasks, 6) == expected


def test_only_a_worker_with_a_gpu_takes_a_task_that_needs_one_and_it_takes_those_first():
    tasks = tasks_on("cpu", "cuda", "cpu", "cuda")
    waiting = local._TaskQueue(tasks)
    taken = [waiting.take(gpu) for gpu in ("cuda:0", None, None, None, "cuda:0", "cuda:0")]
    assert list(map(id, taken)) == list(map(id, [tasks[1], tasks[0], tasks[2], None, tasks[3], None]))


LOGGED = """
import os, sys
from sklearn.naive_bayes import GaussianNB

class Logged(GaussianNB):
    def fit_resample(self, X, y):
        with open("libraries", "a") as log:
            print(*(name for name in ("torch", "lightgbm") if name in sys.modules), file=log)
        return X, y
"""


def test_on_macos_no_worker_loads_both_pytorch_and_a_booster(skewlab, churn, monkeypatch):
    monkeypatch.setattr(local, "_two_openmps_crash", lambda: True)
    Path("logged.py").write_text(LOGGED)
    Path("logged.yaml").write_text("_target_: logged.Logged")
    run = "run -m dataset.path=churn.csv dataset.target=Churn split=holdout page=false thresholds=false"
    skewlab(f"{run} model=mlp,lightgbm model.epochs=1 resampler=logged out=out")
    assert sorted(Path("libraries").read_text().splitlines()) == ["lightgbm", "torch"]

from skewlab.runs import local
from skewlab.runs.tasks import FoldTask, Job


def folds(*labels):
    return [FoldTask(None, None, [Job({}, "", label)], None) for label in labels]


def test_the_folds_left_over_from_a_single_run_share_the_idle_cores(monkeypatch):
    monkeypatch.setattr(local, "cpu_count", lambda: 4)
    assert [task.idle_cores for task in local._with_tail(folds(*"aaaaaa"), 4)] == [0, 0, 0, 0, 2, 2]
    assert not any(task.idle_cores for task in local._with_tail(folds(*"aaaa"), 4))
    assert not any(task.idle_cores for task in local._with_tail(folds(*"aaaab"), 4))

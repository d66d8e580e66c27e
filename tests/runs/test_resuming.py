import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from filelock import FileLock
from tables import customers, read_text
from threadpoolctl import threadpool_limits

from skewlab.models import Tree
from skewlab.resamplers import SMOTE
from skewlab.runs import methods, plan, store, tasks

CHURN = "run -m dataset.path=churn.csv dataset.target=Churn page=false"
PROGRAM = [str(Path(sys.executable).with_name("skewlab"))]


def table(out):
    results = read_text(f"{out}/results.csv").drop(columns="seconds")
    return results.sort_values(list(results)).reset_index(drop=True)


def counts(out):
    about = json.loads(Path(out, "run.json").read_text())
    return about["fitted"], about["reused"]


def stored():
    return list(Path(os.environ["SKEWLAB_CACHE"]).glob("folds/*/[!.]*"))


def start(command):
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "2"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([*PROGRAM, *command.split()], env=environment, start_new_session=True, **pipes)


def test_the_same_command_fits_nothing_and_a_wider_one_only_what_is_new(skewlab, churn):
    skewlab(f"{CHURN} model=tree out=out")
    first = read_text("out/results.csv")
    assert "5 finished folds are reused" in skewlab(f"{CHURN} model=tree out=out")
    assert counts("out") == (0, 5)
    pd.testing.assert_frame_equal(read_text("out/results.csv"), first)
    skewlab(f"{CHURN} model=tree,knn out=out")
    assert counts("out") == (5, 5)
    assert not Path("out/predictions.csv").exists()
    skewlab(f"{CHURN} model=tree,knn split.repeats=2 out=out")
    assert counts("out") == (10, 10)
    skewlab(f"{CHURN} model=tree fresh=true out=fresh")
    assert counts("fresh") == (5, 0)


def test_nothing_stale_is_reused(skewlab, churn, monkeypatch):
    skewlab(f"{CHURN} model=tree out=0")
    changes = ["seed=1", "model.max_depth=2", "thresholds=false", "dataset.drop=Age", "dataset.positive=No"]
    for out, change in enumerate(changes, 1):
        skewlab(f"{CHURN} model=tree {change} out={out}")
        assert counts(str(out)) == (5, 0), change
    with monkeypatch.context() as patch:
        patch.setattr(store, "library_versions", lambda: {"numpy": "another"})
        store.code_digest.cache_clear()
        skewlab(f"{CHURN} model=tree out=upgraded")
    store.code_digest.cache_clear()
    churn.loc[0, "Calls"] = "9"
    churn.to_csv("churn.csv", index=False)
    skewlab(f"{CHURN} model=tree out=edited")
    assert counts("upgraded") == counts("edited") == (5, 0)


def test_a_damaged_stored_fold_is_fitted_again(skewlab, churn):
    skewlab(f"{CHURN} model=tree out=first")
    cut, flipped, *_ = stored()
    cut.write_bytes(b"")
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"\x7f")
    skewlab(f"{CHURN} model=tree out=second")
    assert counts("second") == (2, 3)
    pd.testing.assert_frame_equal(table("first"), table("second"))


def test_models_share_resampled_rows_and_order_changes_no_number(skewlab, churn, monkeypatch):
    calls, resample = [], SMOTE.resample
    monkeypatch.setattr(SMOTE, "resample", lambda *arguments: calls.append(1) or resample(*arguments))
    skewlab(f"{CHURN} resampler=smote,uws model=tree,knn,logistic thresholds=false out=first")
    assert len(calls) == 5
    skewlab(f"{CHURN} model=logistic,knn,tree resampler=uws,smote thresholds=false fresh=true out=second")
    pd.testing.assert_frame_equal(table("first"), table("second"))


def test_after_kills_and_an_interrupt_the_resumed_sweep_equals_an_unbroken_one(skewlab, churn):
    command = f"{CHURN} resampler=none,smote model=tree,logistic split.repeats=12"
    for enough, how in [(1, signal.SIGKILL), (70, signal.SIGINT), (140, signal.SIGKILL)]:
        process = start(f"{command} out=broken")
        while len(stored()) < enough and process.poll() is None:
            time.sleep(0.005)
        children = psutil.Process(process.pid).children()
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        said = process.communicate(timeout=60)[0]
        assert process.returncode == (130 if how == signal.SIGINT else -9)
        assert how == signal.SIGKILL or ("the same command resumes" in said and "Traceback" not in said)
        psutil.wait_procs(children, timeout=3)
        assert not [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
    skewlab(f"{command} out=broken")
    assert 140 <= counts("broken")[1] < 240
    skewlab(f"{command} fresh=true out=unbroken")
    pd.testing.assert_frame_equal(table("broken"), table("unbroken"))


def test_a_full_disk_keeps_the_finished_folds(skewlab, churn, monkeypatch):
    write = Path.write_bytes

    def fills_up(path, content):
        write(path, content if len(stored()) < 3 else content[:9])
        if len(stored()) >= 3:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fills_up)
        assert "No space left on device" in skewlab(f"{CHURN} model=tree out=out", status=2)
    skewlab(f"{CHURN} model=tree out=out")
    assert counts("out") == (2, 3)


def test_two_sweeps_at_once_mix_nothing_up(skewlab, churn):
    processes = [start(f"{CHURN} model={models} split.repeats=3") for models in ("tree,knn", "knn,logistic")]
    assert [process.wait() for process in processes] == [0, 0]
    both = pd.concat(map(table, Path("outputs").iterdir())).drop_duplicates()
    skewlab(f"{CHURN} model=tree,knn,logistic split.repeats=3 fresh=true out=alone")
    pd.testing.assert_frame_equal(both.sort_values(list(both)).reset_index(drop=True), table("alone"))


def test_an_out_that_holds_something_else_is_left_alone(skewlab, churn):
    skewlab(f"{CHURN} model=tree out=out")
    before = Path("out/results.csv").read_bytes()
    assert "would be lost" in skewlab(f"{CHURN} model=knn out=out", status=2)
    with FileLock("out/.lock"):
        assert "Another run is writing" in skewlab(f"{CHURN} model=tree out=out", status=2)
    customers(400, seed=1).to_csv("churn.csv", index=False)
    assert "would be lost" in skewlab(f"{CHURN} model=tree out=out", status=2)
    assert Path("out/results.csv").read_bytes() == before
    Path("config.yaml").write_text("mine")
    assert "already holds config.yaml" in skewlab(f"{CHURN} model=tree out=.", status=2)
    assert "is a file" in skewlab(f"{CHURN} model=tree out=churn.csv", status=2)


def test_failures_are_listed_and_the_others_finish(skewlab, churn, monkeypatch):
    monkeypatch.setattr(Tree, "_estimator", lambda self, rows: 1 / 0)
    said = skewlab(f"{CHURN} model=tree,knn,mlp model.learning_rate=1e30 out=out", status=1)
    assert "ZeroDivisionError" in said
    assert "the loss became NaN" in said
    summary = pd.read_csv("out/summary.csv").set_index("model")
    assert summary["status"].to_dict() == {"tree": "failed", "knn": "ok", "mlp": "failed"}
    assert len(stored()) == 5


@pytest.mark.parametrize("path", ["tables", "tables/*.csv"])
def test_a_folder_or_a_pattern_is_a_data_set_for_each_file_and_a_bad_one_fails_alone(skewlab, path):
    Path("tables").mkdir()
    for seed in range(2):
        customers(200, seed).to_csv(f"tables/month {seed}.csv", index=False)
    Path("tables/empty.csv").touch()
    said = skewlab(f"run dataset.path={path} dataset.target=Churn model=tree page=false out=out", status=1)
    statuses = pd.read_csv("out/results.csv").groupby("dataset")["status"].agg(list).to_dict()
    assert statuses == {"empty": ["failed"], "month 0": ["ok"] * 5, "month 1": ["ok"] * 5}
    assert "empty.csv" in said


def test_files_cut_from_one_table_are_one_family(skewlab):
    Path("tables").mkdir()
    table = customers(300, seed=0)
    for name, rows in {"a": table, "b": table[100:], "c": customers(300, seed=1)}.items():
        rows.to_csv(f"tables/{name}.csv", index=False)
    skewlab("run dataset.path=tables dataset.target=Churn model=tree split=holdout page=false out=out")
    described = json.loads(Path("out/run.json").read_text())["datasets"]
    assert {name: facts["family"] for name, facts in described.items()} == {"a": "a", "b": "a", "c": "c"}


def test_threads_do_not_change_which_of_equally_near_rows_count(skewlab):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.choice(list("abcd"), (1500, 6))).add_prefix("x")
    rows.assign(y=(rows["x0"] == "a") & (rng.random(1500) < 0.5)).to_csv("words.csv", index=False)
    for threads in (1, 2):
        words = f"model=knn,tree resampler=adasyn split=holdout fresh=true executor.threads={threads} out={threads}"
        skewlab(f"run -m dataset.path=words.csv dataset.target=y page=false {words}")
    threadpool_limits(1)
    pd.testing.assert_frame_equal(table("1"), table("2"))


def test_a_setting_that_no_config_holds_is_in_the_key(skewlab, churn, monkeypatch):
    skewlab(f"{CHURN} model=logistic out=derived")
    build = methods.build_pipeline
    for module in (plan, tasks):
        monkeypatch.setattr(
            module, "build_pipeline", lambda *given, **keys: build(*given, **keys).set_params(derive_features=False)
        )
    skewlab(f"{CHURN} model=logistic out=plain")
    assert counts("plain") == (5, 0)
    assert not table("plain")["auc"].equals(table("derived")["auc"])


def test_a_keel_file_scores_as_its_entry_in_the_catalogue(skewlab, public_data):
    (path,) = public_data.glob("keel/**/page-blocks0.dat")
    for out, data in {"file": f"dataset.path={path}", "catalogue": "dataset=page_blocks0"}.items():
        skewlab(f"run {data} model=logistic page=false thresholds=false fresh=true out={out}")
    assert table("file")["auc"].tolist() == table("catalogue")["auc"].tolist()

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from tables import read_text

from skewlab.runs.paths import config_folder
from skewlab.runs.sources import source_digest

CHURN = "run -m dataset.path=churn.csv dataset.target=Churn page=false"
MANUAL = (config_folder().parent / "docs/new-methods.md").read_text(encoding="utf-8")
MODELS = """
import os
import numpy as np
from shared_code import NOISE

class Guess:
    def fit(self, X, y):
        assert X.dtype == float and np.isfinite(X).all() and set(y) == {0, 1}
        self.weights = X[y == 1].mean(0) + NOISE * np.random.normal(size=X.shape[1])

    def decision_function(self, X):
        return X @ self.weights

class Crash:
    def fit(self, X, y):
        os._exit(3)
"""


def write(folder, files):
    Path(folder).mkdir(exist_ok=True)
    for name, text in files.items():
        Path(folder, name).write_text(text)


def fitted(out):
    return json.loads(Path(out, "run.json").read_text())["fitted"]


def test_the_manuals_resampler_joins_a_sweep(skewlab, churn):
    write(".", dict(re.findall(r"`(jitter\.\w+)`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL)))
    skewlab(f"{CHURN} resampler=smote,jitter model=knn resampler.noise=0.2 reference=jitter out=out")
    summary = pd.read_csv("out/summary.csv").set_index("resampler")
    assert summary.loc["jitter", "variant"] == "dataset.target=Churn resampler.noise=0.2"
    assert summary.loc["jitter", "auc_mean"] == pytest.approx(summary.loc["smote", "auc_mean"], abs=0.05)
    assert pd.read_csv("out/significance.csv")["a"].str.contains("jitter").all()


def test_a_users_model_is_seeded_and_its_source_is_part_of_the_key(skewlab, churn):
    write("mine", {"my_models.py": MODELS, "shared_code.py": "NOISE = 1", "guess.yaml": "_target_: my_models.Guess"})
    skewlab(f"{CHURN} model=mine/guess.yaml out=first")
    skewlab(f"{CHURN} --config-dir mine model=tree,guess fresh=true out=second")
    second = next(Path("second/runs").glob("*guess*/predictions.csv"))
    pd.testing.assert_frame_equal(read_text("first/predictions.csv"), read_text(second))
    skewlab(f"{CHURN} model=mine/guess.yaml out=again")
    write("mine", {"shared_code.py": "NOISE = 0.0"})
    skewlab(f"{CHURN} model=mine/guess.yaml out=edited")
    assert (fitted("again"), fitted("edited")) == (0, 5)
    assert pd.read_csv("edited/results.csv")["auc"].mean() > pd.read_csv("first/results.csv")["auc"].mean()
    assert "holds no code" in skewlab(f"{CHURN} model=mine/guess.yaml save=true", status=2)


def test_a_crash_costs_only_its_own_run(skewlab, churn):
    write(".", {"my_models.py": MODELS, "shared_code.py": "NOISE = 1", "crash.yaml": "_target_: my_models.Crash"})
    assert "died" in skewlab(f"{CHURN} model=crash,tree split=holdout out=out", status=1)
    assert pd.read_csv("out/results.csv").set_index("model")["status"].to_dict() == {"crash": "failed", "tree": "ok"}


def test_a_yaml_file_may_name_a_librarys_class_or_build_on_an_option(skewlab, churn):
    files = {
        "near_miss.yaml": "_target_: imblearn.under_sampling.NearMiss\nversion: 2",
        "stump.yaml": "defaults:\n  - tree\n  - _self_\nmax_depth: 1",
    }
    write(".", files)
    skewlab(f"{CHURN} resampler=near_miss model=stump save=true out=out")
    assert pd.read_csv("out/predictions.csv").groupby("fold")["score"].nunique().tolist() == [2] * 5
    skewlab("predict out churn.csv -o scored.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("_target_: absent.Model", "cannot import absent.Model"),
        ("depth: 3", "names no class"),
        ("_target_: [", "not valid YAML"),
        ("_target_: sklearn.svm.SVC\ndepth: 3", "does not fit SVC"),
    ],
)
def test_a_wrong_yaml_file_is_refused(skewlab, text, message):
    write(".", {"wrong.yaml": text})
    assert message in skewlab("run model=wrong", status=2)


@pytest.mark.cluster
def test_a_sweep_on_slurm_gives_the_table_of_a_local_one(skewlab, churn):
    failing = "class Fails:\n    def fit(self, X, y):\n        raise ValueError('as planned')\n"
    write(".", {"fails.py": failing, "fails.yaml": "_target_: fails.Fails"})
    command = f"{CHURN} model=knn,mlp,fails resampler=smote executor.threads=1 fresh=true"
    assert "as planned" in skewlab(f"{command} executor=slurm executor.jobs=3 out=slurm", status=1)
    skewlab(f"{command} out=local", status=1)
    slurm, local = (read_text(f"{out}/results.csv").drop(columns="seconds") for out in ("slurm", "local"))
    assert slurm["status"].value_counts().to_dict() == {"ok": 10, "failed": 5}
    pd.testing.assert_frame_equal(slurm, local)


@pytest.mark.cluster
def test_a_slurm_job_that_dies_is_a_failed_fold(skewlab, churn):
    killing = (
        "import os\nclass Kill:\n    def fit(self, X, y):\n        os.kill(os.getppid(), 9)\n        os._exit(1)\n"
    )
    write(".", {"killing.py": killing, "kill.yaml": "_target_: killing.Kill"})
    assert "ended without a result" in skewlab(f"{CHURN} model=kill split=holdout executor=slurm out=out", status=1)


def test_settings_reach_a_constructor_that_takes_kwargs_and_nested_targets_are_built(skewlab, churn):
    code = (
        "from sklearn.tree import DecisionTreeClassifier as Base\n"
        "class Mine(Base):\n    def __init__(self, **settings):\n        super().__init__(**settings)\n"
    )
    nested = "_target_: sklearn.ensemble.AdaBoostClassifier\nn_estimators: 1\nestimator:\n  _target_: sklearn.tree."
    files = {"mine.py": code, "mine.yaml": "_target_: mine.Mine\nmax_depth: 1"}
    write(".", files | {"nested.yaml": f"{nested}DecisionTreeClassifier\n  max_depth: 1"})
    skewlab(f"{CHURN} model=mine,nested split=holdout thresholds=false out=out")
    assert [read_text(path)["score"].nunique() for path in Path("out/runs").glob("*/predictions.csv")] == [2, 2]
    assert pd.read_csv("out/results.csv")["f1"].nunique() == 1


def test_names_that_would_be_mixed_up_are_refused(skewlab, churn):
    for name in ("one", "two"):
        files = {f"{name}.py": MODELS, "shared_code.py": "NOISE = 1", f"{name}.yaml": f"_target_: {name}.Guess"}
        write(name, files | {"tree.yaml": "_target_: sklearn.svm.SVC"})
    assert 'Two modules are called "shared_code"' in skewlab(f"{CHURN} model=one/one.yaml,two/two.yaml", status=2)
    assert "name of skewlab's own model=tree" in skewlab(f"{CHURN} --config-dir one model=tree", status=2)


def test_a_module_that_is_imported_by_name_is_part_of_the_key(tmp_path):
    write(tmp_path, {"by_name.py": "import importlib\nimportlib.import_module('hidden')", "hidden.py": "N = 1"})
    part = {"_target_": "by_name.Model", "file": str(tmp_path / "model.yaml")}
    before = source_digest(part)
    write(tmp_path, {"hidden.py": "N = 2"})
    assert source_digest(part) != before

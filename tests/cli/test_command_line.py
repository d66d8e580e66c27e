"""The command line: a quick start, any locale, and the classes of other libraries."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

RUN = "run dataset.path=churn.csv dataset.target=Churn split=holdout page=false thresholds=false out=out"
MAIN = "from skewlab.cli.main import main; main()"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("list", "Gradient-boosted trees"),
        ("--help", "commands"),
        ("run model=knn,xgbost", 'Did you mean "xgboost"'),
        ("run modle.max_depth=3", 'Did you mean "model.max_depth"'),
        ("fit churn.csv resampler=smot", 'Did you mean "smote"'),
    ],
)
def test_lists_help_and_typing_errors_load_no_large_library(words, said):
    command = [sys.executable, "-X", "importtime", "-c", MAIN, *words.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert said in done.stdout + done.stderr
    assert "argparse" in imported
    assert not imported & {"numpy", "hydra", "omegaconf", "rich", "joblib"}


def test_an_ascii_locale_and_escape_sequences_reach_no_terminal(churn, tmp_path):
    churn.rename(columns={churn.columns[1]: "Größe\x1b]0;title\x07\x9b2J"}).to_csv(tmp_path / "churn.csv", index=False)
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "LOKY_MAX_CPU_COUNT": "1"}
    command = [sys.executable, "-c", MAIN, *RUN.split(), "model=tree", "split=cv", "split.folds=2", "save=true"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=os.environ | ascii_only)
    printed = (done.stdout + done.stderr).decode("ascii")
    assert done.returncode == 0, printed
    assert "+/-" in printed
    assert r"Gr\xf6\xdfe\x1b]0;title\x07\x9b2J" in printed
    assert "\x1b" not in printed


def test_a_librarys_class_takes_its_keywords_from_the_command_line(skewlab, churn):
    Path("gbm.yaml").write_text("_target_: lightgbm.LGBMClassifier\nverbose: -1\nn_estimators: 5\n")
    Path("in_yaml.yaml").write_text(Path("gbm.yaml").read_text() + "is_unbalance: true\n")
    scores = {}
    for name, words in {"typed": "gbm model.is_unbalance=true", "yaml": "in_yaml", "plain": "gbm"}.items():
        skewlab(f"{RUN} model={words} out={name}")
        scores[name] = pd.read_csv(f"{name}/predictions.csv")["score"].tolist()
    assert scores["typed"] == scores["yaml"] != scores["plain"]
    skewlab("run --config typed/config.yaml out=again")
    assert pd.read_csv("again/results.csv")["variant"].str.contains("model.is_unbalance=true").all()


def test_in_a_sweep_another_methods_key_does_not_go_to_kwargs(skewlab):
    Path("xgb.yaml").write_text("_target_: xgboost.XGBClassifier\n")
    printed = skewlab("run -m model=xgb,xgboost model.max_depth=2 model.patience=7 model.max_delta_step=1 --cfg")
    theirs, ours = (config["model"] for config in yaml.safe_load_all(printed))
    assert (theirs["max_depth"], theirs["max_delta_step"], "patience" in theirs) == (2, 1, False)
    assert (ours["max_depth"], ours["patience"], "max_delta_step" in ours) == (2, 7, False)


def test_xgboosts_own_classifier_runs_and_is_saved(skewlab, churn):
    Path("xgb.yaml").write_text("_target_: xgboost.XGBClassifier\nn_estimators: 5\n")
    skewlab(f"{RUN} model=xgb save=true")
    assert "Scored 400 rows" in skewlab("predict out churn.csv -o scored.csv")

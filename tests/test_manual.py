"""The manual's commands and examples run as written."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from tables import customers

from skewlab.runs.paths import config_folder

ROOT = config_folder().parent


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_walk_through_and_the_readmes_example(skewlab):
    customers(150, seed=0).to_csv("churn.csv", index=False)
    customers(40, seed=1).drop(columns="Churn").to_csv("new.csv", index=False)
    customers(100, seed=2).to_csv("march.csv", index=False)
    commands, in_readme = (
        re.findall(r"^    skewlab ([^#\n]*[^#\s])", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
        for page in ("docs/own-data.md", "README.md")
    )
    said = "".join(skewlab(command) for command in commands)
    assert {command.split()[0] for command in in_readme if command in commands} >= {"fit", "predict", "evaluate"}
    assert "for flagging nobody" in said
    assert "save=true" in said
    assert list(pd.read_csv("scored.csv"))[-5:] == ["predicted", "probability", "reason_1", "reason_2", "reason_3"]
    assert pd.read_csv("calls.csv").query("predicted == 'Yes'")["rank"].sum() == 1 + 2
    assert pd.read_csv("outputs/march/results.csv")["auc"].item() > 0.6
    assert pd.read_csv("balanced.csv")["Churn"].value_counts().nunique() == 1


def test_the_python_examples():
    blocks = blocks_of("docs/python.md", "python")
    exec("\n".join(blocks), names := {})
    assert {"check", "search", "images", "classifier"} <= names.keys()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", Path(target).read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_example_that_reads_results(skewlab, capfd):
    skewlab("run model=logistic page=false out=outputs/churn")
    (block,) = blocks_of("docs/statistics.md", "python")
    exec(block, {})
    assert "logistic+none has a mean PR-AUC of 0.99" in capfd.readouterr().out


def test_the_example_experiment(skewlab):
    Path("mine.yaml").write_text(*blocks_of("docs/sweeps.md", "yaml"))
    skewlab("run experiment=mine.yaml out=out page=false")
    table = pd.read_csv("out/tables/f1.csv")
    assert "tree+smote (shallow)" in table
    assert list(table.iloc[:2, 0]) == ["wdbc (cv)", "wdbc (holdout)"]


def test_a_module_and_a_yaml_file_add_a_method_to_skewlab_itself(tmp_path, churn):
    for folder in ("src", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    page = (ROOT / "docs/new-methods.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(\w+/[\w/]+\.\w+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    words = "dataset.path=churn.csv dataset.target=Churn resampler=midpoint resampler.parents=3 model=logistic"
    run = partial(subprocess.run, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "src")}, check=True)
    run([sys.executable, "-c", "import doctest, skewlab.resamplers.midpoint as m; assert doctest.testmod(m) == (0, 1)"])
    run([sys.executable, ROOT / "run.py", *words.split(), "page=false", "out=out", "executor.workers=1"])
    assert pd.read_csv(tmp_path / "out/results.csv")["auc"].mean() > 0.75


def test_the_audit_example(skewlab, churn):
    (command,), (block,) = blocks_of("docs/audit.md", "bash"), blocks_of("docs/audit.md", "python")
    assert "Split: cv" in skewlab(command.removeprefix("skewlab "))
    exec(block, names := {})
    assert names["audit"].left_out == {"Customer": "identifier"}

"""The manual's commands and examples run as written."""

import re
from pathlib import Path

import pandas as pd
from tables import customers

from skewlab.data.places import config_folder

ROOT = config_folder().parent


def test_the_walk_through(skewlab):
    customers(150, seed=0).to_csv("churn.csv", index=False)
    customers(40, seed=1).drop(columns="Churn").to_csv("new.csv", index=False)
    commands = re.findall(r"^    skewlab (.*)", (ROOT / "docs/own-data.md").read_text(encoding="utf-8"), re.MULTILINE)
    said = [skewlab(command) for command in commands]
    assert "save=true" in said[0]
    assert list(pd.read_csv("scored.csv"))[-2:] == ["predicted", "probability"]
    assert (pd.read_csv("calls.csv")["predicted"] == "Yes").sum() == 2
    assert pd.read_csv("balanced.csv")["Churn"].value_counts().nunique() == 1


def test_the_python_examples():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(blocks), names := {})
    assert {"search", "images", "classifier"} <= names.keys()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", Path(target).read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_example_that_reads_results(skewlab, capsys):
    skewlab("run model=logistic page=false out=outputs/churn")
    (block,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/statistics.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(block, {})
    assert "logistic+none has a mean PR-AUC of 0.99" in capsys.readouterr().out

"""The papers' experiments are the papers' studies, and their claims are worked out rightly."""

import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

from skewlab.composing.configs import compose_runs
from skewlab.composing.experiments import read_grids
from skewlab.runs.paths import config_folder


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(config_folder().parent / "scripts")


def runs_of(experiment):
    runs = compose_runs(read_grids({"experiment": [experiment]}))
    return pd.json_normalize([vars(run.config) for run in runs])


def test_uwscnn_holds_the_network_fixed_under_seven_samplers_on_three_seeds():
    runs = runs_of("uwscnn")
    paper = runs[runs["label"] == "paper"]
    assert len(paper) == 4 * 8 * 3
    assert set(paper["representation.cells"]) == {"zscore"}
    assert set(runs["split.test_size"]) == {0.1}
    assert set(runs["model.name"]) == {"struct_class_net", "logistic", "random_forest", "svm", "xgboost", "adaboost"}
    assert set(runs[runs["dataset.name"] == "diabetes"]["split.duplicates"]) == {"auto", "ignore"}


def test_ogpg_has_eight_small_sets_and_six_larger_each_of_its_own_family():
    groups = runs_of("ogpg").groupby(["split.repeats", "split.test_size"])
    assert groups["dataset.family"].nunique().to_dict() == {(5, 0.3): 8, (10, 0.2): 6}
    small, larger = (set(group["resampler.name"]) - {"ogpg", "none"} for _, group in groups)
    assert (small, larger) == ({"smote", "adasyn", "borderline_smote", "cbso"}, {"lgos"})


@pytest.mark.parametrize(
    ("experiment", "key", "value", "sets"),
    [("spectral_ae", "resampler.keep", "nearest", 10), ("cnpm", "representation.size", 120, 6)],
)
def test_the_papers_own_form_runs_on_all_its_sets_and_three_seeds(experiment, key, value, sets):
    paper = (runs := runs_of(experiment))[runs[key] == value]
    assert paper.groupby("dataset.name")["seed"].nunique().tolist() == [3] * sets


def test_a_moved_threshold_is_scored_by_the_decisions_made_for_that_score(skewlab, churn):
    from papers.study import Row, Study

    skewlab("run -m dataset.path=churn.csv dataset.target=Churn model=logistic,tree page=false out=out")
    (folder,) = Path("out/runs").glob("*logistic*")
    folds = [fold for _, fold in pd.read_csv(folder / "predictions.csv").groupby("fold")]
    assert json.loads(Path("out/run.json").read_text())["datasets"]["churn"]["positive"] == "Yes"
    study, plain, moved = Study(Path("out")), Row("plain", "logistic"), Row("moved", "logistic", moved=True)
    for row, column in [(plain, "predicted"), (moved, "predicted_f1")]:
        expected = [f1_score(fold["label"], fold[column], pos_label="Yes") for fold in folds]
        assert study.splits(row, "churn", "f1") == pytest.approx(expected)
    expected = [balanced_accuracy_score(fold["label"], fold["predicted_gmean"]) for fold in folds]
    assert study.splits(moved, "churn", "balanced_accuracy") == pytest.approx(expected)
    tree = Row("tree", "tree")
    assert (study.wins(plain, [tree], ["churn"], "auc"), study.wins(tree, [plain], ["churn"], "auc")) == (1, 0)


def test_only_the_marked_places_of_the_manual_are_filled():
    from reproduce import filled

    page = "a\n<!-- one -->\nold\n<!-- end -->\nb\n<!-- two -->\nkept\n<!-- end -->"
    assert filled(page, {"one": "new"}) == page.replace("\nold\n", "\n\nnew\n\n")
    with pytest.raises(SystemExit, match="three"):
        filled(page, {"three": ""})

"""What a paper needs, through the command line."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import fbeta_score, log_loss
from sklearn.neighbors import NearestNeighbors

from skewlab.evaluation.record import read_record
from skewlab.report.analysis import Analysis
from skewlab.report.answer import answer
from skewlab.resamplers import SMOTE
from skewlab.runs.paths import config_folder

RUN = "run -m dataset.path=t.csv dataset.target=y split=cv split.folds=3 page=false out=o"


def table(counts=(90, 30), seed=0):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(counts)), counts)
    values = rng.normal(size=(len(y), 2)) + y[:, None]
    return pd.DataFrame({"a": 1000 + 50 * values[:, 0], "b": values[:, 1], "y": y}).sample(frac=1, random_state=0)


@pytest.fixture(autouse=True)
def t_csv(tmp_path):
    table().to_csv(tmp_path / "t.csv", index=False)


def test_the_manuals_page_from_a_sampler_to_latex(skewlab):
    page = (config_folder().parent / "docs/paper.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    Path("keel").mkdir()
    for seed in range(6):
        head = (
            "@relation r\n@attribute a real\n@attribute b real\n@attribute y {0, 1}\n@inputs a, b\n@outputs y\n@data\n"
        )
        Path(f"keel/set{seed}.dat").write_text(head + table((45, 15), seed).to_csv(index=False, header=False))
    for command in re.findall(r"^    skewlab (.*)", page, re.MULTILINE):
        skewlab(command + " split.folds=2" if command.startswith("run") else command)
    assert list(pd.read_csv("paper/tables/friedman.csv").query("Score == 'f2'")["Within"]) == ["5-NN", "CART"]
    assert "5-NN+Jitter (ours)" in pd.read_csv("paper/tables/f2.csv")
    kept = [name for name in pd.read_csv("short/tables/f2.csv") if not name.endswith((" std", " mark"))]
    assert kept == ["Data set", "5-NN+SMOTE", "5-NN+Ours", "CART+SMOTE", "CART+Ours"]
    assert list(pd.read_csv("noise/tables/sensitivity.csv").query("Default == 'yes'")["Value"]) == [0.1] * 6
    drawn = next(run for run in read_record(Path("paper")).runs if run.identity.resampler == "jitter")
    projection = drawn.details["folds"][0]["projection"]
    real = np.array(projection["x"])[~np.array(projection["synthetic"])]
    assert projection["features"] == ["a", "b"]
    assert np.isin(real.round(6), table((45, 15))["a"].round(6)).all()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Float too large" not in done.stdout


def test_own_scores_during_a_run_and_afterwards(skewlab):
    Path("mine.py").write_text(
        "from sklearn import metrics\n"
        "def f2(y_true, y_pred): return metrics.fbeta_score(y_true, y_pred, beta=2)\n"
        "def surprise(y_true, y_proba): return metrics.log_loss(y_true, y_proba)\n"
        "def broken(y_true, y_pred): return 1 / 0\n"
        "def auc(y_true, y_pred): return 1\n"
    )
    command = f"{RUN} model=logistic,tree"
    for name, message in [("broken", "ZeroDivisionError"), ("auc", "is taken"), ("absent", "cannot import")]:
        assert message in skewlab(f"{command} scores=mine.{name}", status=2)
    assert not Path("o").exists()
    skewlab(f"{command} scores=mine.f2")
    record = read_record(Path("o"))
    folds = [fold for run in record.runs for _, fold in run.predictions.groupby("fold")]
    expected = [fbeta_score(fold["label"], fold["predicted"], beta=2, pos_label="1") for fold in folds]
    assert list(record.results["f2"]) == pytest.approx(expected)
    interval = pd.read_csv("o/tables/intervals.csv").query("Score == 'f2'").iloc[0]
    assert interval["95% low"] < interval["Mean"] < interval["95% high"]
    skewlab("report o --metric mine.surprise -o again")
    again = read_record(Path("again"))
    losses = np.reshape([log_loss(fold["label"], fold["probability"]) for fold in folds], (2, 3)).mean(axis=1)
    assert f"{['logistic', 'tree'][losses.argmin()]}+none has the best surprise: {losses.min():.3f}" in answer(again)[0]
    assert {"f2", "surprise"} <= set(pd.read_csv("again/significance.csv")["metric"])


def test_every_model_is_charged_for_a_shared_resampling_also_from_the_cache(skewlab, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    resample = SMOTE.resample

    def slow(*arguments):
        clock[0] += 7
        return resample(*arguments)

    monkeypatch.setattr(SMOTE, "resample", slow)
    for models in ("knn,tree", "tree,knn,logistic"):
        skewlab(f"{RUN} resampler=smote model={models} thresholds=false executor.workers=1")
        times = pd.read_csv("o/tables/times.csv")[["Resampling", "Fitting", "Predicting", "Total"]]
        assert times.to_numpy().tolist() == [[7, 0, 0, 7]] * len(models.split(","))


def test_a_class_that_the_resampler_left_untouched_is_marked(skewlab):
    table((90, 45, 12)).to_csv("t.csv", index=False)
    Path("two.yaml").write_text("_target_: two.Two\n")
    Path("two.py").write_text(
        "import numpy as np\n"
        "class Two:\n"
        "    def fit_resample(self, X, y): return np.r_[X, X[y == 1] + 0.01], np.r_[y, y[y == 1]]\n"
    )
    skewlab(f"{RUN} resampler=smote,two model=tree thresholds=false executor.workers=1")
    assert list(pd.read_csv("o/summary.csv")["mark"].fillna("")) == ["", "‡"]
    assert 'untouched in some folds of tree+two (class "2")' in " ".join(answer(read_record(Path("o"))))


def test_settings_of_the_data_make_rows_and_curves_but_no_rivals(skewlab):
    skewlab(f"{RUN} model=tree model.min_samples_leaf=3,9 dataset.ratio=null,6,10 thresholds=false")
    analysis = Analysis(read_record(Path("o")))
    grid, curves = analysis.grid, analysis.sensitivities
    assert (len(grid.tasks), len(grid.methods), len(set(grid.families.values()))) == (3, 2, 1)
    assert [list(line) for line in curves["dataset.ratio"].curves.values()] == [[None, 6, 10]] * 2
    assert curves["model.min_samples_leaf"].defaults == {"tree+none": 1}
    results = pd.read_csv("o/results.csv")
    chosen = results[results["variant"].str.contains("ratio=6 .*leaf=9")]
    point = pd.read_csv("o/tables/sensitivity.csv").query("Value == 6").iloc[-1]
    assert point["PR-AUC"] == pytest.approx(chosen["pr_auc"].mean())

    (facts,) = pd.read_csv("o/tables/datasets.csv").to_dict("records")
    rows = table()
    points, rare = ((rows - rows.mean()) / rows.std())[["a", "b"]].to_numpy(), rows["y"].to_numpy() == 1
    alike = rare[NearestNeighbors(n_neighbors=5).fit(points).kneighbors()[1]][rare].sum(axis=1)
    assert [facts[name] for name in ("Rows", "Features", "Class counts", "IR")] == [120, 2, "90 / 30", 3]
    assert (facts["Safe %"], facts["Outlier %"]) == pytest.approx((100 * (alike > 3).mean(), 100 * (alike == 0).mean()))


def test_a_report_of_some_methods_leaves_the_results_whole(skewlab, monkeypatch):
    monkeypatch.setattr("skewlab.report.page.page_files", lambda analysis: {})
    skewlab(f"{RUN} model=tree,knn resampler=none,smote thresholds=false reference=smote")
    before = Path("o/results.csv").read_bytes()
    for words, kept in [("knn", ["knn+none", "knn+smote"]), ("none,knn+smote", ["tree+none", "knn+none", "knn+smote"])]:
        skewlab(f"report o --methods {words} --datasets t")
        assert sorted(pd.read_csv("o/tables/times.csv")["Method"]) == sorted(kept)
    assert Path("o/results.csv").read_bytes() == before
    assert len(json.loads(Path("o/run.json").read_bytes())["runs"]) == 4
    assert 'Did you mean "smote"' in skewlab("report o --methods smot", status=2)
    assert "both be shown" in skewlab("report o --name smote=none", status=2)
    assert "no run has it" in skewlab(f"{RUN} model=tree names.tre=CART", status=2)


def test_one_sweep_gives_the_curves_and_without_them_the_main_tables(skewlab, monkeypatch):
    monkeypatch.setattr("skewlab.report.page.page_files", lambda analysis: {})
    skewlab(
        f"{RUN} model=tree resampler=none,smote resampler.k_neighbors=2,5 dataset.label_noise=0,0.2 thresholds=false"
    )
    defaults = pd.read_csv("o/tables/sensitivity.csv").query("Default == 'yes'")
    assert set(zip(defaults["Key"], defaults["Value"], strict=True)) == {
        ("dataset.label_noise", 0),
        ("resampler.k_neighbors", 5),
    }
    assert "Protocol: stratified 3-fold cross-validation, seed 0, dataset.target=y. " in Path(
        "o/tables/f1.md"
    ).read_text("utf-8")
    skewlab("report o --where resampler.k_neighbors=5 --where dataset.label_noise=0 --name smote=λ-SMOTE -o main")
    results = pd.read_csv("main/results.csv")
    assert list(results["resampler"]) == ["none"] * 3 + ["smote"] * 3
    assert set(results["variant"]) == {"dataset.target=y split.folds=3 thresholds=false"}
    latex = Path("main/tables/f1.tex").read_text("utf-8")
    assert r"tree+$\lambda$-SMOTE" in latex
    assert latex.count(r"\label{tab:f1}") == 1
    assert "The runs have 2, 5." in skewlab("report o --where resampler.k_neighbors=3", status=2)


def test_a_score_that_fails_on_one_data_set_of_many_is_refused_before_training(skewlab):
    table((60, 30, 30)).to_csv("three.csv", index=False)
    said = skewlab(f"{RUN} dataset.path=t.csv,three.csv model=tree scores=sklearn.metrics.jaccard_score", status=2)
    assert "failed on 3 classes" in said
    assert not Path("o").exists()

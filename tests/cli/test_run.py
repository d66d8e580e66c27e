import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from tables import blobs, customers, read_text

from skewlab.evaluation.record import read_record

CHURN = "run dataset=file dataset.path=churn.csv dataset.target=Churn"
RESULTS = (
    "dataset representation resampler model split variant seed repeat fold status note f1 gmean auc pr_auc precision "
    "recall specificity balanced_accuracy accuracy mcc brier f1_tuned gmean_tuned seconds kappa iba"
)


def save_blobs(name, X, y, labels="abc"):
    pd.DataFrame(X).add_prefix("x").assign(y=np.array(list(labels))[y]).to_csv(name, index=False)


def test_a_run_writes_its_files_and_its_scores_follow_from_its_predictions(skewlab, churn):
    churn.loc[3, "Churn"] = ""
    churn.to_csv("churn.csv", index=False)
    said = skewlab(f"{CHURN} model=logistic resampler=smote out=out")
    for name in ["summary.csv", "summary.md", "summary.tex", "report.html", "config.yaml"]:
        assert Path("out", name).stat().st_size
    assert Path("out/results.csv").read_text().splitlines()[0].split(",") == RESULTS.split()
    predictions, results = pd.read_csv("out/predictions.csv"), pd.read_csv("out/results.csv")
    assert " ".join(predictions) == "row repeat fold label predicted score probability predicted_f1 predicted_gmean"
    assert sorted(predictions["row"]) == [row for row in range(400) if row != 3]
    assert predictions["label"].tolist() == churn["Churn"][predictions["row"]].tolist()
    for fold, rows in predictions.groupby("fold"):
        truth = rows["label"] == "Yes"
        expected = {
            "f1": metrics.f1_score(truth, rows["predicted"] == "Yes"),
            "auc": metrics.roc_auc_score(truth, rows["score"]),
            "brier": metrics.brier_score_loss(truth, rows["probability"]),
            "f1_tuned": metrics.f1_score(truth, rows["predicted_f1"] == "Yes"),
            "gmean_tuned": geometric_mean_score(truth, rows["predicted_gmean"] == "Yes"),
        }
        assert results.loc[fold, list(expected)].to_dict() == pytest.approx(expected)
    about = json.loads(Path("out/run.json").read_text())
    assert (about["format_version"], about["device"], len(about["datasets"]["churn"]["checksum"])) == (1, "cpu", 64)
    assert "reaches each test fold's own threshold" in said
    assert f"That flags {(predictions['predicted_f1'] == 'Yes').sum()} of 399 rows" in said
    assert 'when each is shuffled: "Calls"' in said


def test_smote_with_knn_equals_a_plain_pipeline_on_the_same_folds(skewlab):
    X, y = blobs((250, 50))
    save_blobs("plain.csv", X := X * [1, 5, 0.1, 30], y)
    skewlab("run dataset.path=plain.csv dataset.target=y resampler=smote model=knn seed=3 page=false out=out")
    plain = make_pipeline(StandardScaler(), SMOTE(random_state=3), KNeighborsClassifier())
    expected = cross_val_predict(
        plain, X, y, cv=StratifiedKFold(5, shuffle=True, random_state=3), method="predict_proba"
    )
    np.testing.assert_array_equal(pd.read_csv("out/predictions.csv").sort_values("row")["score"], expected[:, 1])


@pytest.mark.parametrize(
    "method",
    [
        "model=knn resampler=smote tune.trials=3",
        "model=xgboost resampler=uws",
        "model=struct_class_net model.epochs=2 model.widths=[8,8]",
        "model=cnn2d model.epochs=2 resampler=ogpg resampler.iterations=20",
        "model=autoencoder model.epochs=2",
    ],
)
def test_changing_a_folds_test_rows_changes_nothing_that_was_fitted(skewlab, churn, method):
    """The one test row that is left as it was must get the very same answers."""
    command = f"{CHURN} {method} split=holdout page=false"
    skewlab(f"{command} out=before")
    before = read_text("before/predictions.csv")
    changed = before["row"].astype(int)[1:]
    churn.loc[changed] = customers(400, seed=1).assign(Plan="new", Calls="40", Churn=churn["Churn"]).loc[changed]
    churn.to_csv("churn.csv", index=False)
    skewlab(f"{command} out=after")
    after = read_text("after/predictions.csv")
    assert after.iloc[0].to_dict() == before.iloc[0].to_dict()
    assert after["score"].tolist() != before["score"].tolist()
    (first,), (second,) = (read_record(Path(out)).runs[0].details["folds"] for out in ("before", "after"))
    assert first | {"seconds": None} == second | {"seconds": None}


def test_several_classes_run_as_they_are_or_as_one_against_the_rest(skewlab):
    save_blobs("three.csv", *blobs((100, 40, 20), gap=3))
    skewlab("run dataset.path=three.csv dataset.target=y model=logistic resampler=smote out=all")
    predictions = pd.read_csv("all/predictions.csv").query("fold == 0")
    auc = metrics.roc_auc_score(predictions["label"], predictions[["score_a", "score_b", "score_c"]], multi_class="ovr")
    assert pd.read_csv("all/results.csv")["auc"][0] == pytest.approx(auc)
    skewlab("run -m dataset.path=three.csv dataset.target=y model=logistic dataset.positive=a,c page=false out=one")
    labels = [set(run.predictions["label"]) for run in read_record(Path("one")).runs]
    assert labels == [{"a", "rest"}, {"c", "rest"}]


def test_group_time_and_given_splits(skewlab, churn):
    churn.assign(Shop=np.arange(400) // 20).to_csv("churn.csv", index=False)
    customers(50, seed=1).assign(Shop=0).to_csv("later.csv", index=False)
    for split in ["group split.column=Shop", "time split.column=Joined", "given split.path=later.csv"]:
        skewlab(f"{CHURN} model=logistic page=false split={split} out={split.split()[0]}")
    by_group, by_time, given = (pd.read_csv(f"{out}/predictions.csv") for out in ("group", "time", "given"))
    assert by_group.groupby(by_group["row"] // 20)["fold"].nunique().max() == 1
    days = churn["Joined"][by_time["row"]].groupby(by_time["fold"].to_numpy())
    assert (days.max().to_numpy()[:-1] < days.min().to_numpy()[1:]).all()
    assert given["row"].tolist() == list(range(50))


def test_a_sweep_gives_one_table_and_lists_what_it_skips(skewlab, churn):
    said = skewlab(f"{CHURN} -m model=knn,tree resampler=none,smote representation=raw,tsne_image page=false out=out")
    results = pd.read_csv("out/results.csv")
    assert results.groupby(["representation", "status"]).size().to_dict() == {
        ("raw", "ok"): 20,
        ("tsne_image", "skipped"): 4,
    }
    assert "Skipped" in said
    assert " ".join(pd.read_csv("out/significance.csv")) == "metric within a b test r_plus r_minus p p_holm"
    folds = [pd.read_csv(path)[["row", "fold"]] for path in Path("out/runs").glob("*/predictions.csv")]
    assert [len(table) for table in folds].count(400) == 4
    assert all(table.equals(max(folds, key=len)) for table in folds if len(table))


@pytest.mark.parametrize(
    "words",
    [
        "model=tree model.max_depth=2 seed=4",
        "-m model=knn,tree model.max_depth=2,3",
        "model=knn tune.trials=2 metric=auc model.weights=uniform",
    ],
)
def test_a_stored_config_runs_again(skewlab, churn, words):
    skewlab(f"{CHURN} dataset.drop=Age,Bill {words} page=false out=first")
    skewlab("run --config first/config.yaml fresh=true out=second")
    pd.testing.assert_frame_equal(
        *(read_text(f"{out}/results.csv").drop(columns="seconds") for out in ("first", "second"))
    )


def test_a_rule_of_the_users_is_the_one_that_is_reported(skewlab, churn):
    said = skewlab(f"{CHURN} model=logistic decision.rule=recall decision.at_least=0.9 page=false out=out")
    predictions = pd.read_csv("out/predictions.csv")
    recall = metrics.recall_score(predictions["label"], predictions["predicted_rule"], pos_label="Yes")
    assert recall > 0.85
    assert "a recall of at least 90%" in said
    assert f"catches {recall:.0%}" in said


def test_compare_ends_with_a_command_that_saves_the_winner(skewlab, churn):
    quick = "model.epochs=2 model.members=1 model.n_estimators=10 split.folds=2 page=false"
    said = skewlab(f"{CHURN} experiment=compare {quick} out=out")
    summary = pd.read_csv("out/summary.csv")
    best = summary.loc[summary["pr_auc_mean"].idxmax()]
    command = shlex.split(next(line for line in said.splitlines() if line.startswith("  skewlab run")))
    assert {f"model={best['model']}", f"resampler={best['resampler']}", "save=true"} <= set(command)
    skewlab(shlex.join([*command[1:], "page=false", "out=kept"]))
    assert pd.read_csv("kept/results.csv")["pr_auc"].mean() == pytest.approx(best["pr_auc_mean"])
    assert Path("kept/model/model.json").exists()


def test_users_text_stays_text(skewlab):
    save_blobs("text.csv", *blobs((60, 30)), labels=["[bold]<script>", "=SUM(A1)"])
    said = skewlab("run dataset.path=text.csv dataset.target=y model=tree out=out")
    assert "[bold]<script>" in said
    assert "<script>" not in Path("out/report.html").read_text()
    assert set(read_text("out/predictions.csv")["label"]) == {"[bold]<script>", "'=SUM(A1)"}
    assert set(read_record(Path("out")).runs[0].predictions["label"]) == {"[bold]<script>", "=SUM(A1)"}


def test_report_rebuilds_without_the_cache_and_merges(skewlab, churn):
    skewlab(f"{CHURN} model=knn page=false out=a")
    skewlab(f"{CHURN} model=tree page=false out=b")
    summary = Path("a/summary.csv").read_bytes()
    assert "Removed 10 stored folds" in skewlab("clear-cache")
    Path("a/summary.csv").unlink()
    skewlab("report a")
    assert Path("a/summary.csv").read_bytes() == summary
    skewlab("report a b -o both")
    skewlab(f"{CHURN} -m model=knn,tree page=false out=sweep")
    pd.testing.assert_frame_equal(read_text("both/significance.csv"), read_text("sweep/significance.csv"))
    assert "not an empty folder" in skewlab("report a b -o sweep", status=2)
    about = json.loads(Path("a/run.json").read_text())
    Path("a/run.json").write_text(json.dumps(about | {"format_version": 99}))
    assert "Upgrade skewlab" in skewlab("report a", status=2)

"""`skewlab.fit`, `run` and `evaluate` give what the commands of those names write."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from tables import blobs, customers
from threadpoolctl import threadpool_info, threadpool_limits

import skewlab as library
from skewlab.data.errors import Refusal
from skewlab.pipeline import Decision

pytestmark = pytest.mark.usefixtures("skewlab")
QUICK = {"model": "logistic", "split": "cv", "page": False}
MARCH = customers(600, seed=1)


def test_fit_writes_nothing_and_gives_the_commands_tables_and_model(skewlab, churn):
    study = library.fit(churn, "Churn", by="Plan", **QUICK)
    assert [path.name for path in Path().iterdir()] == ["churn.csv"]
    said = skewlab("fit churn.csv --target Churn --by Plan model=logistic split=cv page=false fresh=true -o out")
    for name in ("results", "summary", "predictions"):
        written, given = pd.read_csv(f"out/{name}.csv"), getattr(study, name)
        assert list(given) == list(written)
        numbers = [column for column in written.select_dtypes("number") if column not in ("seconds", "note", "mark")]
        np.testing.assert_allclose(given[numbers].astype(float), written[numbers])
    np.testing.assert_array_equal(study.model.predict_proba(MARCH), library.load("out").predict_proba(MARCH))
    assert all(line.replace("the DataFrame", "churn") in said for line in study.answer.splitlines())
    assert [finding.kind for finding in study.findings if "Customer" in finding.text] == ["identifier"]


def test_a_written_study_is_a_run_folder_and_replaces_no_other(skewlab, churn):
    study = library.fit("churn.csv", "Churn", model="logistic", split__folds=2)
    assert study.write("out") == study.folder == Path("out")
    assert html.escape(Path("out/report.html").read_text(encoding="utf-8")) in study._repr_html_()
    skewlab("report out")
    assert library.load("out").promise_ == study.model.promise_
    with pytest.raises(Refusal, match="would be lost"):
        library.fit(churn[:300], "Churn", out="out", **QUICK)
    with pytest.raises(Refusal, match="would be lost"):
        library.fit(churn[:300], "Churn", **QUICK).write("out")


@pytest.mark.parametrize(("yes", "no"), [(1, 0), (True, False), ("1", "0"), (2.0, 10.0), ("Yes", "No")])
def test_labels_come_back_in_their_own_type(churn, yes, no):
    labels = churn["Churn"].map({"Yes": yes, "No": no}).infer_objects()
    study = library.fit(churn.drop(columns="Churn"), labels, out="out", **QUICK)
    for model in (study.model, library.load("out")):
        flagged = model.predict_proba(MARCH)[:, model.classes_.tolist().index(yes)] >= model.threshold_
        assert model.predict(MARCH).tolist() == np.array([no, yes], object)[flagged * 1].tolist()
        assert {type(label) for label in model.predict(MARCH).tolist()} == {type(yes)}
    assert study.predictions.sort_values("row")["label"].tolist() == labels.tolist()


def test_a_files_labels_are_typed_as_pandas_types_them_and_written_as_they_were(skewlab, churn):
    churn.assign(Churn=np.where(churn["Churn"] == "Yes", "TRUE", "FALSE")).to_csv("past.csv", index=False)
    skewlab("fit past.csv --target Churn model=logistic page=false -o out")
    skewlab("predict out churn.csv -o scored.csv")
    written = pd.read_csv("scored.csv", dtype=str)["predicted"]
    assert set(written) == {"TRUE", "FALSE"}
    assert library.load("out").predict(churn).tolist() == (written == "TRUE").tolist()


def test_classes_are_in_the_order_that_scikit_learn_expects(skewlab):
    X, codes = blobs((150, 80, 40), gap=2)
    y = np.array([2, 10, -1])[codes]
    study = library.fit(X, y, out="out", **QUICK)
    alone = library.SkewClassifier(model=library.models.Logistic(), random_state=0).fit(X, y)
    assert study.model.classes_.tolist() == [-1, 2, 10]
    np.testing.assert_allclose(study.model.predict_proba(X), alone.predict_proba(X))
    tested = study.predictions.query("fold == 0")
    auc = roc_auc_score(tested["label"], tested[["score_-1", "score_2", "score_10"]], multi_class="ovr")
    assert auc == pytest.approx(study.results["auc"][0]) and auc > 0.8
    as_text = library.fit(X, y.astype(str), **QUICK).predictions  # whose folds have their columns in another order
    assert as_text["score_10"].tolist() == pytest.approx(study.predictions["score_10"].tolist(), abs=1e-3)
    assert study.answer.splitlines()[-1] in skewlab("report out")


def test_one_class_against_the_rest_keeps_its_type(churn):
    grades = np.where(churn["Churn"] == "Yes", 3, churn.index % 2)
    study = library.fit(churn.assign(Churn=grades), "Churn", positive=3, **QUICK)
    assert set(study.model.predict(MARCH).tolist()) == {3, "rest"}
    assert library.evaluate(study.model, churn.assign(Churn=grades)).results["cases"].item() == (grades == 3).sum()


def test_another_rule_refits_no_fold_and_decides_as_a_fresh_run_does(churn):
    library.fit(churn, "Churn", **QUICK)
    rules = [{"rule": "cost", "miss_cost": 9, "false_alarm_cost": 1}, {"rule": "top", "share": 0.1}]
    for rule in [*rules, {"rule": "recall", "at_least": 0.9}, {"rule": "precision", "at_least": 0.5}]:
        study = library.fit(churn, "Churn", decision=rule, **QUICK)
        assert (study.record.about["reused"], study.record.about["fitted"]) == (5, 1)
        tested = study.predictions.query("fold == 0")
        past = churn.drop(tested["row"])
        X, y = library.read(churn, "Churn")
        fold = library.SkewClassifier(model=library.models.Logistic(), decision=Decision(**rule), random_state=0)
        fold.set_params(duplicates="ignore").fit(X.loc[past.index], y[past.index])
        assert tested["predicted_rule"].tolist() == fold.predict(X.loc[tested["row"]]).tolist()


def test_predictions_are_decided_by_any_cost_or_share(churn):
    made = library.fit(churn, "Churn", **QUICK).model.predictions(MARCH)
    probability = made.probabilities[:, 1]
    by_cost = made.decide(Decision(rule="cost", miss_cost=3, false_alarm_cost=1))
    assert by_cost.tolist() == (probability >= 0.25).tolist()
    assert set(np.flatnonzero(made.decide(Decision(rule="top", share=0.1)))) == set(np.argsort(-probability)[:60])
    with pytest.raises(Refusal, match="is chosen in training"):
        made.decide(Decision(rule="recall", at_least=0.9))
    with pytest.raises(Refusal, match='without the costs in "Bill"'):
        made.decide(Decision(rule="cost", miss_cost="Bill", false_alarm_cost=1))


def test_a_sweep_names_its_runs_and_gives_the_best_model(churn):
    words = "dataset.path=churn.csv", "dataset.target=Churn", "model=tree,logistic", "page=false"
    assert library.run(*words).model is None
    study = library.run(*words, save=True)
    by_fold = study.predictions.groupby(["model", "fold"], sort=False)
    aucs = [roc_auc_score(fold["label"] == "Yes", fold["score"]) for _, fold in by_fold]
    assert aucs == pytest.approx(study.results["auc"].tolist())
    assert type(study.model.model).__name__ == "Logistic"


def test_evaluate_takes_a_frame_as_the_command_takes_its_file(skewlab, churn):
    rule = Decision(rule="cost", miss_cost="Age", false_alarm_cost=9)
    past, march = (table.assign(Age=table.index % 50 + 20) for table in (churn, MARCH))
    study = library.fit(past, "Churn", decision=rule, drop="Age", out="out", **QUICK)
    march = march.assign(Churn=march["Churn"].mask(march.index < 20), Side=march.index % 2)
    march.to_csv("march.csv", index=False)
    skewlab("evaluate out march.csv --by Plan,Side -o march")
    check = library.evaluate(study.model, march.set_axis(march.index[::-1] + 7), by=["Plan", "Side"])
    for name in ("results", "summary", "predictions"):
        written = pd.read_csv(f"march/{name}.csv").select_dtypes("number")
        np.testing.assert_allclose(getattr(check, name)[list(written)].astype(float), written)
    assert check.verdict == pd.read_csv("march/results.csv")["verdict"].item()
    assert check.predictions["row"].tolist() == list(range(20, 600))


def test_the_callers_threads_are_left_as_they_were(churn):
    with threadpool_limits(2):
        before = threadpool_info()
        library.fit(churn, "Churn", **QUICK)
        assert threadpool_info() == before


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"modle": "knn"}, 'Did you mean "model"'),
        ({"model": LogisticRegression()}, "Give an estimator to SkewClassifier"),
        ({"dataset": "wdbc"}, "has files of its own"),
        ({"by": "Plna"}, 'Did you mean "Plan"'),
        ({"decision": {"rule": "top"}}, "Set decision.share"),
    ],
)
def test_a_wrong_keyword_is_refused(churn, keys, message):
    with pytest.raises(Refusal, match=message):
        library.fit(churn, "Churn", **QUICK | keys)


def test_labels_named_like_a_feature_replace_it_only_if_they_are_it(churn):
    tomorrow = churn["Churn"].shift(1, fill_value="No")
    assert "Churn" in library.fit(churn, tomorrow, **QUICK).model.coder_.names
    assert "Churn" not in library.fit(churn, churn["Churn"], **QUICK).model.coder_.names


def test_a_rule_that_is_set_after_the_fit_waits_for_the_next(churn):
    model = library.fit(churn, "Churn", **QUICK).model
    before, threshold = model.predict(MARCH), model.threshold_
    model.set_params(decision=Decision(rule="cost", miss_cost=99, false_alarm_cost=1))
    assert (model.predict(MARCH) == before).all() and model.threshold_ == threshold
    assert model.fit(churn.drop(columns="Churn"), churn["Churn"]).threshold_ == pytest.approx(0.01)

"""No fit of a run learns from its test rows, and no inner fold parts rows that belong together."""

import numpy as np
import pandas as pd
import pytest
from invariants.cases import cases, thresholds

from skewlab.columns.features import Features
from skewlab.data import partition
from skewlab.data.splits import Split
from skewlab.models.base import Model

RECALL = "decision.rule=recall", "decision.at_least=0.7"
TIED = ["group", "time", "auto", "copies"]


@cases("cv xgboost", "group blend", "time lightgbm", "auto logistic", "copies catboost")
def test_other_test_rows_and_later_rows_change_no_prediction_and_no_threshold(case, monkeypatch):
    """Stratified folds follow the labels, so the second run is given those of the first."""
    made, make = [], Split.make
    monkeypatch.setattr(Split, "make", lambda *given: made.append(make(*given)) or made[0])
    table = case.table()
    before = case.fit(table, *RECALL, save=False)
    fold = made[0].folds[0]
    changed, kept = table.index.difference(fold.train), fold.test[::2]
    other = case.table(draw=1).assign(Plan="new", Amount=lambda new: new["Amount"] + 50)
    columns = ["Amount", "Age", "Plan", "Shop", "Member", "Note"]
    table.loc[changed.difference(kept), columns] = other[columns]
    table.loc[changed, "Left"] = table["Left"].map({"yes": "no", "no": "yes"})
    after = case.fit(table, *RECALL, save=False, positive="yes")

    first, second = (study.predictions.set_index("row").loc[kept].drop(columns="label") for study in (before, after))
    assert not before.predictions["score"].equals(after.predictions["score"])
    pd.testing.assert_frame_equal(first, second, rtol=0, atol=1e-7)
    assert thresholds(before)[0] == thresholds(after)[0]


@cases("group blend", "time blend", "time xgboost", "auto lightgbm", "copies logistic", splits=TIED)
def test_encoders_bags_and_early_stopping_keep_groups_whole_and_time_in_order(case, monkeypatch):
    """The first column tells each row's group, original or rank in time to whoever watches the fits."""
    table = case.table()
    tie = table[{"time": "At", "copies": "Note"}.get(case.split, "Who")]
    table["Amount"] = table["Amount"] / 1000 + pd.factorize(tie, sort=True)[0]
    folds, stops, encode, train = [], [], Features.fit_transform, Model.train

    def watched_encode(rows, supervision, *others):
        folds.append(pd.Series(rows.values[:, 0] // 1).groupby(supervision.folds()))
        return encode(rows, supervision, *others)

    def watched_train(model, training):
        if training.valid_rows is not None:
            stops.append([rows.values[:, 0] // 1 for rows in (training.source, training.valid_rows)])
        return train(model, training)

    monkeypatch.setattr(Features, "fit_transform", watched_encode)
    monkeypatch.setattr(Model, "train", watched_train)
    monkeypatch.setattr(partition, "MIN_VALIDATION_ROWS", 2)
    study = case.fit(table, *([] if case.model in ("logistic", "blend") else ["model.n_estimators=null"]))
    if case.split == "auto" and case.seed and study.results["split"][0] == "cv":
        pytest.skip("on this seed the groups matter too little for the audit to follow them")

    assert len(folds) >= 3 and (stops or case.model == "logistic")
    for by_fold in folds:
        assert by_fold.ngroups > 1 and by_fold.nunique().sum() == by_fold.obj.nunique()
        if case.split == "time":
            spans = by_fold.agg(["min", "max"]).drop(index=-1, errors="ignore").sort_values("min")
            assert (np.diff(spans.to_numpy().ravel()) >= 0).all()
    for trained, held in stops:
        assert not set(trained) & set(held)
        if case.split == "time" and case.model != "blend":  # a bag holds out a stretch anywhere, and only stops by it
            assert trained.max() < held.min()


@cases("group blend", "time blend", "copies xgboost", splits=TIED)
def test_labels_that_only_a_rows_twins_can_tell_reach_no_precision(case):
    """Rows come in fours with one label and one text. Only a calibration that parts them finds sure cases."""
    fours = case._replace(split="cv").table(150).sort_values("At")
    rng = np.random.default_rng(case.seed)
    fours["Left"] = rng.permutation(np.repeat(["yes", "no"], [45, 105]))
    fours["Note"] = [" ".join(map("".join, rng.choice(list("abcdefghijklmnop"), (8, 5)))) for _ in range(150)]
    table = fours.loc[fours.index.repeat(4)]
    if case.split != "copies":
        table = table.assign(Amount=rng.normal(size=600), At=table["At"] + pd.to_timedelta(np.arange(600), "s"))
    if case.split in ("group", "auto"):
        table["Who"] = [f"C{number:04}" for number in table.index]
    study = case.fit(table, "decision.rule=precision", "decision.at_least=0.75")
    assert not any(fold["reached"] for fold in study.record.runs[0].details["folds"])
    assert study.model.rule.unreached_note() in study.model.notes_
    assert study.results["auc"].mean() < 0.7


@cases("cv blend", "copies lightgbm")
def test_labels_of_noise_give_chance_and_the_answer_says_so(case):
    table = case.table()
    records = pd.factorize(table["At"])[0]
    table["Left"] = np.where(np.random.default_rng(case.seed).random(len(table)) < 0.25, "yes", "no")[records]
    study = case.fit(table, save=False)
    assert study.results["auc"].mean() == pytest.approx(0.5, abs=0.15)
    assert "does not beat chance" in study.answer

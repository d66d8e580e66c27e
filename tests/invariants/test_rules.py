"""A rule, its threshold and its promise mean the same in the folds, in the saved model and in `evaluate`."""

import numpy as np
import pandas as pd
import pytest
from invariants.cases import thresholds

import skewlab
from skewlab.data.errors import Refusal
from skewlab.evaluation.outcomes import Outcomes, Rate
from skewlab.evaluation.promise import Promise
from skewlab.pipeline import Decision, Predictions
from skewlab.pipeline.thresholds import decide, thresholds_at

QUICK = {"model": "logistic", "split": "cv", "page": False}


def month(seed, rows=500):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=rows)
    return pd.DataFrame({"z": z, "y": (rng.logistic(size=rows) < 2 * z - 2).astype(int)})


def outcomes(caught, missed, false_alarms, others, **rule):
    """Rows with these counts of each outcome."""
    counts = [caught, missed, false_alarms, others]
    labels, flagged = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    stated = np.where(flagged[:, None], [0.4, 0.6], [0.9, 0.1])
    known = {"probabilities": stated, "label": labels, "decisions": {"rule": flagged}, "rule": Decision(**rule)}
    return Outcomes(Predictions.of_scores(["no", "yes"], 1, stated, **known))


@pytest.mark.parametrize("positive", [0, 1])
def test_a_row_that_just_reaches_the_threshold_is_flagged(positive):
    probabilities = np.array([thresholds_at(risk, positive) for risk in (0.125, 0.25, 0.5)])
    assert (decide(probabilities, thresholds_at(0.25, positive), positive) == positive).tolist() == [False, True, True]


def test_each_fold_records_the_threshold_that_made_its_decisions():
    study = skewlab.fit(month(0), "y", decision={"rule": "recall", "at_least": 0.9}, save=False, **QUICK)
    tested = study.predictions
    reaches = tested["probability"] >= np.array(thresholds(study))[tested["fold"]]
    assert reaches.tolist() == tested["predicted_rule"].tolist() != tested["predicted_f1"].tolist()


def test_a_share_is_flagged_in_each_fold_and_promised_as_it_is():
    study = skewlab.fit(month(0), "y", decision={"rule": "top", "share": 0.13}, **QUICK)
    assert study.predictions.groupby("fold")["predicted_rule"].sum().tolist() == [13] * 5
    assert study.model.promise_["scores"]["flagged"]["score"] == pytest.approx(0.13)
    tested = study.record.runs[0].tested
    assert np.bincount(tested.fold, tested.decide(Decision(rule="top", share=0.3))).tolist() == [30] * 5


def test_the_promised_ranking_is_the_mean_that_the_tables_give():
    study = skewlab.fit(month(0), "y", **QUICK)
    for name in ("auc", "pr_auc"):
        assert study.model.promise_["scores"][name]["score"] == pytest.approx(study.results[name].mean())


def test_the_threshold_of_one_target_is_not_passed_off_as_that_of_another():
    table = month(0)
    model = skewlab.SkewClassifier(model=skewlab.models.Logistic(), decision=Decision(rule="recall", at_least=0.6))
    made = model.fit(table[["z"]], table["y"]).predictions(table)
    assert made.decide(Decision(rule="recall", at_least=0.6)).tolist() == model.predict(table).tolist()
    with pytest.raises(Refusal, match="is chosen in training"):
        made.decide(Decision(rule="recall", at_least=0.9))


def test_evaluate_takes_the_top_of_the_whole_file_and_not_of_each_chunk(monkeypatch):
    model = skewlab.fit(month(0), "y", decision={"rule": "top", "share": 0.1}, **QUICK).model
    later = month(1).sort_values("z")
    later.to_csv("later.csv", index=False)
    monkeypatch.setattr("skewlab.columns.scoring_input._CELLS_A_CHUNK", 200)
    assert skewlab.evaluate(model, "later.csv").predictions["predicted_rule"].tolist() == [0] * 450 + [1] * 50


@pytest.mark.parametrize(("flagged", "fails"), [(1500, True), (1800, False), (2200, False), (2600, True)])
def test_a_miss_that_is_certain_but_slight_does_not_fail(flagged, fails):
    promise = Promise({"flagged": Rate(0.1, 1e6)})
    found = outcomes(500, 500, flagged - 500, 19_500 - flagged)
    low, high = found.intervals["flagged"].bounds(0.01)
    assert not low <= 0.1 <= high
    assert (promise.judge(found)["flagged"].verdict == "fails") == fails


@pytest.mark.parametrize(
    ("in_folds", "found", "verdict"),
    [(0.9, 0.9, "holds"), (0.9, 0.88, "inconclusive"), (0.9, 0.8, "fails"), (0.8, 0.8, "inconclusive")],
)
def test_a_target_fails_only_well_below_both_itself_and_what_the_folds_reached(in_folds, found, verdict):
    caught = round(5000 * found)
    later = outcomes(caught, 5000 - caught, 3000, 7000, rule="recall", at_least=0.9)
    assert Promise({"recall": Rate(in_folds, 1e6)}).judge_target(later).verdict == verdict


def test_a_revised_share_brings_the_other_figures_of_its_threshold_along():
    promise = Promise.of(outcomes(100, 100, 100, 1700)).checked_against(outcomes(130, 70, 370, 1430))
    found = [promise.scores[name].score for name in ("flagged", "recall", "precision")]
    assert found == pytest.approx([500 / 2000, 130 / 200, 130 / 500])

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from methods import quick
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve, precision_score, recall_score
from tables import blobs

from skewlab.data.errors import Refusal
from skewlab.data.splits import Holdout
from skewlab.models import Logistic, XGBoost
from skewlab.numerics.scores import decision_scores
from skewlab.pipeline import Calibration, Decision, SkewClassifier
from skewlab.pipeline.thresholds import choose_thresholds, decide
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import config_folder


def test_calibration_of_two_classes_is_logistic_regression_on_the_logit():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 1.5, 20_000)
    labels = (rng.random(20_000) < expit(0.6 * logits - 2)).astype(int)
    scores = np.c_[expit(-logits), expit(logits)]
    expected = LogisticRegression(C=1e6).fit(logits[:, None], labels).predict_proba(logits[:, None])
    assert np.abs(Calibration.fit(scores, labels)(scores) - expected).mean() < 0.002


def test_calibration_of_several_classes_undoes_a_shift_of_their_shares():
    rng = np.random.default_rng(0)
    true = softmax(rng.normal(size=(20_000, 3)) + np.array([2, 0, -1]), axis=1)
    labels = rng.multinomial(1, true).argmax(1)
    scores = softmax(2 * np.log(true) + [0, 3, 5], axis=1)
    assert np.abs(Calibration.fit(scores, labels)(scores) - true).mean() < 0.01


@given(st.integers(0, 10_000), st.integers(1, 30), st.sampled_from([1, 5, 1000]))
def test_calibration_keeps_the_order_and_the_true_share_whatever_the_scores(seed, positives, steps):
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1], [200, positives])
    votes = np.sort(rng.integers(steps + 1, size=len(labels)) / steps)[:: rng.choice([1, -1])]
    scores = np.c_[1 - votes, votes]
    probabilities = Calibration.fit(scores, labels)(scores)[:, 1]
    assert (np.diff(probabilities[np.argsort(votes)]) >= 0).all()
    assert probabilities.mean() == pytest.approx(labels.mean(), abs=0.01)


def scored(rng, rows, shift, shares):
    """The true probabilities and labels of rows whose classes lie `shift` standard deviations apart."""
    labels = rng.choice(len(shares), rows, p=shares)
    evidence = (
        shift / np.sqrt(2) * (rng.normal(size=(rows, len(shares))) + shift / np.sqrt(2) * np.eye(len(shares))[labels])
    )
    return softmax(evidence + np.log(shares), axis=1), labels


@pytest.mark.parametrize("shift", [0.3, 0.6, 1.5, 3])
def test_the_f1_threshold_is_near_the_best_in_hindsight_for_weak_and_strong_models(shift):
    rng = np.random.default_rng(0)
    thresholds = choose_thresholds(Decision(), *scored(rng, 3000, shift, [0.91, 0.09]), 1)[0]["f1"]
    probabilities, labels = scored(rng, 40_000, shift, [0.91, 0.09])
    flagged = decide(probabilities, thresholds, 1)
    precision, recall, _ = precision_recall_curve(labels, probabilities[:, 1])
    assert f1_score(labels, flagged) > 0.97 * np.max(2 * precision * recall / (precision + recall + 1e-12))
    assert flagged.mean() < 0.7


@pytest.mark.parametrize("shift", [0.3, 2])
def test_the_f1_thresholds_of_three_classes_are_near_the_best_of_a_grid(shift):
    rng, shares = np.random.default_rng(0), [0.8, 0.15, 0.05]
    thresholds = choose_thresholds(Decision(), *scored(rng, 3000, shift, shares), None)[0]["f1"]
    probabilities, labels = scored(rng, 10_000, shift, shares)

    def macro_f1(thresholds):
        return decision_scores(labels, decide(probabilities, np.array(thresholds), None), 3, None)["f1"]

    steps = np.geomspace(0.05, 1, 14)
    assert macro_f1(thresholds) > 0.97 * max(macro_f1([1, a, b]) for a in steps for b in steps)


@pytest.mark.parametrize(("rule", "at_least"), [("precision", 0.7), ("precision", 0.8), ("recall", 0.9)])
def test_a_target_that_is_said_to_be_reached_holds_on_average(rule, at_least):
    rng, reached = np.random.default_rng(0), []
    probabilities, labels = scored(rng, 30_000, 1.5, [0.9, 0.1])
    for _ in range(150):
        thresholds, is_reached = choose_thresholds(
            Decision(rule=rule, at_least=at_least), *scored(rng, 3000, 1.5, [0.9, 0.1]), 1
        )
        if is_reached:
            reached.append(decision_scores(labels, decide(probabilities, thresholds[rule], 1), 2, 1)[rule])
    assert len(reached) > 10
    assert at_least - 0.005 < np.mean(reached) < at_least + 0.1


@pytest.mark.parametrize(
    ("rule", "at_least", "shift"), [("precision", 0.7, 0.7), ("precision", 0.7, 2), ("recall", 0.8, 1.5)]
)
def test_a_target_is_seldom_missed_on_new_rows_even_if_it_is_out_of_reach(rule, at_least, shift):
    rng, missed = np.random.default_rng(0), []
    probabilities, labels = scored(rng, 100_000, shift, [0.95, 0.05])
    for _ in range(100):
        held_out = scored(rng, 4000, shift, [0.95, 0.05])
        flagged = decide(
            probabilities, choose_thresholds(Decision(rule=rule, at_least=at_least), *held_out, 1)[0][rule], 1
        )
        missed.append(flagged @ labels < at_least * (flagged if rule == "precision" else labels).sum())
    assert np.mean(missed) < 0.25


@pytest.mark.parametrize(
    ("labels", "threshold"), [([1, 1, 1, 1, 0, 0], 0.7), ([1, 0, 0, 1, 1, 1], 0.85), ([0, 1, 0, 1, 1, 1], 1)]
)
def test_a_precision_out_of_reach_flags_only_rows_that_have_it_by_probability_and_by_label(labels, threshold):
    probability = np.array([0.9, 0.8, 0.75, 0.6, 0.5, 0.1])
    decision = Decision(rule="precision", at_least=0.7)
    thresholds, reached = choose_thresholds(decision, np.c_[1 - probability, probability], np.array(labels), 1)
    assert (thresholds["precision"][1], reached) == (pytest.approx(threshold), False)


@pytest.mark.parametrize(("cases", "expected"), [(8, False), (10, True)])
def test_a_recall_needs_enough_cases(cases, expected):
    probability, decision = np.linspace(0.9, 0.1, 20), Decision(rule="recall", at_least=0.9)
    labels = (np.arange(20) < cases).astype(int)
    assert choose_thresholds(decision, np.c_[1 - probability, probability], labels, 1)[1] is expected


@pytest.mark.parametrize("resampler", ["none", "smote", "random_under", "class_weight"])
@pytest.mark.parametrize("positive", [0, 1])
def test_each_rule_holds_on_new_rows(resampler, positive):
    (X, y), (new_X, new_y) = (blobs((5400, 600), gap=2, seed=seed) for seed in (0, 1))
    y, new_y = (labels if positive else 1 - labels for labels in (y, new_y))

    def fitted(**rule):
        settings = {"model": Logistic(), "resampler": quick("resampler", resampler), "random_state": 0}
        return SkewClassifier(decision=Decision(**rule), **settings).fit(X, y)

    recall, precision = (fitted(rule=rule, at_least=0.8).predict(new_X) for rule in ("recall", "precision"))
    assert recall_score(new_y, recall, pos_label=positive) == pytest.approx(0.8, abs=0.05)
    assert precision_score(new_y, precision, pos_label=positive) == pytest.approx(0.8, abs=0.06)
    assert fitted(rule="gmean").threshold_ == pytest.approx(0.1, abs=0.002)
    costly = fitted(rule="cost", miss_cost=3, false_alarm_cost=1)
    assert costly.threshold_ == 0.25
    true_probability = expit(2 * new_X[:, 0] - 2 - np.log(9))
    assert np.mean((costly.predict(new_X) == positive) == (true_probability >= 0.25)) > 0.98


def test_a_precision_out_of_reach_is_said():
    pipeline = SkewClassifier(model=Logistic(), decision=Decision(rule="precision", at_least=0.99), random_state=0)
    assert "No threshold gave a precision of at least 99%" in pipeline.fit(*blobs((500, 20), gap=0)).notes_[0]


@pytest.mark.parametrize(
    ("rule", "classes", "message"),
    [
        ({"rule": "recall"}, 2, "Set decision.at_least"),
        ({"at_least": 0.9}, 2, "Set decision.rule=recall or precision"),
        ({"rule": "recall", "at_least": 90}, 2, "between 0 and 1"),
        ({"rule": "cost", "miss_cost": 5}, 2, "Set decision.false_alarm_cost"),
        ({"rule": "recall", "at_least": 0.9}, 3, "needs two classes"),
    ],
)
def test_a_rule_that_lacks_something_is_refused(rule, classes, message):
    with pytest.raises(Refusal, match=message):
        Decision(**rule).check(classes)


@pytest.mark.parametrize("resampler", ["smote", "uws", "random_under"])
@pytest.mark.parametrize("model", [XGBoost(), quick("model", "random_forest", n_estimators=30)], ids=type)
def test_probabilities_on_shoppers_have_the_true_share_after_resampling(public_data, resampler, model):
    dataset = load_dataset(yaml.safe_load((config_folder() / "dataset/shoppers.yaml").read_text()))
    (fold,) = Holdout().make(dataset, 0).folds
    pipeline = SkewClassifier(model=model, resampler=quick("resampler", resampler), random_state=0)
    pipeline.fit(dataset.features.iloc[fold.train], dataset.labels[fold.train])
    probabilities = pipeline.predict_proba(dataset.features.iloc[fold.test])[:, 1]
    assert probabilities.mean() == pytest.approx((dataset.labels[fold.test] == "TRUE").mean(), abs=0.02)

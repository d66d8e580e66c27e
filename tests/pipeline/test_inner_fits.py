"""The further fits from which a pipeline takes its calibration and thresholds."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import f1_score, precision_recall_curve

from skewlab.models import Logistic, RandomForest, XGBoost
from skewlab.pipeline import SkewClassifier


def table(rare):
    y = np.tile([0, 0, 1], rare)
    return np.random.default_rng(0).normal(y[:, None], size=(len(y), 2)), y


@pytest.mark.parametrize(("rare", "share"), [(90, 1), (300, 2 / 3), (600, 1 / 3), (1600, 1 / 8)])
def test_they_stop_once_150_rare_rows_are_held_out(rare, share):
    fitting = SkewClassifier(model=Logistic(), random_state=0).begin(*table(rare))
    held, _ = fitting.held_out(fitting.inner_fits())
    assert len(set(held)) == len(held) == pytest.approx(3 * rare * share, abs=2)


def test_in_time_the_latest_rows_are_held_out_first():
    X, y = table(900)
    (fit,) = SkewClassifier(model=Logistic()).begin(X, y, times=np.arange(len(y))).inner_fits()
    assert sorted(fit.held) == list(range(2160, 2700))


@pytest.mark.parametrize("model", [XGBoost(n_jobs=1), RandomForest(max_depth=4, n_jobs=1)])
def test_their_lighter_settings_leave_the_final_model_alone_and_give_a_good_threshold(model):
    X, y = make_classification(5600, 6, weights=[0.85], flip_y=0.05, random_state=0)
    pipeline = SkewClassifier(model=model, random_state=0).fit(X[:600], y[:600])
    alone = SkewClassifier(model=model, thresholds=False, random_state=0).fit(X[:600], y[:600])
    scores = alone.predict_scores(X[600:])
    assert np.array_equal(pipeline.predict_scores(X[600:]), scores)
    precision, recall, _ = precision_recall_curve(y[600:], scores[:, 1])
    assert f1_score(y[600:], pipeline.predict(X[600:])) > 0.96 * np.max(2 * precision * recall / (precision + recall))


@pytest.mark.parametrize(("features", "max_bin", "expected"), [(100, None, 256), (101, None, 64), (101, 200, 200)])
def test_xgboost_tries_fewer_thresholds_on_a_wide_table(features, max_bin, expected):
    model = XGBoost(n_estimators=1, max_bin=max_bin).fit(*make_classification(50, features, random_state=0))
    settings = json.loads(model.booster_.save_config())["learner"]["gradient_booster"]["tree_train_param"]
    assert int(settings["max_bin"]) == expected

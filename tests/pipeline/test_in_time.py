"""Given times, a pipeline learns from the newest rows too, and its probabilities are those of the rows that follow."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from skewlab.models import MLP, LightGBM, Logistic
from skewlab.pipeline import Blend, Calibration, SkewClassifier

pytestmark = pytest.mark.filterwarnings("ignore::skewlab.pipeline.drift.DriftWarning")


def fit_and_score_later(model, log_odds, clock="date", **settings):
    """The pipeline, its probabilities of later rows, and their true ones."""
    rng = np.random.default_rng(0)
    elapsed = np.r_[np.linspace(0, 1, 6000), np.linspace(1.001, 1.05, 2000)]
    X = pd.DataFrame(rng.normal(size=(8000, 2)), columns=["a", "b"])
    X["when"] = pd.to_datetime((elapsed * 300).astype(int), unit="D") if clock == "date" else elapsed
    truth = expit(log_odds(X["a"], X["b"], elapsed)).to_numpy()
    y = rng.random(8000) < truth
    pipeline = SkewClassifier(model=model, n_jobs=1, random_state=0, **settings)
    pipeline.fit(X[:6000], y[:6000], times=elapsed[:6000])
    return pipeline, pipeline.predict_proba(X[6000:])[:, 1], truth[6000:]


@pytest.mark.parametrize("thresholds", [True, False])
@pytest.mark.parametrize("model", [LightGBM(), MLP(epochs=10)])
def test_a_model_that_stops_early_learns_a_kind_of_case_that_only_the_newest_rows_have(model, thresholds):
    def log_odds(a, b, elapsed):
        return a - 2.5 + 5 * ((b > 1) & (elapsed > 0.88))

    _, found, truth = fit_and_score_later(model, log_odds, thresholds=thresholds)
    assert roc_auc_score(truth > 0.7, found) > 0.95


@pytest.mark.parametrize("clock", ["date", "number"])
@pytest.mark.parametrize("model", [LightGBM(), LightGBM(n_estimators=60), Logistic()])
def test_a_late_rise_is_corrected_for_once(model, clock):
    _, found, truth = fit_and_score_later(model, lambda a, b, elapsed: a - 2.5 + 2 * (elapsed > 0.875), clock)
    assert found.mean() == pytest.approx(truth.mean(), rel=0.15)


@pytest.mark.parametrize("bags", [1, 5])
def test_a_blend_is_calibrated_on_the_newest_rows(bags):
    model = Blend(bags=bags, n_estimators=10, epochs=2)
    pipeline, found, truth = fit_and_score_later(model, lambda a, b, elapsed: a - 1 - 2 * (elapsed < 0.2))
    assert pipeline.model_.details_["bags"] == bags
    assert len(pipeline.held_out_.labels) == 750
    assert found.mean() == pytest.approx(truth.mean(), rel=0.12)


def test_a_calibration_is_transferred_to_a_model_with_other_log_odds():
    logits = np.random.default_rng(0).normal(size=(50, 3))
    own, other = (np.exp(one) / np.exp(one).sum(1, keepdims=True) for one in (logits, 2 * logits + [1, 0, -2]))
    calibration = Calibration(0.0, 0.7, np.array([0.5, -1, 0]))
    moved = calibration.with_spread(own, other).with_shares(other, np.ones(50), calibration(own).mean(0))
    np.testing.assert_allclose(moved(other), calibration(own), atol=1e-3)


def test_a_season_that_only_the_newest_rows_reach_is_corrected_for_once():
    """The inner models extrapolate into the warm season wrongly, and the final one has learned it."""
    rng = np.random.default_rng(0)
    warmth = np.r_[np.linspace(0, 3, 3000), np.full(2000, 2.8)] + rng.normal(0, 0.8, 5000)
    X = pd.DataFrame({"warmth": warmth, "damp": rng.normal(size=5000)})
    truth = 1 / (1 + np.exp(3 - X["damp"] - 0.7 * np.abs(warmth - 1)))
    y = rng.random(5000) < truth
    model = SkewClassifier(model=Logistic(), random_state=0).fit(X[:3000], y[:3000], times=np.arange(3000))
    assert model.predict_proba(X[3000:])[:, 1].mean() == pytest.approx(truth[3000:].mean(), rel=0.2)
    assert model.decided_shares_[1] == pytest.approx(model.predict(X[2400:3000]).mean())


def test_a_network_at_a_constant_rate_is_fitted_again_only_up_to_its_best_epoch():
    model = MLP(schedule="constant", epochs=40, patience=2)
    pipeline, _, _ = fit_and_score_later(model, lambda a, b, elapsed: a - 2)
    assert len(pipeline.model_.history_["train_loss"]) < 20

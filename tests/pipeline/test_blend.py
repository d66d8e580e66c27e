import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from tables import blobs

from skewlab.data.partition import SplitConstraints, cross_folds
from skewlab.models.fitting import Fitting
from skewlab.pipeline import Blend, SkewClassifier
from skewlab.pipeline.blend import portfolio
from skewlab.pipeline.blend.stacking import stacking_weights
from skewlab.resamplers import SMOTE


def fit(X, y, **settings):
    return SkewClassifier(model=Blend(n_estimators=20, epochs=8, **settings), random_state=0).fit(X, y)


def test_the_model_does_not_depend_on_the_number_of_threads():
    X, y = blobs([200, 40])
    np.testing.assert_array_equal(fit(X, y, n_jobs=1).predict_proba(X), fit(X, y, n_jobs=3).predict_proba(X))


def test_every_row_has_an_out_of_fold_score_and_the_thresholds_need_no_further_fit(monkeypatch):
    monkeypatch.delattr(Fitting, "held_out")
    X, y = blobs([85, 15], gap=3)
    pipeline = fit(X, y)
    held, scores = pipeline.model_.held_out_
    assert held.tolist() == list(range(100))
    assert roc_auc_score(y, scores[:, 1]) > 0.9
    assert 0 < pipeline.threshold_ < 1
    assert sum(pipeline.model_.details_["weights"].values()) == pytest.approx(1, abs=1e-3)


def test_out_of_fold_scores_of_noise_stay_at_chance_under_oversampling():
    X, y = blobs([500, 100], gap=0)
    model = Blend(n_estimators=20, epochs=8, trust=0)
    held, scores = SkewClassifier(model=model, resampler=SMOTE(), random_state=0).fit(X, y).model_.held_out_
    assert roc_auc_score(y[held], scores[:, 1]) == pytest.approx(0.5, abs=0.1)


def test_the_weights_are_those_that_made_the_labels():
    rng = np.random.default_rng(0)
    margins = rng.normal(0, 2, (20_000, 3))
    labels = (rng.random(len(margins)) < expit(margins @ [0.7, 0.3, 0] - 2)).astype(int)
    logits = np.stack([-margins / 2, margins / 2], axis=1)
    np.testing.assert_allclose(stacking_weights(logits, labels, None, trust=1), [0.7, 0.3, 0], atol=0.03)
    np.testing.assert_allclose(stacking_weights(logits, labels, None, trust=0), 1 / 3)


def test_a_budget_decides_how_many_bags_are_trained(monkeypatch):
    X, y = blobs([80, 20], gap=3)
    assert fit(X, y).model_.details_["bags"] == 5
    assert fit(X, y, seconds=1e6).model_.details_["bags"] == 15
    hours = itertools.count(0, 3600)
    monkeypatch.setattr("time.monotonic", lambda: next(hours))
    hurried = fit(X, y, seconds=1)
    assert hurried.model_.details_ == {"weights": {"deep boosting": 1}, "bags": 1}
    assert roc_auc_score(y, hurried.predict_proba(X)[:, 1]) > 0.8


def test_a_sample_spares_the_rare_class_and_its_weights_restore_the_shares():
    labels = np.repeat([0, 1], [9900, 100])
    kept, weights = portfolio.weighted_sample(labels, None, 1000)
    assert np.bincount(labels[kept]).tolist() == [990, 100]
    np.testing.assert_allclose(np.bincount(labels[kept], weights) / weights.sum(), [0.99, 0.01])


def test_a_large_table_gets_fewer_bags_and_samples(monkeypatch):
    monkeypatch.setattr("skewlab.pipeline.blend.model.FRUGAL_ROWS", 3000)
    monkeypatch.setattr("skewlab.pipeline.blend.bagging.LINEAR_ROWS", 1000)
    (X, y), (new_X, new_y) = blobs([2000, 1000]), blobs([2000, 1000], seed=1)
    pipeline = fit(pd.DataFrame(X), y)
    assert pipeline.model_.details_["bags"] == 1
    best_possible = roc_auc_score(new_y, new_X[:, 0])
    assert roc_auc_score(new_y, pipeline.predict_proba(pd.DataFrame(new_X))[:, 1]) > best_possible - 0.01


@pytest.mark.parametrize("seed", [0, 1])
def test_a_sample_is_spread_over_the_folds(seed):
    labels = np.repeat([0, 1], [18_000, 2000])
    kept = portfolio.weighted_sample(labels, None, 2000)[0]
    folds = cross_folds(labels, SplitConstraints(None, None), seed)
    np.testing.assert_allclose(np.bincount(folds[kept]) / len(kept), 0.2, atol=0.04)

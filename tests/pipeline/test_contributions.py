import itertools
import math

import numpy as np
import pandas as pd
import pytest
import xgboost
from methods import messy_table
from scipy.special import logit
from tables import blobs

from skewlab.models import KNN, CatBoost, LightGBM, Logistic, XGBoost
from skewlab.models.extra_trees import ExtraTrees
from skewlab.models.small_network import SmallNetwork
from skewlab.numerics.shapley import sampled_shapley
from skewlab.pipeline import Blend, SkewClassifier
from skewlab.pipeline.contributions import reasons

OWN_TERMS = [XGBoost(n_estimators=10), LightGBM(n_estimators=10), CatBoost(n_estimators=10), Logistic()]
OWN_TERMS += [ExtraTrees(n_estimators=5), SmallNetwork(epochs=5)]
BLEND = Blend(n_estimators=10, epochs=5)


def name(model):
    return type(model).__name__


def exact_shapley(function, row, background):
    width, values = len(row), np.zeros(len(row))
    for order in itertools.permutations(range(width)):
        mixed = background.copy()
        for column in order:
            before = function(mixed).mean()
            mixed[:, column] = row[column]
            values[column] += (function(mixed).mean() - before) / math.factorial(width)
    return values


@pytest.mark.parametrize(
    ("function", "tolerance"),
    [
        (lambda x: (x[:, 0] * x[:, 1] + np.sin(x[:, 2]) * x[:, 3] ** 2)[:, None], 1e-12),
        (lambda x: np.tanh(x[:, 0] + x[:, 1] * (x[:, 2] > 0) - x[:, 3])[:, None], 0.08),
    ],
    ids=["pairs", "all interact"],
)
def test_the_general_method_agrees_with_exact_shapley_values(function, tolerance):
    rng = np.random.default_rng(0)
    rows, background = rng.normal(size=(5, 5)).round(), rng.normal(size=(16, 5)).round()
    exact = [exact_shapley(function, row, background) for row in rows]
    np.testing.assert_allclose(sampled_shapley(function, rows, background)[:, 0], exact, atol=tolerance)


@pytest.mark.parametrize("model", OWN_TERMS, ids=name)
@pytest.mark.parametrize("counts", [(120, 30), (100, 30, 20)])
def test_a_models_own_terms_explain_its_logits_up_to_a_constant(model, counts):
    X, y = messy_table(counts)
    pipeline = SkewClassifier(model=model, thresholds=False, random_state=0).fit(X, y)
    rows = pipeline.coder_.encode(X)
    rest = np.log(pipeline.model_.scores(rows)) - pipeline.model_.logit_terms(rows, rows).sum(2)
    assert np.ptp(rest - rest[:, :1], axis=0).max() < 1e-3


def test_the_contributions_of_xgboost_are_its_shap_values():
    X, y = blobs([150, 50])
    pipeline = SkewClassifier(model=XGBoost(n_estimators=20), thresholds=False, random_state=0).fit(X, y)
    expected = pipeline.model_.booster_.predict(xgboost.DMatrix(X), pred_contribs=True)
    np.testing.assert_allclose(pipeline.contributions(X), expected[:, :-1], atol=1e-4)


@pytest.mark.parametrize("model", [BLEND, KNN(), Logistic()], ids=name)
@pytest.mark.parametrize("positive", [0, 1])
def test_contributions_add_up_to_the_log_odds_and_do_not_depend_on_other_rows(model, positive):
    X, y = blobs([160, 40], gap=2)
    X = pd.DataFrame(X, columns=list("abcd"), index=range(500, 700))
    pipeline = SkewClassifier(model=model, positive=positive, random_state=0).fit(X, y)
    found = pipeline.contributions(X)
    assert found.index.equals(X.index)
    log_odds = logit(pipeline.predict_proba(X)[:, positive])
    np.testing.assert_allclose(found.sum(axis=1) + found.attrs["base"], log_odds, atol=1e-6)
    np.testing.assert_allclose(pipeline.contributions(X.iloc[[7]]), found.iloc[[7]], atol=1e-4)
    assert np.corrcoef(found["a"], X["a"])[0, 1] * (1 if positive else -1) > 0.7
    assert pipeline.feature_importances_.argmax() == 0
    assert pipeline.feature_importances_.sum() == pytest.approx(1)


def test_reasons_and_importances_speak_of_the_users_columns():
    rng = np.random.default_rng(0)
    alarming, monthly = rng.random(400) < 0.15, rng.random(400) < 0.2
    words = rng.choice(["parcel", "late", "the", "agent", "kind", "was", "and", "slow", "bill", "very"], (400, 6))
    X = pd.DataFrame(
        {
            "customer_id": [f"C{number:05}" for number in range(400)],
            "Contract": np.where(monthly, "Month-to-month", "Two years"),
            "Remark": [" ".join(row) + " cancel" * int(alarm) for row, alarm in zip(words, alarming, strict=True)],
            "Joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=400), "D"),
        }
    )
    pipeline = SkewClassifier(model=BLEND, random_state=0).fit(X, alarming | monthly)
    first = pd.Series(reasons(pipeline, X.drop(columns="customer_id"), 5)["reason_1"])
    assert set(first[monthly & ~alarming]) == {"Contract = Month-to-month"}
    assert first[alarming & ~monthly].str.fullmatch("Remark = .* cancel").all()
    identifier, contract, remark, joined = pipeline.feature_importances_
    assert identifier == 0
    assert joined < min(contract, remark) / 3


@pytest.mark.parametrize("model", [BLEND, KNN(), Logistic()], ids=name)
def test_a_text_is_set_beside_a_typical_one_whatever_other_texts_are_scored(model):
    rng = np.random.default_rng(0)
    alarming = rng.random(300) < 0.2
    words = rng.choice(["parcel", "late", "the", "agent", "kind", "was", "and", "slow", "bill", "very"], (300, 6))
    remarks = [" ".join(row) + " cancel" * int(alarm) for row, alarm in zip(words, alarming, strict=True)]
    X = pd.DataFrame({"Remark": remarks, "Age": rng.normal(size=300)})
    pipeline = SkewClassifier(model=model, random_state=0).fit(X, alarming ^ (rng.random(300) < 0.05))
    found = pipeline.contributions(X)
    np.testing.assert_allclose(pipeline.contributions(X.iloc[[7, 3]]), found.iloc[[7, 3]], atol=1e-4)
    assert found["Remark"][alarming].min() > 0
    assert found["Remark"][~alarming].median() < 0.1 * found["Remark"][alarming].median()

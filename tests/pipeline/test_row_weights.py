"""Weights count as the rows that they stand for, at any scale."""

import numpy as np
import pandas as pd
import pytest
from methods import quick
from sklearn.metrics import f1_score, roc_auc_score

from skewlab import SkewClassifier, models
from skewlab.columns.weights import rows_counted
from skewlab.pipeline import Tuning


def draw(rng, log_odds):
    return (rng.logistic(size=len(log_odds)) < np.asarray(log_odds)).astype(int)


def sloped(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    return X, draw(rng, 1.5 * X["a"] - 2.5), rng


def fitted(model, *arguments, **keys):
    return SkewClassifier(model=model, random_state=0, **keys).fit(*arguments)


@pytest.mark.parametrize("name", ["xgboost", "lightgbm", "logistic", "svm", "mlp", "blend"])
def test_the_scale_of_the_weights_changes_nothing(name):
    X, y, rng = sloped(300)
    weights = rng.uniform(0.2, 3, 300)
    found = [fitted(quick("model", name), X, y, weights * scale) for scale in (1, 1 / 3000, 7e5)]
    for other in found[1:]:
        np.testing.assert_allclose(other.predict_proba(X), found[0].predict_proba(X), atol=1e-6)
        assert other.threshold_ == pytest.approx(found[0].threshold_)


@pytest.mark.parametrize("scale", [1, 1 / 9000])
@pytest.mark.parametrize("model", [models.XGBoost(), models.Logistic()])
@pytest.mark.parametrize("columns", [["plan"], ["plan", "calls"]])
def test_a_table_of_counts_gives_the_rates_of_its_rows(model, columns, scale):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"plan": rng.choice(list("ABCD"), 9000), "calls": rng.integers(0, 5, 9000)})[columns]
    y = draw(rng, 0.5 * X.get("calls", 0) + 2 * (X["plan"] == "A") - 3.5)
    counted = X.assign(y=y).value_counts().reset_index()
    classifier = fitted(model, counted[columns], counted["y"], counted["count"] * scale)
    rates = X.assign(y=y).groupby(columns)["y"].transform("mean")
    assert np.abs(classifier.predict_proba(X)[:, 1] - rates).mean() < 0.02
    assert f1_score(y, classifier.predict(X)) == pytest.approx(f1_score(y, fitted(model, X, y).predict(X)), abs=0.02)


def test_counts_are_unfolded_where_the_columns_depend_on_each_other():
    rng = np.random.default_rng(0)
    title = rng.integers(150, size=12_000)
    X = pd.DataFrame({"title": [f"t{one}" for one in title], "family": [f"f{one // 2}" for one in title]})
    y = draw(rng, rng.normal(size=150)[title] - 2.5)
    counted = X.assign(y=y).value_counts().reset_index()
    by_counts = fitted(models.Logistic(), counted[list(X)], counted["y"], counted["count"])
    found, expected = (
        roc_auc_score(y, one.predict_proba(X)[:, 1]) for one in (by_counts, fitted(models.Logistic(), X, y))
    )
    assert found == pytest.approx(expected, abs=0.01) and found > 0.7


@pytest.mark.parametrize(("rows", "weights"), [((110, 90), (1, 20)), ((20, 180), (9, 1)), ((20, 180), (20, 1))])
def test_the_rare_class_stays_positive_whether_weights_restore_the_other_or_stress_it(rows, weights):
    y = np.repeat(["case", "control"], rows)
    assert fitted(models.Logistic(), sloped(200)[0], y, np.repeat(weights, rows)).positive_ == 0


def test_only_a_table_of_counts_is_unfolded():
    cells, labels, counts = np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1]), np.array([90, 6, 40, 15])
    assert rows_counted(cells, labels, counts / 151).tolist() == counts.tolist()
    X, y, rng = sloped(200)
    assert (rows_counted(X.to_numpy(), y, rng.integers(1, 9, 200)) == 1).all()
    soft_labels = (
        np.repeat(X.to_numpy(), 2, axis=0),
        np.tile([0, 1], 200),
        np.c_[(risk := rng.random(200)), 1 - risk].ravel(),
    )
    assert (rows_counted(*soft_labels) == 1).all()


def test_a_thinned_class_that_is_weighed_back_gives_the_populations_rate_and_raises_no_alarm():
    X, y, rng = sloped(40_000)
    kept = (y == 1) | (rng.random(len(y)) < 0.1)
    classifier = fitted(models.XGBoost(), X[kept], y[kept], np.where(y[kept] == 1, 1, 10))
    new, labels, _ = sloped(5000, seed=1)
    assert classifier.drift(new).empty
    assert classifier.drift(X[kept])["column"].tolist() == ["a"]
    assert classifier.predict_proba(new)[:, 1].mean() == pytest.approx(labels.mean(), abs=0.015)


def opposed(rows):
    """A light half with the opposite slope, which only an unweighted score would follow."""
    X, _, rng = sloped(rows)
    light = np.arange(rows) % 4 > 0
    return X, draw(rng, np.where(light, -3, 3) * X["a"] - 1), np.where(light, 1e-3, 1)


def test_tuning_and_early_stopping_judge_by_the_weights():
    X, y, weights = opposed(2000)
    assert fitted(
        models.Tree(max_depth=1), X, y, weights, tuning=Tuning(trials=3, space={"model.max_depth": [3]}, metric="auc")
    ).tuned_ == {"model.max_depth": 3}
    assert fitted(models.XGBoost(), X, y, weights).model_.details_["rounds"] > 20
    assert max(fitted(models.MLP(epochs=8), X, y, weights).model_.history_["valid_auc"]) > 0.8

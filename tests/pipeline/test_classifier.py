from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE as StockSMOTE
from imblearn.pipeline import make_pipeline
from methods import every, messy_table, names, quick
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler
from tables import blobs

from skewlab.data.errors import Refusal
from skewlab.models import KNN, MLP, SVM, Logistic
from skewlab.pipeline import SkewClassifier
from skewlab.representations import DataShuffle
from skewlab.resamplers import SMOTE


@pytest.mark.parametrize("resampler", every("resampler"))
@pytest.mark.parametrize("counts", [(40, 12), (36, 12, 8)])
def test_each_resampler_works_with_each_model(resampler, counts):
    X, y = messy_table(counts)
    X, shared = X[["size", "colour", "price"]], {}
    for name in names("model"):
        model = quick("model", name)
        model.set_params(**{key: 1 for key in ("epochs", "members", "n_estimators") if key in model.get_params()})
        pipeline = SkewClassifier(model=model, resampler=resampler, thresholds=False, random_state=0)
        scores = pipeline.complete(replace(pipeline.begin(X, y), shared=shared)).predict_proba(X)
        assert scores.shape == (len(X), len(counts)), name
        np.testing.assert_allclose(scores.sum(1), 1, err_msg=name)


@pytest.mark.parametrize("resampler", ["random_over", "smote", "adasyn", "ogpg", "uws"])
def test_noise_labels_give_an_auc_near_a_half(resampler):
    X, y = blobs((800, 200), gap=0)
    pipeline = SkewClassifier(model=KNN(), resampler=quick("resampler", resampler), thresholds=False, random_state=0)
    assert cross_val_score(pipeline, X, y, scoring="roc_auc").mean() == pytest.approx(0.5, abs=0.06)


def test_validation_rows_are_real_and_reach_neither_resampler_nor_representation():
    X, y = blobs((160, 40))
    seen = {}

    class Spy(MLP):
        def _train(self, training):
            seen["training"] = training
            super()._train(training)

    SkewClassifier(model=Spy(epochs=1), resampler=SMOTE(), random_state=0).fit(X, y, groups=np.arange(200) // 4)
    training = seen["training"]
    valid, source = (
        np.flatnonzero(np.isin(X[:, 0], rows.values[:, 0])) for rows in (training.valid_rows, training.source)
    )
    assert sorted([*valid, *source]) == list(range(200))
    assert not set(valid // 4) & set(source // 4)
    np.testing.assert_array_equal(training.rows.values, SMOTE(random_state=0).fit_resample(X[source], y[source])[0])
    np.testing.assert_allclose(training.representation.vectoriser_.mean, X[source].mean(0))


def test_without_thresholds_there_is_one_fit_and_with_them_the_same_model(monkeypatch):
    X, y = blobs((160, 40))
    fits, fit = [], Logistic._fit
    monkeypatch.setattr(
        Logistic, "_fit", lambda self, inputs, *rest: fits.append(len(inputs)) or fit(self, inputs, *rest)
    )
    plain = SkewClassifier(model=Logistic(), thresholds=False).fit(X, y)
    assert fits == [200]
    np.testing.assert_array_equal(SkewClassifier(model=Logistic()).fit(X, y).predict_scores(X), plain.predict_proba(X))


def test_other_peoples_estimators_give_what_their_own_pipeline_gives():
    X, y = blobs((160, 40))
    ours = SkewClassifier(model=RidgeClassifier(), resampler=StockSMOTE(), thresholds=False, random_state=4).fit(X, y)
    theirs = make_pipeline(StandardScaler(), StockSMOTE(random_state=4), RidgeClassifier()).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X)[:, 1], 1 / (1 + np.exp(-theirs.decision_function(X))))


def test_margins_in_any_unit_keep_their_order_and_logits_are_not_taken_for_probabilities():
    class Loud(RidgeClassifier):
        def decision_function(self, X):
            return 1e4 * super().decision_function(X)

    class Logits(RidgeClassifier):
        def predict_proba(self, X):
            return np.outer(self.decision_function(X), [-1, 1])

    X, y = blobs((160, 40))
    loud, plain = (
        SkewClassifier(model=model).fit(X, y).predict_scores(X)[:, 1] for model in (Loud(), RidgeClassifier())
    )
    np.testing.assert_array_equal(np.argsort(loud), np.argsort(plain))
    with pytest.raises(ValueError, match="must give a probability"):
        SkewClassifier(model=Logits()).fit(X, y)


def test_sharing_resampled_rows_changes_no_result():
    X, y = messy_table()
    pipelines = [
        SkewClassifier(model=model, resampler=SMOTE(), random_state=0) for model in (KNN(), MLP(epochs=2), SVM())
    ]
    shared = {}
    for pipeline in pipelines:
        alone = clone(pipeline).fit(X, y).predict_proba(X)
        np.testing.assert_array_equal(
            pipeline.complete(replace(pipeline.begin(X, y), shared=shared)).predict_proba(X), alone
        )
    assert pipelines[0].resampled_ is pipelines[2].resampled_


def test_columns_are_taken_by_name():
    X, y = messy_table()
    pipeline = SkewClassifier(model=Logistic(), random_state=0).fit(X, y)
    np.testing.assert_array_equal(pipeline.predict_proba(X[X.columns[::-1]].assign(extra=1)), pipeline.predict_proba(X))
    with pytest.raises(Refusal, match='lacks .* the column "size"'):
        pipeline.predict(X.drop(columns="size"))


def test_a_category_with_ten_thousand_values_works():
    X, y = blobs((9000, 1000))
    frame = pd.DataFrame({"x": X[:, 0], "code": [f"c{number}" for number in range(10_000)]})
    for model in (Logistic(), quick("model", "xgboost"), quick("model", "compact_net", epochs=1)):
        pipeline = SkewClassifier(model=model, resampler=SMOTE(), thresholds=False, random_state=0).fit(frame, y)
        assert pipeline.score(frame, y) > 0.7


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": KNN(), "representation": DataShuffle()}, "KNN takes vectors, but DataShuffle gives images"),
        ({"model": KNN(n_neighbors=0)}, "model.n_neighbors is 0. Set it to a whole number of at least 1"),
        ({"model": KNN(), "positive": 7}, "No training row has the class 7"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(Refusal, match=message):
        SkewClassifier(**settings).fit(*blobs((20, 10)))


def test_an_exact_svm_on_a_million_rows_is_refused():
    with pytest.raises(Refusal, match="at most 100,000 training rows.* model=xgboost"):
        SkewClassifier(model=SVM()).checked_parts(np.array([900_000, 100_000]), 10)


def test_ties_between_neighbours_do_not_go_to_the_class_that_is_first_in_the_file():
    X = pd.DataFrame({"shop": pd.Categorical(np.tile(np.arange(25), 32))})
    votes = KNN(random_state=0).fit(X, np.repeat(["first", "second"], 400)).predict_proba(X[:25])
    assert votes[:, 0].mean() == pytest.approx(0.5, abs=0.1)


def test_times_as_text_are_never_put_in_the_order_of_the_alphabet():
    X, y = blobs([90, 30])
    days = pd.date_range("2024-01-01", periods=len(y))
    held = [
        SkewClassifier(model=Logistic()).begin(X, y, times=times).inner_fits()[0].held
        for times in (days, days.strftime("%Y-%m-%d"))
    ]
    np.testing.assert_array_equal(*held)
    with pytest.raises(Refusal, match="times holds text"):
        SkewClassifier(model=Logistic()).fit(X, y, times=days.strftime("%d.%m.%Y"))

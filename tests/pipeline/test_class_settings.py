"""A setting that names a class hits that class, whatever the labels are."""

import numpy as np
import pytest
from imblearn import FunctionSampler, over_sampling, under_sampling
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from tables import blobs
from xgboost import XGBClassifier

from skewlab import resamplers
from skewlab.data.class_settings import Subset
from skewlab.data.errors import Refusal
from skewlab.models import Logistic, XGBoost
from skewlab.pipeline import SkewClassifier

X, CODES = blobs((120, 40, 20))
X = StandardScaler().fit_transform(X)
# The labels, and how a setting spells the rarest.
SPELLINGS = [([3, 2, 1], 1), (["10", "2", "1"], 1), (["10", "9", "2"], "2"), (["b", "c", "a"], "a")]
SPELLINGS += [(["no", "maybe", "yes"], True), (["z", "a", "7"], 7)]


class OwnLogistic(LogisticRegression):
    def fit(self, X, y):
        assert set(y) == {0, 1, 2}
        return super().fit(X, y)


def fitted(names, thresholds=False, **parts):
    return SkewClassifier(thresholds=thresholds, random_state=0, **parts).fit(X, np.array(names)[CODES])


@pytest.mark.parametrize(("names", "rarest"), SPELLINGS)
@pytest.mark.parametrize("wrap", [lambda model: model, lambda model: make_pipeline(StandardScaler(), model)])
@pytest.mark.parametrize("model", [LogisticRegression, OwnLogistic])
def test_class_weight(names, rarest, wrap, model):
    pipeline = fitted(names, model=wrap(model(class_weight={rarest: 20})))
    columns = [pipeline.classes_.tolist().index(name) for name in names]
    expected = LogisticRegression(class_weight={2: 20}).fit(X, CODES).predict_proba(X)
    np.testing.assert_allclose(pipeline.predict_proba(X)[:, columns], expected, atol=1e-6)


@pytest.mark.parametrize(("names", "rarest"), SPELLINGS)
@pytest.mark.parametrize("sampler", [over_sampling.SMOTE, resamplers.SMOTE])
@pytest.mark.parametrize("as_callable", [False, True])
def test_sampling_strategy(names, rarest, sampler, as_callable):
    strategy = (lambda y: {rarest: 5 * (y == names[2]).sum()}) if as_callable else {rarest: 100}
    pipeline = fitted(names, model=Logistic(), resampler=sampler(sampling_strategy=strategy))
    labels = pipeline.classes_[pipeline.resampled_.labels]
    assert [(labels == name).sum() for name in names] == [120, 40, 100]


def test_a_librarys_sampler_sees_the_labels_themselves():
    sampler = FunctionSampler(func=lambda X, y: (np.r_[X, X[y == "a"]], np.r_[y, y[y == "a"]]))
    assert np.bincount(fitted(["b", "c", "a"], model=Logistic(), resampler=sampler).resampled_.labels)[0] == 40


def test_a_margin_keeps_its_sign_where_text_and_numbers_sort_differently():
    y = np.where(CODES == 2, "10", "9")
    pipeline = SkewClassifier(model=RidgeClassifier(), thresholds=False).fit(X, y)
    np.testing.assert_array_equal(pipeline.predict(X), RidgeClassifier().fit(X, y).predict(X))


def test_xgboosts_own_class_takes_any_labels_also_after_a_sampler_that_names_one():
    def scores(names):
        sampler = over_sampling.SMOTE(sampling_strategy={names[2]: 100})
        return fitted(names, model=make_pipeline(sampler, XGBClassifier(n_estimators=3))).predict_proba(X)

    np.testing.assert_array_equal(scores(["a", "b", "c"]), scores([0, 1, 2]))


def test_a_search_by_f1_works_on_words():
    search = GridSearchCV(LogisticRegression(), {"C": [1e-6, 1]}, scoring="f1", cv=2)
    assert fitted(["no", "yes", "yes"], model=search).model_.estimator_.best_params_ == {"C": 1}


def test_a_class_that_does_not_exist_is_refused():
    with pytest.raises(Refusal, match=r"class_weight names the class 1, .* There are: a, b, c"):
        fitted(["a", "b", "c"], model=LogisticRegression(class_weight={1: 20}))


@pytest.mark.parametrize("sampler", [under_sampling.RandomUnderSampler, resamplers.RandomUnderSampler])
def test_counts_hold_in_the_final_fit_and_are_scaled_in_the_inner_ones(sampler):
    seen = []

    class Watched(LogisticRegression):
        def fit(self, X, y):
            seen.append(np.bincount(y).tolist())
            return super().fit(X, y)

    fitted(["a", "b", "c"], True, model=Watched(), resampler=sampler(sampling_strategy={"a": 60, "c": 20}))
    assert seen[0] == [60, 40, 20]
    assert len(seen) > 2
    for a, b, c in seen[1:]:
        assert (a, c) == pytest.approx((1.5 * b, b / 2), abs=2)


def test_counts_survive_rows_held_out_for_early_stopping_and_work_in_an_ensemble():
    sampler = resamplers.RandomUnderSampler(sampling_strategy={0: 60, 2: 20})
    assert np.bincount(fitted([0, 1, 2], model=XGBoost(n_estimators=3), resampler=sampler).resampled_.labels)[0] == 60
    bagging = BalancedBaggingClassifier(n_estimators=2, bootstrap=False, sampling_strategy={0: 110})
    assert fitted([0, 1, 2], True, model=bagging).score(X, CODES) > 0.6


def test_scaling_never_turns_undersampling_into_oversampling_or_the_reverse():
    subset = Subset(np.array([100, 10]), 0.5)
    assert [subset.scaled(count, 1, 4) for count in (0, 1, 6, 10, 30)] == [0, 1, 3, 4, 15]
    assert subset.scaled(11, 1, 7) == 7

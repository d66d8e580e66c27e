"""The one list of checks that every resampler, representation and model gets by having a config."""

import warnings

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from methods import every, messy_table, method_class, names, quick
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import estimator_checks_generator as estimator_checks

from skewlab.models import KNN, Logistic
from skewlab.pipeline import SkewClassifier

GROUPS = ["resampler", "representation", "model"]
SAMPLERS = every("resampler", lambda method: hasattr(method, "fit_resample"))
REPRESENTATIONS, MODELS = every("representation"), every("model")
ALL = [*every("resampler"), *REPRESENTATIONS, *MODELS]
EXACT_COUNTS = ["check_samplers_fit_resample", "check_samplers_sampling_strategy_fit_resample"]
FLOAT32 = "float32 sums depend in their last digit on the batch that a row is in"

# The library checks that a class does not pass, by the name of the class or a base of it, each with the reason.
EXCEPTIONS = {
    "Resampler": {"check_samplers_pandas_sparse": "new rows are dense, so sparse columns come back dense"},
    "ADASYN": {"check_samplers_fit_resample": "each row's quota is rounded, so the total is only near the target"},
    "ClusterSMOTE": {"check_samplers_fit_resample": "it cuts the majority, so the classes meet below its size"},
    "SMOTEENN": dict.fromkeys([*EXACT_COUNTS, "check_samplers_string"], "it drops rows of every class"),
    "SMOTETomek": dict.fromkeys(EXACT_COUNTS, "it drops rows of every class"),
    "SMOTEIPF": dict.fromkeys(EXACT_COUNTS, "it drops rows of every class"),
    "OGPG": dict.fromkeys(EXACT_COUNTS, "its first step drops noisy rows of every class"),
    "TableClassifier": {
        f"check_sample_weight_equivalence_on_{kind}_data": "scaling and held-out rows go by rows"
        for kind in ("dense", "sparse")
    },
    "SkewClassifier": {"check_classifiers_train": "predict follows a threshold, not the larger probability"},
    "Network": {"check_methods_subset_invariance": FLOAT32, "check_methods_sample_order_invariance": FLOAT32},
}


def pipeline_of(method):
    """A pipeline in which the method takes its place beside quick partners."""
    if hasattr(method, "resample"):
        return SkewClassifier(resampler=method, model=Logistic(), thresholds=False, random_state=0)
    if hasattr(method, "train"):
        return SkewClassifier(model=method, thresholds=False, random_state=0)
    model = Logistic() if method.gives == "vectors" else quick("model", "struct_class_net")
    return SkewClassifier(representation=method, model=model, thresholds=False, random_state=0)


@pytest.mark.parametrize("method", [*SAMPLERS, *REPRESENTATIONS, *MODELS, SkewClassifier(model=Logistic())])
def test_the_checks_of_scikit_learn_and_imbalanced_learn(method):
    excused = {name for cls in type(method).__mro__ for name in EXCEPTIONS.get(cls.__name__, ())}
    checks = [*estimator_checks(method), *(sampler_checks(method) if hasattr(method, "fit_resample") else ())]
    failures = {}
    for estimator, check in checks:
        name = check.func.__name__
        if name in excused or name == "check_array_api_input":  # that one only runs with SCIPY_ARRAY_API set
            continue
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                check(estimator)
        except Exception as error:
            if "cannot weigh rows" not in f"{error}{error.__context__}":
                failures[name] = repr(error)[:300]
    assert len(checks) > 20
    assert not failures


@pytest.mark.parametrize("group", GROUPS)
def test_every_public_method_has_a_config_and_an_example(group):
    configured = {method_class(group, name) for name in names(group)}
    assert all(">>>" in cls.__doc__ for cls in configured if cls.__name__ != "NoResampling")
    package = __import__(f"skewlab.{group}s", fromlist=["_"])
    documented = {cls for name in package.__all__ if ">>>" in ((cls := getattr(package, name)).__doc__ or "")}
    assert documented <= configured


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("counts", [(120, 30), (100, 30, 20)])
def test_it_learns_from_a_messy_table_and_a_seed_repeats_it(method, counts):
    (X, y), (new_X, new_y) = messy_table(counts), messy_table(counts, seed=1)
    before = X.copy()
    first, second = (pipeline_of(method).fit(X, y) for _ in range(2))
    scores = first.predict_proba(new_X)
    np.testing.assert_array_equal(scores, second.predict_proba(new_X))
    np.testing.assert_allclose(scores.sum(1), 1)
    assert roc_auc_score(new_y == "no", scores[:, list(first.classes_).index("no")]) > 0.8
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize(
    "shape", [(40, 1, 3), (40, 2, 3), (40, 5, 1), (33, 4, 400)], ids=["1 rare row", "2 rare rows", "1 feature", "wide"]
)
def test_it_fits_tiny_classes_and_odd_shapes(method, shape):
    common, rare, features = shape
    y = np.repeat([0, 1], [common, rare])
    X = np.random.default_rng(0).normal(3.0 * y[:, None], size=(len(y), features))
    pipeline = pipeline_of(method).set_params(thresholds=rare < 3).fit(X, y)
    assert set(pipeline.resampled_.labels) == {0, 1}
    np.testing.assert_allclose(pipeline.predict_proba(X).sum(1), 1)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.filterwarnings("ignore:.*SMOTE did")
def test_new_rows_hold_real_categories_and_real_rows_are_untouched(sampler):
    X, y = messy_table()
    sampler = clone(sampler)
    new_X, new_y = sampler.fit_resample(X, pd.Series(y, name="bought"))
    assert new_X.dtypes.equals(X.dtypes)
    assert new_y.name == "bought"
    for column in ["colour", "shop", "member"]:
        assert set(new_X[column].dropna()) <= set(X[column].dropna())
    real = sampler.origin_ >= 0
    pd.testing.assert_frame_equal(
        new_X[real].reset_index(drop=True), X.iloc[sampler.origin_[real]].reset_index(drop=True)
    )
    np.testing.assert_array_equal(new_y[real], y[sampler.origin_[real]])
    assert (new_y == "yes").mean() > 0.3


@pytest.mark.parametrize("method", [*SAMPLERS, *REPRESENTATIONS, *MODELS])
@pytest.mark.filterwarnings("ignore:.*SMOTE did")
def test_it_works_in_a_pipeline_under_grid_search(method):
    X, y = messy_table()
    if hasattr(method, "predict"):
        steps = [quick("resampler", "smote"), method]
    else:
        steps = [method, quick("model", "struct_class_net") if getattr(method, "gives", "") == "images" else KNN()]
    pipeline = make_pipeline(*steps)
    grid = {f"{pipeline.steps[-1][0]}__random_state": [0]}
    assert (
        GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise", refit=False).fit(X, y).best_score_
        > 0.7
    )

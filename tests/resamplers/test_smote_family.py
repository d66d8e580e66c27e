import numpy as np
import pandas as pd
import pytest
from imblearn import combine, over_sampling, under_sampling
from sklearn.preprocessing import StandardScaler
from tables import blobs

from skewlab import resamplers
from skewlab.models import KNN, Logistic
from skewlab.pipeline import SkewClassifier

TWINS = {
    "SMOTE": over_sampling.SMOTE(),
    "ADASYN": over_sampling.ADASYN(),
    "BorderlineSMOTE": over_sampling.BorderlineSMOTE(),
    "BorderlineSMOTE2": over_sampling.BorderlineSMOTE(kind="borderline-2"),
    "SVMSMOTE": over_sampling.SVMSMOTE(),
    "KMeansSMOTE": over_sampling.KMeansSMOTE(),
    "SMOTEENN": combine.SMOTEENN(),
    "SMOTETomek": combine.SMOTETomek(),
    "RandomOverSampler": over_sampling.RandomOverSampler(),
    "RandomUnderSampler": under_sampling.RandomUnderSampler(),
}


@pytest.mark.parametrize("name", TWINS)
@pytest.mark.parametrize("strategy", ["auto", 0.8])
def test_on_numbers_it_is_imbalanced_learns_on_z_scores(name, strategy):
    X, y = blobs((200, 60), gap=2.5)
    X, settings = X * [1, 10, 100, 0.1] + 5, {"random_state": 3, "sampling_strategy": strategy}
    scaler = StandardScaler().fit(X)
    expected_X, expected_y = TWINS[name].set_params(**settings).fit_resample(scaler.transform(X), y)
    new_X, new_y = getattr(resamplers, name)(**settings).fit_resample(X, y)
    np.testing.assert_array_equal(new_y, expected_y)
    np.testing.assert_allclose(new_X, scaler.inverse_transform(expected_X), atol=1e-9)


@pytest.mark.parametrize("name", ["SMOTE", "ADASYN", "BorderlineSMOTE2", "SMOTEENN", "SMOTETomek"])
def test_a_table_large_enough_for_the_fast_search_gives_the_same_rows(name):
    X, y = blobs((3000, 2100), features=16, gap=0.5)
    X = StandardScaler().fit_transform(X)
    expected_X, expected_y = TWINS[name].set_params(random_state=3, sampling_strategy="auto").fit_resample(X, y)
    new_X, new_y = getattr(resamplers, name)(random_state=3).fit_resample(X, y)
    np.testing.assert_array_equal(new_y, expected_y)
    np.testing.assert_allclose(new_X, expected_X, atol=1e-9)


def test_a_dict_strategy_speaks_of_the_users_labels():
    X, y = blobs((50, 20, 10))
    names = np.array(["z", "a", "7"])[y]
    sampler = resamplers.SMOTE(sampling_strategy={7: 30}, random_state=0)
    assert pd.Series(sampler.fit_resample(X, names)[1]).value_counts().to_dict() == {"z": 50, "7": 30, "a": 20}
    assert sampler.sampling_strategy_ == {"7": 20}


@pytest.mark.parametrize("name", ["ADASYN", "BorderlineSMOTE"])
def test_with_no_border_smote_stands_in_and_it_says_so(name):
    X, y = blobs((60, 20), features=1, gap=50)
    with pytest.warns(UserWarning, match=f'{name} made no rows of class "1" .* SMOTE did'):
        new_X, _ = getattr(resamplers, name)(random_state=0).fit_resample(X, y)
    np.testing.assert_array_equal(new_X, resamplers.SMOTE(random_state=0).fit_resample(X, y)[0])


def test_three_minority_rows_shrink_the_neighbours():
    sampler = resamplers.SMOTE(random_state=0)
    assert np.bincount(sampler.fit_resample(*blobs((30, 3)))[1]).tolist() == [30, 30]
    assert sampler.notes_ == ["With 3 rows to choose from, the number of neighbours is 2, not 5."]


def test_a_cleaning_step_never_removes_a_class():
    X, y = blobs((60, 4), gap=0)
    cleaner = under_sampling.EditedNearestNeighbours(sampling_strategy="all")
    assert 1 not in cleaner.fit_resample(StandardScaler().fit_transform(X), y)[1]
    pipeline = SkewClassifier(model=KNN(), resampler=cleaner, thresholds=False).fit(X, y)
    assert (pipeline.resampled_.labels == 1).sum() == 4
    assert "rows stay" in pipeline.notes_[0]


def test_costs_are_weights_where_the_model_takes_them_and_else_scale_its_probabilities():
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier

    X, y = blobs((160, 40))
    X = StandardScaler().fit_transform(X)

    def scores(model):
        return (
            SkewClassifier(model=model, resampler=resamplers.ClassWeight(), thresholds=False).fit(X, y).predict_proba(X)
        )

    np.testing.assert_allclose(
        scores(Logistic()), LogisticRegression(class_weight="balanced").fit(X, y).predict_proba(X)
    )
    votes = KNeighborsClassifier().fit(X, y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(scores(KNN())[:, 1], 4 * votes / (4 * votes + 1 - votes))


def test_smote_cs_takes_its_costs_from_before_smote():
    pipeline = SkewClassifier(model=KNN(), resampler=resamplers.CostSensitiveSMOTE(), random_state=0)
    pipeline.fit(*blobs((160, 40)))
    assert np.bincount(pipeline.resampled_.labels).tolist() == [160, 160]
    assert pipeline.model_.costs_.tolist() == [0.625, 2.5]


@pytest.mark.parametrize("name", ["RandomOverSampler", "RandomUnderSampler"])
def test_the_random_samplers_draw_imbalanced_learns_rows_of_several_classes(name):
    X, y = blobs((30, 90, 12, 50))
    expected = TWINS[name].set_params(random_state=5, sampling_strategy="auto").fit_resample(X, y)[0]
    np.testing.assert_array_equal(getattr(resamplers, name)(random_state=5).fit_resample(X, y)[0], expected)


@pytest.mark.parametrize("odd", [0.0, np.nan, np.inf, -1e38])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_array_comes_back_as_a_data_frame_would_with_its_real_rows_untouched(odd, dtype):
    X, y = blobs((60, 20))
    X = X.astype(dtype)
    X[3, 1] = odd
    found, expected = (resamplers.SMOTE(random_state=0).fit_resample(table, y)[0] for table in (X, pd.DataFrame(X)))
    assert found.dtype == dtype
    np.testing.assert_array_equal(found, expected)
    np.testing.assert_array_equal(found[:80], X)

"""Sparse matrices and `sample_weight`, from Python."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from skewlab import models, resamplers
from skewlab.data.errors import Refusal
from skewlab.pipeline import SkewClassifier

rng = np.random.default_rng(0)
y = (np.arange(200) % 5 == 0).astype(int)
X = (rng.normal(size=(200, 6)) + y[:, None]) * (rng.random((200, 6)) < 0.4)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
@pytest.mark.parametrize("sampler", [resamplers.SMOTE, resamplers.RandomUnderSampler])
def test_a_sampler_returns_the_dense_rows_in_the_kind_of_matrix_that_it_got(kind, sampler):
    rows, labels = sampler(random_state=0).fit_resample(kind(X), y)
    dense_rows, dense_labels = sampler(random_state=0).fit_resample(X, y)
    assert type(rows) is kind
    assert np.array_equal(rows.toarray(), dense_rows) and np.array_equal(labels, dense_labels)


def test_a_sparse_matrix_gives_the_probabilities_of_the_dense_one():
    pipeline = SkewClassifier(model=models.Logistic(), resampler=resamplers.SMOTE(), random_state=0)
    expected = pipeline.fit(X, y).predict_proba(X)
    assert np.allclose(pipeline.fit(sparse.csr_array(X), y).predict_proba(sparse.csr_array(X)), expected)


def test_a_sparse_matrix_that_cannot_be_made_dense_is_refused():
    with pytest.raises(Refusal, match=r"sparse.*2,000,000,000 cells.*TruncatedSVD"):
        models.Logistic().fit(sparse.csr_array((200, 10_000_000)), y)


@pytest.mark.parametrize("model", [models.Logistic(), LogisticRegression()])
def test_weights_reach_the_model_with_the_rows_that_a_resampler_keeps(model):
    weights = np.random.default_rng(1).uniform(0.1, 5, len(y))
    pipeline = SkewClassifier(model=model, resampler=resamplers.RandomUnderSampler(), thresholds=False, random_state=0)
    kept = pipeline.fit(X, y, sample_weight=weights).resampled_.origin
    expected = LogisticRegression().fit(scale(X)[kept], y[kept], weights[kept] / weights.mean()).predict_proba(scale(X))
    assert pipeline.predict_proba(X) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"model": models.KNN()}, "KNN cannot weigh rows"),
        ({"model": models.Logistic(), "resampler": resamplers.SMOTE()}, "SMOTE makes new rows"),
    ],
)
def test_a_method_that_cannot_use_weights_says_so(parts, message):
    with pytest.raises(Refusal, match=message):
        SkewClassifier(**parts).fit(X, y, sample_weight=1 + y)

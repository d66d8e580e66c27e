"""Scoring from several threads gives the same probabilities, and leaves the process as it was."""

import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import lightgbm
import numpy as np
import pytest
from tables import blobs
from threadpoolctl import threadpool_info, threadpool_limits

from skewlab.models import LightGBM, RandomForest
from skewlab.numerics.threads import one_blas_thread
from skewlab.pipeline import Blend, SkewClassifier

X, y = blobs((240, 60))


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def test_lightgbm_is_never_asked_for_two_numbers_of_threads_at_once(monkeypatch):
    models = [LightGBM(n_estimators=2, n_jobs=threads).fit(X, y) for threads in (1, 1, 3)]
    under_way, overlaps, lock, predict = [], [], threading.Lock(), lightgbm.Booster.predict

    def slowly(booster, rows, num_threads, **keys):
        with lock:
            under_way.append(num_threads)
            overlaps.append(tuple(under_way))
        time.sleep(0.01)
        under_way.remove(num_threads)
        return predict(booster, rows, num_threads=1, **keys)

    monkeypatch.setattr(lightgbm.Booster, "predict", slowly)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda model: model.predict_proba(X), models * 6))
    assert all(len(set(counts)) == 1 for counts in overlaps)
    assert {1, 3} == {counts[0] for counts in overlaps}


def test_the_boosters_of_a_blend_score_alike_however_many_threads_fitted_it():
    blend = Blend(epochs=1, n_estimators=5, trust=0, n_jobs=12, random_state=0).fit(X, y)
    assert {model.n_jobs for bags in blend.models_ for model in bags if isinstance(model, LightGBM)} == {1}


@pytest.mark.parametrize("model", [Blend(epochs=1, n_estimators=5, trust=0), RandomForest(n_estimators=20)])
def test_threads_get_the_same_probabilities_and_leave_the_callers_filters(model):
    classifier = SkewClassifier(model=model, random_state=0).fit(X, y)
    expected = classifier.predict_proba(X)
    warnings.filterwarnings("error", "the caller's own")
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(classifier.predict_proba, [X] * 40):
            np.testing.assert_array_equal(found, expected)
    assert warnings.filters == before


def test_overlapping_blocks_leave_the_callers_number_of_threads():
    with threadpool_limits(2, "blas"):
        before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None), second.__exit__(None, None, None)
        assert threadpool_info() == before

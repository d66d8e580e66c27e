"""Real rows come back as themselves, also where they encode alike."""

import numpy as np
import pytest
from imblearn import combine, over_sampling, under_sampling
from tables import blobs

from skewlab import resamplers
from skewlab.data.rows import Rows
from skewlab.resamplers.adapter import as_balancer

RNG = np.random.default_rng(0)
LABELS = (RNG.random(400) < 0.2).astype(int)
# An identifier, most of whose values share one code, and a number with few values.
ROWS = Rows(np.c_[np.arange(400), 3 * LABELS + RNG.integers(4, size=400)].astype(float), np.array([400, 0]))


class Picks:
    def __init__(self, indices, dtype=float):
        self.indices, self.dtype = indices, dtype

    def fit_resample(self, X, y):
        return X[self.indices].astype(self.dtype), y[self.indices]


def resample(sampler, rows=ROWS, labels=LABELS):
    return as_balancer(sampler).resample(rows, labels, np.unique(labels))


@pytest.mark.parametrize(
    "sampler",
    [
        resamplers.SMOTEENN(random_state=0),
        resamplers.SMOTETomek(random_state=0),
        resamplers.SMOTEIPF(random_state=0),
        combine.SMOTEENN(random_state=0),
        combine.SMOTETomek(random_state=0),
        over_sampling.SMOTE(random_state=0),
        Picks(np.arange(400)[::-1], np.float32),
    ],
    ids=lambda sampler: type(sampler).__name__,
)
def test_no_real_row_stands_in_for_another(sampler):
    result = resample(sampler)
    real = result.origin[result.origin >= 0]
    assert len(set(real)) == len(real)
    safe = (ROWS.values[:, 0] >= 64) & (ROWS.values[:, 1] < 3)  # they encode alike, far from the other class
    assert set(np.flatnonzero(safe)) <= set(real)
    np.testing.assert_array_equal(result.rows.values[result.origin >= 0], ROWS.values[real])


@pytest.mark.parametrize("sampler", [under_sampling.RandomUnderSampler, over_sampling.RandomOverSampler])
def test_a_librarys_choice_of_rows_is_kept_exactly(sampler):
    expected = sampler(random_state=0).fit_resample(ROWS.values, LABELS)[0]
    result = resample(sampler(random_state=0))
    np.testing.assert_array_equal(result.rows.values, expected)
    np.testing.assert_array_equal(result.origin, expected[:, 0])


def test_a_sampler_that_only_repeats_rows_makes_no_synthetic_one():
    result = resample(Picks(np.tile(np.arange(400), 2)))
    assert result.origin[:400].tolist() == list(range(400))
    assert np.bincount(result.origin).tolist() == [2] * 400


def test_a_small_class_that_is_left_untouched_is_marked_unless_the_user_chose_that():
    X, y = blobs((100, 50, 20, 10))
    rows = Rows(X, np.zeros(4, int))
    result = resample(Picks(np.r_[np.arange(180), np.flatnonzero(y == 1)]), rows, y)
    assert result.fell_back
    assert [note.split('"')[1] for note in result.notes] == ["2", "3"]
    for sampler in (over_sampling.ADASYN(), over_sampling.SMOTE(sampling_strategy={1: 100}), combine.SMOTEENN()):
        assert "untouched" not in str(resample(sampler.set_params(random_state=0), rows, y).notes)

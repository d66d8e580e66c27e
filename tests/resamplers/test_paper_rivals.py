import numpy as np
import pytest
from tables import blobs

from skewlab.resamplers import MWMOTE, SMOTE, SMOTEIPF, PolynomFitSMOTE, ProWSyn
from skewlab.resamplers.mwmote import selection_weights
from skewlab.resamplers.prowsyn import proximity_levels


def made(sampler, minority, majority, count):
    """The new rows, given the two classes as values of one feature."""
    X, y = np.r_[majority, minority][:, None].astype(float), np.repeat([0, 1], [len(majority), len(minority)])
    new_X, _ = sampler.set_params(sampling_strategy={1: len(minority) + count}, random_state=0).fit_resample(X, y)
    return new_X[len(X) :, 0]


def test_prowsyn_peels_levels_from_the_border_and_the_last_takes_the_rest():
    minority = np.array([[5.0], [1], [2], [7], [3], [4], [6]])
    assert proximity_levels(minority, np.array([[0.0], [-1]]), 2, 3).tolist() == [2, 0, 0, 2, 1, 1, 2]


def test_prowsyn_stays_within_levels_whose_weights_fall_by_the_decay():
    new = made(ProWSyn(k_neighbors=2, levels=2), [1, 2, 5, 6, 7], -np.arange(5000), 4000)
    assert not ((new > 2) & (new < 5)).any()
    assert (new <= 2).mean() == pytest.approx(2 / (2 + 3 / np.e), abs=0.02)


@pytest.mark.parametrize(
    ("topology", "count", "expected"),
    [
        ("star", 6, [5 / 3, 10 / 3, 11 / 3, 13 / 3, 22 / 3, 29 / 3]),  # thirds of the way to the mean, 5
        ("bus", 4, [1, 2, 6, 9]),
        ("curve", 5, [0, 0.75, 3, 6.75, 12]),  # the parabola through the three rows
    ],
)
def test_polynom_fit_worked_by_hand(topology, count, expected):
    new = made(PolynomFitSMOTE(topology=topology), [0, 3, 12], 100 + np.arange(20), count)
    np.testing.assert_allclose(np.sort(new), expected, atol=1e-9)


def test_polynom_fit_mesh_joins_every_pair():
    new = made(PolynomFitSMOTE(topology="mesh"), [0, 3, 12], 100 + np.arange(50), 33)
    expected = np.concatenate([np.linspace(*ends, 13)[1:-1] for ends in [(0, 3), (0, 12), (3, 12)]])
    np.testing.assert_allclose(np.sort(new), np.sort(expected), atol=1e-9)


def test_mwmote_weights_are_the_papers_sums():
    rng = np.random.default_rng(0)
    border, minority, expected = rng.normal(size=(7, 2)), rng.normal(size=(9, 2)), np.zeros(9)
    for row in border:
        distances = np.linalg.norm(minority - row, axis=1)
        closeness = np.where(distances <= np.sort(distances)[3], np.minimum(2 / distances, 5) / 5 * 2, 0)
        expected += closeness * closeness / closeness.sum()
    weights = selection_weights(border, minority, 4, 5)
    np.testing.assert_allclose(weights / weights.sum(), expected / expected.sum())


def test_mwmote_makes_no_row_from_noise_and_none_between_clusters():
    new = made(MWMOTE(), [-11, -12, -13, 0.01, 11, 12, 13], np.linspace(-5, 5, 300), 200)
    assert ((abs(new) >= 11) & (abs(new) <= 13)).all()
    assert 0.2 < (new > 0).mean() < 0.8


def test_smote_ipf_drops_wrong_labels_and_keeps_the_rest_of_smotes_rows():
    X, y = blobs((300, 60), gap=12)
    wrong = np.flatnonzero(y == 1)[:4]
    y[wrong] = 0
    sampler = SMOTEIPF(random_state=0)
    kept = sampler.fit_resample(X, y)[0]
    np.testing.assert_array_equal(kept, np.delete(SMOTE(random_state=0).fit_resample(X, y)[0], wrong, axis=0))
    assert sampler.origin_[sampler.origin_ >= 0].tolist() == np.delete(np.arange(360), wrong).tolist()

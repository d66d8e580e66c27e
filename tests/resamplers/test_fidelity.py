import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from skewlab.resamplers.fidelity import fidelity


def test_a_square_against_a_diagonal_worked_by_hand():
    real = np.array([[-1.0, -1, 7], [-1, 1, 7], [1, -1, 7], [1, 1, 7]])
    assert fidelity(real, np.array([[1.0, -2, 7], [3, 2, 7]])) == pytest.approx(
        {
            "mean_gap": 1,
            "spread_ratio": 1.5,
            "least_spread_ratio": 1,
            "greatest_spread_ratio": 2,
            "correlation_gap": 1,
            "distance_to_real": (1 + 5**0.5) / 2,
            "distance_among_real": 2,
        }
    )


@given(seed=st.integers(0, 1000), features=st.integers(2, 6))
def test_correlations_and_distances_are_numpys_and_scipys(seed, features):
    real, made = np.random.default_rng(seed).normal(size=(2, 30, features))
    figures, gaps = fidelity(real, made), abs(np.corrcoef(real.T) - np.corrcoef(made.T))
    assert figures["correlation_gap"] == pytest.approx(gaps.sum() / (features * (features - 1)))
    assert figures["distance_to_real"] == pytest.approx(cdist(made, real).min(1).mean())
    assert figures["distance_among_real"] == pytest.approx(np.sort(cdist(real, real))[:, 1].mean())


def test_what_is_undefined_is_left_out():
    assert fidelity(np.ones((3, 2)), np.ones((5, 2))) == {}
    assert "correlation_gap" not in fidelity(np.array([[0.0], [1]]), np.array([[0.5]]))


def test_rows_that_collapsed_to_a_point_have_no_spread_and_no_correlation():
    figures = fidelity(np.array([[0.0, 0], [1, 1]]), np.full((3, 2), 0.1))
    assert (figures["spread_ratio"], figures["correlation_gap"]) == pytest.approx((0, 1))

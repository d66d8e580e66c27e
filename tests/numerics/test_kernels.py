import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel

from skewlab.numerics.kernels import discrepancy, kernel_gamma, mean_kernel


def test_the_mean_kernel_is_scikit_learns_across_blocks():
    points, others = np.split(np.random.default_rng(0).normal(size=(2100, 3)), [1100])
    np.testing.assert_allclose(mean_kernel(points, others, 0.4), rbf_kernel(points, others, 0.4).mean(1))


def test_the_width_is_in_units_of_the_distance_between_rows():
    points = np.random.default_rng(0).normal(size=(60, 4)) * [1, 2, 3, 0]
    assert kernel_gamma(points, 0.5) == pytest.approx(4 / cdist(points, points, "sqeuclidean").mean())


def test_the_discrepancy_of_two_normal_samples_is_near_its_closed_form():
    first, second = np.random.default_rng(0).normal(size=(2, 1500, 1))
    spread = 1 + 4 * 0.5  # E exp(-gamma z²) = exp(-gamma m² / spread) / sqrt(spread), for z ~ N(m, 2)
    expected = 2 * (1 - np.exp(-0.5 * 2**2 / spread)) / np.sqrt(spread)
    assert discrepancy(first, second + 2, 0.5) == pytest.approx(expected, rel=0.06)


def test_small_samples_of_one_distribution_have_no_discrepancy_on_average():
    samples = np.random.default_rng(0).normal(size=(500, 15, 2))
    assert abs(np.mean([discrepancy(sample[:5], sample[5:], 0.25) for sample in samples])) < 0.01

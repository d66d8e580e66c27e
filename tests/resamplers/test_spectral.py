import numpy as np
import pytest
from imblearn.under_sampling import RandomUnderSampler
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from skewlab.data.errors import Refusal
from skewlab.numerics.kernels import kernel_gamma
from skewlab.resamplers import SpectralUnderSampler
from skewlab.resamplers.herding import herd, spread_choice
from skewlab.resamplers.spectral_clusters import spectral_clusters


def test_the_papers_quotas_and_rows_worked_by_hand():
    near, far, minority = 1 + np.arange(12) / 100, 4 + np.arange(6) / 100, np.zeros(6)
    X, y = np.r_[near, far, minority][:, None], np.repeat([0, 1], [18, 6])
    width = np.sqrt(10 / (2 * X.var()))  # makes the kernel exp(-d² / 10) in the units of X
    sampler = SpectralUnderSampler(n_clusters=2, keep="nearest", kernel_width=width, random_state=0)
    sampler.fit_resample(X, y)
    # Distances: 2 - 2 exp(-1.055² / 10) = 0.21 and 2 - 2 exp(-4.025² / 10) = 1.60. Times the sizes, 2.53 and 9.63,
    # which share 6 rows as 1.25 and 4.75.
    clusters = sampler.details_["clusters"]["0"]
    found = sorted(zip(clusters["sizes"], clusters["distances"], clusters["quotas"], strict=True))
    np.testing.assert_allclose(found, [(6, 1.60, 5), (12, 0.21, 1)], atol=0.005)
    assert sampler.sample_indices_.tolist() == [0, 12, 13, 14, 15, 16, *range(18, 24)]


@pytest.mark.parametrize("seed", range(3))
def test_exact_clusters_are_those_of_a_plain_eigendecomposition(seed):
    points, _ = make_blobs([90, 50, 30], centers=[[0, 0], [4, 0], [0, 5]], random_state=seed)
    kernel = rbf_kernel(points, gamma=0.3)
    root = np.diag(kernel.sum(1) ** -0.5)
    vectors = np.linalg.eigh(np.eye(len(points)) - root @ kernel @ root)[1][:, :3]
    plain = KMeans(3, n_init=10, random_state=0).fit_predict(normalize(vectors))
    assert adjusted_rand_score(plain, spectral_clusters(points, 3, 0.3, 1000, seed)) == 1


@pytest.mark.parametrize("features", [5, 20])
def test_approximate_clusters_agree_with_the_exact(features):
    points, _ = make_blobs([500, 300, 200, 100, 100], features, random_state=0)
    gamma = kernel_gamma(points, SpectralUnderSampler().kernel_width)
    exact, approximate = (spectral_clusters(points, 5, gamma, landmarks, 0) for landmarks in (len(points), 150))
    assert adjusted_rand_score(exact, approximate) >= 0.95


def test_a_row_far_from_every_landmark_joins_the_nearest_cluster():
    points = np.r_[np.linspace(0, 1, 500), np.linspace(10, 11, 500), -500, 500][:, None]
    cluster = spectral_clusters(points, 2, 1.0, 20, 0)
    assert cluster[0] == cluster[-2] != cluster[-1] == cluster[500]


def test_each_herded_point_is_the_one_that_leaves_the_least_discrepancy():
    points, chosen = np.random.default_rng(0).normal(size=(40, 2)), []
    kernel = rbf_kernel(points, gamma=0.7)
    for _ in range(12):
        trials = [[*chosen, row] for row in range(40) if row not in chosen]
        chosen = min(trials, key=lambda rows: kernel[np.ix_(rows, rows)].mean() - 2 * kernel[rows].mean())
    assert herd(points, 12, 0.7).tolist() == chosen


@pytest.mark.parametrize("count", [0, 1, 700, 1700, 1701])
def test_a_choice_over_several_pools_has_no_row_twice(count):
    rng = np.random.default_rng(0)
    assert len(set(spread_choice(rng.integers(5, size=(1701, 2)).astype(float), count, 1.0, rng))) == count


def test_the_default_leaves_out_the_border_and_stands_for_the_rest():
    y = np.repeat([0, 1], [600, 40])
    X = np.random.default_rng(0).normal(size=(640, 2)) + 2 * y[:, None]
    X = (X - X.mean(0)) / X.std(0)
    sampler = SpectralUnderSampler(random_state=0)
    new_X, new_y = sampler.fit_resample(X, y)
    border = {row for row in cdist(X[y == 1], X).argsort(1)[:, 1:3].flat if y[row] == 0}
    assert len(border) > 5
    assert not border & set(sampler.sample_indices_)
    gaps = [cdist(X[y == 0], kept).min(1).mean() for kept in (new_X[new_y == 0], *np.split(X[:400], 10))]
    assert gaps[0] < min(gaps[1:])


@pytest.mark.parametrize("keep", ["spread", "nearest"])
@pytest.mark.parametrize(
    ("counts", "strategy"),
    [((90, 30), 0.5), ((31, 30), "auto"), ((90, 60, 20), "majority"), ((90, 60, 20), {0: 45, 2: 3})],
)
def test_the_sampling_strategy_is_imbalanced_learns(keep, counts, strategy):
    y = np.repeat(np.arange(len(counts)), counts)
    X = np.random.default_rng(0).normal(size=(len(y), 3))
    ours = SpectralUnderSampler(keep=keep, sampling_strategy=strategy, landmarks=40, random_state=0).fit_resample(X, y)
    theirs = RandomUnderSampler(sampling_strategy=strategy).fit_resample(X, y)
    assert np.bincount(ours[1]).tolist() == np.bincount(theirs[1]).tolist()
    assert len(np.unique(ours[0], axis=0)) == len(ours[0])


def test_rows_that_are_all_alike_are_still_cut():
    _, new_y = SpectralUnderSampler(random_state=0).fit_resample(np.ones((50, 2)), np.repeat([0, 1], [44, 6]))
    assert np.bincount(new_y).tolist() == [6, 6]


def test_it_says_when_there_is_nothing_to_cut():
    with pytest.warns(UserWarning, match="rows are unchanged"):
        SpectralUnderSampler().fit_resample(np.arange(8.0)[:, None], [0, 1] * 4)


def test_an_exact_solution_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(Refusal, match=r"resampler\.landmarks"):
        SpectralUnderSampler(landmarks=10**6).check_size(np.array([90_000, 100]), 5)

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from skewlab.resamplers import ClusterSMOTE, cluster_smote


def test_the_majority_becomes_its_centroids_and_the_minority_is_interpolated():
    X = np.array([0, 1, 2, 3, 20, 21, 22, 23, 50, 51], float)[:, None]
    y = np.repeat([0, 1], [8, 2])
    new_X, new_y = ClusterSMOTE(meet=0, random_state=0).fit_resample(X, y)
    np.testing.assert_allclose(np.sort(new_X[new_y == 0, 0]), [1.5, 21.5])
    new_X, new_y = ClusterSMOTE(random_state=0).fit_resample(X, y)
    assert np.bincount(new_y).tolist() == [4, 4]
    made = np.setdiff1d(new_X[new_y == 1], [50, 51])
    assert len(made) == 2
    assert ((made > 50) & (made < 51)).all()


@pytest.mark.parametrize(
    ("counts", "settings", "expected"),
    [
        ((160, 10), {"meet": 1}, [160, 160]),
        ((160, 10), {"sampling_strategy": 0.5}, [40, 20]),
        ((160, 10), {"sampling_strategy": 0.1}, [100, 10]),
        ((160, 10), {"sampling_strategy": {1: 70}}, [40, 70]),
        ((160, 10), {"sampling_strategy": {0: 170, 1: 70}}, [170, 70]),
        ((160, 80, 20, 10), {}, [40, 40, 40, 40]),
        ((160, 80, 20, 10), {"sampling_strategy": "minority"}, [40, 40, 20, 40]),
    ],
)
def test_the_classes_meet_where_they_are_told_to(counts, settings, expected):
    y = np.repeat(np.arange(len(counts)), counts)
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    assert np.bincount(ClusterSMOTE(random_state=0, **settings).fit_resample(X, y)[1]).tolist() == expected


def test_centroids_found_by_region_are_nearly_as_good_as_those_of_one_run(monkeypatch):
    monkeypatch.setattr(cluster_smote, "MOST_PAIRS", 5000)
    points = np.random.default_rng(0).normal(size=(2000, 3))
    centres = cluster_smote.centroids(points, 150, 0)
    assert centres.shape == (150, 3)
    inertia = cdist(points, centres, "sqeuclidean").min(1).sum()
    assert inertia < 1.15 * KMeans(150, init="random", n_init=1, random_state=0).fit(points).inertia_
    assert cluster_smote.centroids(np.ones((2000, 3)), 150, 0).tolist() == [[1, 1, 1]] * 150


def test_it_says_when_the_classes_already_meet():
    with pytest.warns(UserWarning, match="already have the wanted sizes"):
        ClusterSMOTE().fit_resample(np.arange(8.0)[:, None], [0, 1] * 4)

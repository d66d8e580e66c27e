import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import StandardScaler
from tables import blobs

from skewlab.models import KNN
from skewlab.numerics.neighbours import FEWEST_POINTS, Neighbours, nearest
from skewlab.numerics.threads import one_thread

SPOILERS = {
    "plain": lambda points, rng: points,
    "far from the origin": lambda points, rng: points + 1000,
    "two distant clumps": lambda points, rng: points + 3000 * rng.integers(2, size=(len(points), 1)),
    "an outlier": lambda points, rng: np.r_[points[:1] * 1e6, points[1:]],
    "near copies": lambda points, rng: points[rng.integers(900, size=len(points))] + 1e-4 * points,
    "some copies": lambda points, rng: np.r_[points[:100], points[:-100]],
    "few values": lambda points, rng: points.round(),
}


@settings(max_examples=40)
@given(st.sampled_from(list(SPOILERS)), st.integers(0, 700), st.sampled_from([7, 20]), st.integers(1, 24))
def test_the_places_are_those_that_scikit_learn_finds(spoiler, extra, features, k):
    rng = np.random.default_rng(extra)
    points = SPOILERS[spoiler](rng.normal(size=(FEWEST_POINTS + extra, features)), rng)
    with one_thread():
        found, expected = (
            search(n_neighbors=k).fit(points).kneighbors(points[:300], return_distance=False)
            for search in (Neighbours, NearestNeighbors)
        )
    np.testing.assert_array_equal(found, expected)


def test_without_ties_the_slow_search_is_all_but_spared():
    rng, asked = np.random.default_rng(0), []
    points, queries = rng.normal(size=(5001, 20)), rng.normal(size=(400, 20))

    def exact(doubtful):
        asked.extend(doubtful)
        return cdist(doubtful, points).argsort()[:, :5]

    np.testing.assert_array_equal(nearest(points, queries, 5, exact), cdist(queries, points).argsort()[:, :5])
    assert len(asked) <= 4


@pytest.mark.parametrize("rows", [50, 2500])
def test_a_point_is_not_its_own_neighbour_even_among_copies(rows):
    points = np.random.default_rng(0).normal(size=(rows, 16))
    points[:10] = points[0]
    with one_thread():
        found, expected = (
            search(n_neighbors=3).fit(points).kneighbors(return_distance=False)
            for search in (Neighbours, NearestNeighbors)
        )
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_knn_votes_as_scikit_learns_does_on_a_large_table(weights):
    X, y = blobs((2000, 500, 300), features=18)
    scaled = StandardScaler().fit(X).transform
    queries = X[::7] + 0.3
    expected = KNeighborsClassifier(weights=weights).fit(scaled(X), y).predict_proba(scaled(queries))
    np.testing.assert_allclose(KNN(weights=weights).fit(X, y).predict_proba(queries), expected)

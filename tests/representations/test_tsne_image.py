from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from skewlab.data.errors import Refusal
from skewlab.representations import TSNEImage, tsne_image
from skewlab.representations.tsne_image import nearest_free_pixels


def places(images):
    """The row and column of each feature."""
    return np.array([np.argwhere(images.pixels_[0] == feature)[0] for feature in range(images.n_features_in_)])


@pytest.mark.parametrize(("features", "size"), [(1, None), (2, None), (3, None), (16, 4), (30, 120), (160, None)])
@pytest.mark.parametrize("constant", [False, True])
def test_no_feature_loses_its_pixel(features, size, constant):
    X = np.ones((20, features)) if constant else np.random.default_rng(0).normal(size=(20, 1)).repeat(features, 1)
    pixels = TSNEImage(size=size, random_state=0).fit(X).pixels_
    assert sorted(pixels[pixels < features]) == list(range(features))


@pytest.mark.parametrize("cells", ["embedded", "zscore", "log"])
def test_features_that_vary_together_lie_together(cells):
    rng, group = np.random.default_rng(0), np.arange(24) % 3
    X = rng.normal(size=(200, 3))[:, group] + 0.2 * rng.normal(size=(200, 24))
    found = places(TSNEImage(size=40, cells=cells, random_state=0).fit(X))
    nearest = (cdist(found, found) + 1e9 * np.eye(24)).argmin(1)
    assert (group[nearest] == group).all()


def test_the_papers_scalings_worked_by_hand():
    X, new = np.array([[-1.0, 0], [1, 7]]), np.array([[2.0, 1], [-5, 99]])
    logs = TSNEImage(cells="log").fit(X)
    # The shifts are 1 and 0, and the largest training value is log(1 + 7).
    np.testing.assert_allclose(logs.transform(new)[:, 0, *places(logs).T], [[2 / 3, 1 / 3], [0, 1]], rtol=1e-6)
    scores = TSNEImage(cells="zscore").fit(X)
    image = scores.transform(new)[0, 0]
    np.testing.assert_allclose(image[*places(scores).T], [2, -2.5 / 3.5], rtol=1e-6)
    assert np.count_nonzero(image) == 2


@pytest.mark.parametrize(("rows", "cells"), [(1999, "zscore"), (2000, "embedded")])
def test_the_default_cells_follow_the_number_of_rows(rows, cells):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    np.testing.assert_array_equal(TSNEImage().fit_transform(X), TSNEImage(cells=cells).fit_transform(X))


def test_the_assignment_moves_the_points_least():
    points, grid = np.random.default_rng(0).random((4, 2)), np.argwhere(np.ones((2, 3)))
    least = min(((grid[list(chosen)] - points) ** 2).sum() for chosen in permutations(range(6), 4))
    assert ((nearest_free_pixels(points, np.zeros(2, int), np.array([2, 3])) - points) ** 2).sum() == pytest.approx(
        least
    )


@pytest.mark.parametrize("count", [150, 289])
def test_an_assignment_in_parts_gives_distinct_pixels_less_than_a_pixel_farther(monkeypatch, count):
    points, corner, shape = np.random.default_rng(0).beta(2, 4, (count, 2)) * 16, np.zeros(2, int), np.full(2, 17)
    whole = nearest_free_pixels(points, corner, shape)
    monkeypatch.setattr(tsne_image, "MAX_PAIRS", 3000)
    parts = nearest_free_pixels(points, corner, shape)
    assert len(np.unique(parts, axis=0)) == count
    assert ((parts >= 0) & (parts < 17)).all()
    assert np.linalg.norm(parts - points, axis=1).mean() < 1 + np.linalg.norm(whole - points, axis=1).mean()


@pytest.mark.parametrize(
    ("size", "features", "message"),
    [(5, 26, "no pixel for each of 26 features.*from 6 to"), (2000, 26, "memory"), (None, 30_000, "at most 20,000")],
)
def test_an_image_that_cannot_be_made_is_refused(size, features, message):
    with pytest.raises(Refusal, match=message):
        TSNEImage(size=size).check_size(np.array([50, 50]), features)

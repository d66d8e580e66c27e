import math

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from skewlab.models.image_network import Embedding, Painter
from skewlab.representations import DataShuffle


@given(st.integers(1, 40), st.integers(1, 3), st.integers(1, 4), st.integers(0, 99))
def test_each_tile_holds_each_feature_once(features, tiles, channels, seed):
    X = np.random.default_rng(seed).normal(size=(5, features))
    images = DataShuffle(tiles=tiles, channels=channels, cells="zscore", random_state=seed).fit_transform(X)
    side = math.ceil(math.sqrt(features))
    assert images.shape == (5, channels, tiles * side, tiles * side)
    expected = np.sort(np.pad(StandardScaler().fit_transform(X), ((0, 0), (0, side * side - features))))
    for channel, down, across in np.ndindex(channels, tiles, tiles):
        tile = images[:, channel, down * side : (down + 1) * side, across * side : (across + 1) * side]
        np.testing.assert_allclose(np.sort(tile.reshape(5, -1)), expected, atol=1e-6)


def test_tiles_differ_from_each_other_and_not_between_rows_or_calls():
    X = np.random.default_rng(0).normal(size=(6, 17))
    shuffle = DataShuffle(tiles=2, random_state=0).fit(X)
    assert (
        len({shuffle.pixels_[c, y : y + 5, x : x + 5].tobytes() for c in range(3) for y in (0, 5) for x in (0, 5)})
        == 12
    )
    np.testing.assert_array_equal(shuffle.transform(X)[3], shuffle.transform(X[3:4])[0])


def test_a_network_sees_the_images_that_transform_gives():
    X = np.random.default_rng(0).normal(size=(6, 7))
    shuffle = DataShuffle(tiles=2, cells="zscore", random_state=0).fit(X)
    codes = torch.tensor(shuffle.encode(shuffle.coder_.encode(pd.DataFrame(X))))
    np.testing.assert_array_equal(Painter(shuffle, 4, 0, 0)(codes), shuffle.transform(X))
    members = Painter(shuffle, 4, 0, 0, members=3)(codes).reshape(6, 3, -1)
    assert not torch.equal(members[:, 0], members[:, 1])
    assert torch.equal(members[:, 0].sort().values, members[:, 2].sort().values)


def test_embedded_codes_by_hand():
    shuffle = DataShuffle().fit(pd.DataFrame({"n": [0, 10, 30, np.nan], "c": ["a", "b", "c", "a"]}))
    new = shuffle.coder_.encode(pd.DataFrame({"n": [15, 99, np.nan], "c": ["b", "new", "a"]}))
    codes = Embedding(shuffle.cells_, 4, 0).expand(torch.tensor(shuffle.encode(new)))
    assert codes[:, 0].tolist() == [[0, 1, 0.25, 0], [0, 1, 1, 0], [1, 0, 0, 0]]  # a gap, then the bins
    assert codes[:, 1].tolist() == [[0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 0]]


def test_a_column_of_mostly_zeros_keeps_its_bins():
    column = np.r_[np.zeros(900), np.arange(1, 101)][:, None]
    assert DataShuffle(bins=12).fit(column).cells_.edges[0] == pytest.approx([0, *np.linspace(1, 100, 12)])

"""Data-Shuffle images."""

import math

import numpy as np

from skewlab.columns.estimators import seed_of
from skewlab.data.errors import check_limit
from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import Rows
from skewlab.representations.images import Images

MAX_CELLS = 200_000


@parameters
class DataShuffle(Images):
    """Fold each row into square tiles, each with its own fixed permutation of the features.

    Parameters
    ----------
    tiles : int
        A channel is a grid of `tiles` x `tiles` tiles (the paper's n).
    channels : int
        How many channels the image has (C).
    cells : {"auto", "embedded", "zscore", "log"}
        `zscore` and `log` put one scaled value in a cell, as the paper does. With `embedded` a network learns a short
        vector for the cell, and `transform` shows the value's position among the bins. `auto` is `embedded` from
        2,000 training rows, and `zscore` below.
    bins : int
        How many quantile bins an embedded number has.
    random_state : int, RandomState or None
        Seeds the permutations.

    References
    ----------
    Xu, Jiao, Zhang and Chen, Computer Engineering 49(2), 2023.

    Examples
    --------
    >>> import numpy as np
    >>> DataShuffle(tiles=2, random_state=0).fit_transform(np.eye(17)).shape
    (17, 3, 10, 10)
    """

    tiles: Count = 1
    channels: Count = 3

    def check_size(self, counts: np.ndarray, features: int) -> None:
        cells = self.channels * (self.tiles * math.ceil(math.sqrt(features))) ** 2
        check_limit(self, MAX_CELLS, cells, "cells in an image", "Lower representation.tiles or .channels.")

    def _place(self, rows: Rows) -> np.ndarray:
        features, tiles = len(rows.levels), self.tiles
        side = math.ceil(math.sqrt(features))
        cells = np.tile(np.arange(side * side).clip(max=features), (self.channels, tiles, tiles, 1))
        shuffled = np.random.default_rng(seed_of(self.random_state)).permuted(cells, axis=-1)
        grid = shuffled.reshape(self.channels, tiles, tiles, side, side).transpose(0, 1, 3, 2, 4)
        return grid.reshape(self.channels, tiles * side, tiles * side)

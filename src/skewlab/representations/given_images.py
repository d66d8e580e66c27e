"""Images that were made elsewhere."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import Rows
from skewlab.representations.cells import ScaledCells
from skewlab.representations.images import Images


@parameters
class GivenImages(Images):
    """Rows that are flattened images of this `shape`, only centred: how a network takes a 4-D array."""

    shape: Sequence[Count] = (1, 1, 1)

    def learn(self, rows: Rows) -> Self:
        zeros = np.zeros(len(rows.levels))
        self.cells_ = ScaledCells(log=False, fill=zeros, shift=zeros, scale=zeros + 1).centred_on(rows)
        self.pixels_ = np.arange(len(rows.levels)).reshape(self.shape)
        return self

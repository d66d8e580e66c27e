"""The base of the representations that give images."""

from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.utils import Tags

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import Rows
from skewlab.representations.base import Representation
from skewlab.representations.cells import BinnedCells, ScaledCells

CellKind = Literal["auto", "embedded", "zscore", "log"]
MIN_ROWS_TO_EMBED = 2000  # training rows from which `auto` embeds the cells; on fewer, z-scores do better


@parameters
class Images(Representation):
    """The features' codes and a map from features to pixels. A network gathers each batch's images from them.

    Attributes
    ----------
    cells_ : ScaledCells or BinnedCells
        Encodes the features.
    pixels_ : ndarray of shape (channels, height, width)
        The feature at each pixel; the number of features where there is none.
    """

    gives: ClassVar[str] = "images"

    cells: CellKind = "embedded"
    bins: Count = 12
    random_state: Any = None

    def learn(self, rows: Rows) -> Self:
        embedded = self.cells == "embedded" or (self.cells == "auto" and len(rows) >= MIN_ROWS_TO_EMBED)
        self.cells_: BinnedCells | ScaledCells = (
            BinnedCells.fit(rows, self.bins) if embedded else ScaledCells.fit(rows, self.cells == "log")
        )
        self.pixels_ = self._place(rows)
        return self

    def encode(self, rows: Rows) -> np.ndarray:
        return self.cells_.encode(rows)

    def show(self, rows: Rows) -> np.ndarray:
        return np.pad(self.cells_.pixel_values(rows), ((0, 0), (0, 1)))[:, self.pixels_]

    def _place(self, rows: Rows) -> np.ndarray:
        """Lay the features out on the image, and return what becomes `pixels_`."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

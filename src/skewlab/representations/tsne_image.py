"""t-SNE images."""

import math
from typing import ClassVar

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale

from skewlab.columns.estimators import seed_of
from skewlab.data.errors import Refusal
from skewlab.data.parameters import Count, Positive, parameters
from skewlab.data.rows import Rows
from skewlab.numerics.threads import one_thread
from skewlab.representations.cells import BinnedCells
from skewlab.representations.images import CellKind, Images

MAX_TSNE_VALUES = 5_000_000  # t-SNE gets a subsample of the rows of a larger table
MAX_EXACT_FEATURES = 150  # up to here, exact t-SNE is quicker than Barnes-Hut
MAX_PAIRS = 2_000_000  # features times pixels in one linear assignment


@parameters
class TSNEImage(Images):
    """A grey image in which features that vary together lie near each other, each on a pixel of its own.

    t-SNE with cosine distance, run on the transposed training table, gives each feature a point.

    Parameters
    ----------
    size : int or None
        The side of the image; None takes about two pixels a feature. The paper's is 120.
    cells : {"auto", "embedded", "zscore", "log"}
        `zscore` and `log` put one scaled value in a pixel, as the paper does. With `embedded` a network learns a short
        vector for the pixel, and `transform` shows the value's position among the bins. `auto` is `embedded` from
        2,000 training rows, and `zscore` below.
    bins : int
        How many quantile bins an embedded number has.
    perplexity : float
        Of t-SNE; at most a third of the other features.
    random_state : int, RandomState or None
        Seeds t-SNE.

    Attributes
    ----------
    points_ : ndarray of shape (features, 2)
        Where t-SNE put each feature, in pixels, before each was moved to a free one.

    References
    ----------
    Huang, Chen, Chen and Zeng, Journal of Hebei Normal University, 2023.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> TSNEImage(random_state=0).fit_transform(load_wine().data).shape
    (178, 1, 6, 6)
    """

    most_features: ClassVar[int] = 20_000
    largest_size: ClassVar[int] = 256

    size: Count | None = None
    cells: CellKind = "auto"
    perplexity: Positive = 30.0

    def check_size(self, counts: np.ndarray, features: int) -> None:
        self._side(features)

    def _side(self, features: int) -> int:
        if features > self.most_features:
            raise Refusal(
                f"TSNEImage takes at most {self.most_features:,} features, not {features:,}. "
                "Use representation=data_shuffle, or fewer features."
            )
        side, least = self.size or math.ceil(math.sqrt(2 * features)), math.ceil(math.sqrt(features))
        if not least <= side <= self.largest_size:
            why = f"has no pixel for each of {features:,} features" if side < least else "takes too much memory"
            raise Refusal(
                f"An image of {side} x {side} {why}. Set representation.size from {least} to {self.largest_size}."
            )
        return side

    def _place(self, rows: Rows) -> np.ndarray:
        features = len(rows.levels)
        side = self._side(features)
        self.points_ = minmax_scale(self._embed(rows).astype(float)) * (side - 1)
        pixels = np.full((1, side, side), features)
        pixels[0, *nearest_free_pixels(self.points_, np.zeros(2, int), np.full(2, side)).T] = np.arange(features)
        return pixels

    def _embed(self, rows: Rows) -> np.ndarray:
        features = len(rows.levels)
        if features < 3:  # every layout of so few is the same
            return np.eye(features, 2)
        values = self.cells_.pixel_values(rows[:: math.ceil(rows.values.size / MAX_TSNE_VALUES)])
        if isinstance(self.cells_, BinnedCells):  # all are positive, so any two features would seem alike
            values -= values.mean(0)
        tsne = TSNE(
            perplexity=min(self.perplexity, max(1.5, (features - 1) / 3)),
            max_iter=500,
            metric="cosine",
            init="random",  # principal components are undefined when the features are constant
            method="exact" if features <= MAX_EXACT_FEATURES else "barnes_hut",
            random_state=seed_of(self.random_state),
        )
        with one_thread():
            return np.asarray(tsne.fit_transform(values.T))


def nearest_free_pixels(points: np.ndarray, corner: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """A different pixel of a rectangle for each point, with the least sum of squared moves.

    A problem too large for that is halved along its longer side, and the points that overfill a half go to the other.
    """
    if len(points) * shape.prod() <= MAX_PAIRS:
        pixels = corner + np.indices(shape.tolist()).reshape(2, -1).T
        return pixels[linear_sum_assignment(cdist(points, pixels, "sqeuclidean"))[1]]
    axis = shape.argmax()
    step = np.where(np.arange(2) == axis, shape // 2, 0)
    first, second = np.where(step, step, shape), shape - step
    inside = (points[:, axis] < corner[axis] + step[axis] - 0.5).sum()
    count = np.clip(inside, len(points) - second.prod(), first.prod())
    low, high = np.split(np.argsort(points[:, axis], kind="stable"), [count])
    placed = np.empty(points.shape, int)
    placed[low] = nearest_free_pixels(points[low], corner, first)
    placed[high] = nearest_free_pixels(points[high], corner + step, second)
    return placed

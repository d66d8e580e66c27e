"""The scale on which a GAN learns one class, and the way back from it."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import kurtosis, rankdata
from sklearn.decomposition import PCA

from skewlab.resamplers.oversampler import NothingToDo

HEAVY_TAIL = 3  # excess kurtosis; a Laplace distribution has this much
MOST_FEATURES = 256
COMPONENTS = 64
ENOUGH_ROWS = 100  # generated ones, to take moments and ranks from
TINY = 1e-9


class GanScale:
    """Z-scores by the mean and variance of the rows to learn, without the features that are constant in them.

    More than `MOST_FEATURES` are learned as principal components, since a generator's rows span no more directions
    than its last hidden layer has units.

    Parameters
    ----------
    learned
        The rows to learn.
    real
        The real ones among them.
    keep_spread
        Interpolated rows are narrower than real ones, and a GAN's narrower again. So give each generated feature the
        real rows' mean and variance. A GAN also drops the few far values that make up most of a heavy tail's spread.
        So learn such a feature as normal scores, and give a generated row the real value of its own rank.
    seed
        For the principal components.

    Attributes
    ----------
    scores
        `learned` on this scale.
    """

    def __init__(self, learned: np.ndarray, real: np.ndarray, keep_spread: bool, seed: int) -> None:
        self.template, self.varying = real[0], np.ptp(real, axis=0) > TINY
        if not self.varying.any():
            raise NothingToDo("its rows are all the same")
        values, ordered = learned[:, self.varying], np.sort(real[:, self.varying], axis=0)
        self.moments = (ordered.mean(0), ordered.std(0)) if keep_spread else None
        many_valued = (np.diff(ordered, axis=0) > 0).sum(0) > 1  # a 0/1 code has no tail
        self.ranked = keep_spread & many_valued & (kurtosis(ordered - ordered[0]) > HEAVY_TAIL)
        self.quantiles = ordered[:, self.ranked]
        values[:, self.ranked] = ndtri((rankdata(values[:, self.ranked], axis=0) - 0.5) / len(values))
        self.mean, self.deviation = values.mean(0), values.std(0)
        self.scores = (values - self.mean) / self.deviation
        self.axes = None
        if values.shape[1] > MOST_FEATURES:
            pca = PCA(min(COMPONENTS, len(real) - 1), svd_solver="randomized", random_state=seed)
            components = pca.fit_transform(self.scores)
            lengths = components.std(0).clip(TINY)
            self.scores, self.axes = components / lengths, lengths[:, None] * pca.components_

    def restore(self, scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Generated rows, at least `ENOUGH_ROWS` of them, on the scale of the real ones."""
        values = (scores if self.axes is None else scores @ self.axes) * self.deviation + self.mean
        if self.moments:
            values = (values - values.mean(0)) / values.std(0).clip(TINY) * self.moments[1] + self.moments[0]
        real_shares = (np.arange(len(self.quantiles)) + 0.5) / len(self.quantiles)
        for column, quantiles in zip(np.flatnonzero(self.ranked), self.quantiles.T, strict=True):
            shares = (np.arange(len(values)) + rng.random(len(values))) / len(values)
            values[np.argsort(values[:, column], kind="stable"), column] = np.interp(shares, real_shares, quantiles)
        rows = np.tile(self.template, (len(values), 1))
        rows[:, self.varying] = values
        return rows

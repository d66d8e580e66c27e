"""Oversampling with a gradient-penalty GAN (OGPG)."""

from typing import Annotated

import numpy as np

from skewlab.data.parameters import Count, Share, parameters
from skewlab.resamplers.adversarial import AdversarialSampler
from skewlab.resamplers.gan import Noise

BelowOne = Annotated[float, "a number of at least 0 and below 1", lambda value: 0 <= value < 1]


@parameters
class OGPG(AdversarialSampler):
    """Drop noisy rows, make part of the missing rows by SMOTE, and the rest by a GAN trained on the enlarged class.

    New rows hold categories of their class, whole numbers in columns of whole numbers, and values in their class's
    range.

    Parameters
    ----------
    k_neighbors : int
        The paper's k: the neighbours that decide whether a row is noise, and those that SMOTE chooses from.
    max_noise : float
        A class keeps all its rows if more than this share of them are noise. 0 drops no row.
    smote_share : float
        The share of the missing rows that SMOTE makes.
    iterations : int
        Updates of each network.
    batch_size : int
        Real rows, and generated ones, in an update.
    widths : sequence of int
        The hidden layers of each network.
    learning_rate : float
        Of Adam, for both networks.
    penalty : float
        The paper's alpha: the weight of E[max(0, |grad D| - 1)²], with D before its sigmoid.
    keep_spread : bool
        Give the GAN's rows the real class's means and variances, and learn heavy-tailed features by rank. The paper
        does neither.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn, and met by the rows that are left after the noise is dropped.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    Attributes
    ----------
    details_ : dict
        `dropped`, the noisy rows of each class; `losses`, of the first GAN's two networks; and for each class the
        `fidelity` of its new rows.

    References
    ----------
    Tao, Wei, Song, Dou and Mu, Journal of University of Shanghai for Science and Technology 45(3), 2023.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(OGPG(iterations=200, random_state=0).fit_resample(X + 5 * y[:, None], y)[1]).tolist()
    [90, 90]
    """

    k_neighbors: Count = 5
    max_noise: Share = 0.1
    smote_share: BelowOne = 0.5

    def _kept_rows(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        if not any(self._wanted.values()) or not self.max_noise:
            return np.arange(len(points))
        kept = self._drop_noise(points, labels)  # step 1
        self._replan(np.bincount(labels), np.bincount(labels[kept]))
        return kept

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        real = points[labels == label]
        interpolated = self._interpolate(points, labels, label, int(self.smote_share * count))  # step 2
        generate = self._train_gan(np.vstack([real, interpolated]), real, label)  # step 3
        return np.vstack([interpolated, generate(count - len(interpolated))])  # step 4

    def _drop_noise(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Leave out each row whose k nearest all have another label, unless its class cannot spare them."""
        noisy = self._other_class_share(points, labels, self.k_neighbors) == 1
        sizes = np.bincount(labels)
        noise = np.bincount(labels[noisy], minlength=len(sizes))
        spared = (noise > self.max_noise * sizes) | (sizes - noise <= self.k_neighbors)
        for label in np.flatnonzero(spared & (noise > 0)):
            self._note(f'Class "{self.classes_[label]}" has too many noisy rows to spare them, and keeps them.')
        self.details_["dropped"] = dict(zip(map(str, self.classes_), np.where(spared, 0, noise).tolist(), strict=True))
        return np.flatnonzero(~noisy | spared[labels])

    def _interpolate(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        """The rows that enlarge the class before the GAN sees it, by SMOTE."""
        return self._smote_rows(points, labels, label, count, self.k_neighbors) if count else points[:0]

    def _noise(self, scores: np.ndarray, rng: np.random.Generator) -> Noise:
        """Normal noise with the enlarged class's mean and variance."""
        mean, deviation = scores.mean(0).astype(np.float32), scores.std(0).astype(np.float32)
        return lambda count: mean + deviation * rng.standard_normal((count, len(mean)), np.float32)

    def _replan(self, before: np.ndarray, after: np.ndarray) -> None:
        """Meet `sampling_strategy` with the rows that are left: a ratio follows the largest class, a count stays."""
        shrink = after.max() / before.max() if isinstance(self.sampling_strategy, str | float) else 1
        for label, count in self._wanted.items():
            self._wanted[label] = max(0, round((before[label] + count) * shrink) - int(after[label]))
        names = self.classes_.tolist()
        self.sampling_strategy_ = {names[label]: count for label, count in self._wanted.items()}

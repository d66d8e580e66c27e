"""LGOS-style oversampling."""

import numpy as np

from skewlab.data.parameters import Count, Positive, parameters
from skewlab.resamplers.adversarial import AdversarialSampler
from skewlab.resamplers.gan import Noise
from skewlab.resamplers.vae import vae_posterior


@parameters
class LGOS(AdversarialSampler):
    """A GAN that starts from a variational autoencoder's posterior over the minority, in place of normal noise.

    This is the idea of LGOS on the GAN of `OGPG`, not a copy of the authors' networks. It drops no row and makes none
    by SMOTE. Its new rows are valid as `OGPG`'s are, and `details_` holds the same `losses` and `fidelity`.

    Parameters
    ----------
    latent_size : int
        The length of the autoencoder's code; no more than the number of features.
    kl_weight : float
        The weight of the divergence from the prior beside half the squared error. It equals the decoder's variance.
    iterations, batch_size, widths, learning_rate
        As in `OGPG`, for the autoencoder and then for the GAN.
    penalty, keep_spread
        As in `OGPG`.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    He, Qi and Li, Journal of Shanghai Jiao Tong University 55(5), 2021.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(LGOS(iterations=200, random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    latent_size: Count = 8
    kl_weight: Positive = 0.5

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        real = points[labels == label]
        return self._train_gan(real, real, label)(count)

    def _noise(self, scores: np.ndarray, rng: np.random.Generator) -> Noise:
        means, deviations = vae_posterior(scores, self, min(self.latent_size, scores.shape[1]), self.kl_weight, rng)

        def codes(count: int) -> np.ndarray:
            drawn = rng.integers(len(means), size=count)
            return means[drawn] + deviations[drawn] * rng.standard_normal((count, means.shape[1]), np.float32)

        return codes

import numpy as np
from scipy.spatial.distance import cdist

from skewlab.resamplers import LGOS
from skewlab.resamplers.perceptron import NetworkSettings
from skewlab.resamplers.vae import vae_posterior


def test_the_posterior_of_a_normal_variable_is_that_of_probabilistic_pca():
    """With the decoder's variance s and x ~ N(0, 1), the best code has variance s, and its mean has variance 1 - s."""
    rng = np.random.default_rng(0)
    real = rng.normal(size=(5000, 1))
    settings = NetworkSettings(iterations=2000, batch_size=128, widths=(8,))
    means, deviations = vae_posterior(real, settings, latent_size=1, kl_weight=0.25, rng=rng)
    np.testing.assert_allclose([np.mean(deviations**2), means.var()], [0.25, 0.75], atol=0.06)
    assert abs(np.corrcoef(means[:, 0], real[:, 0])[0, 1]) > 0.98


def test_it_covers_three_blobs_and_drops_no_row():
    rng, centres = np.random.default_rng(0), np.array([[0, 0], [8, 0], [4, 7]])
    X = np.vstack([rng.normal(-10, 1, (599, 2)), centres[:1], rng.normal(centres.repeat(30, axis=0), 0.5)])
    new_X, new_y = LGOS(random_state=0).fit_resample(X, np.repeat([0, 1], [600, 90]))
    np.testing.assert_array_equal(new_X[:690], X)
    assert np.bincount(new_y).tolist() == [600, 600]
    assert ((cdist(new_X[690:], centres) < 2).mean(0) > 0.2).all()

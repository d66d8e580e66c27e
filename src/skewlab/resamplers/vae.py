"""A variational autoencoder, trained for the posterior that it gives each row."""

import numpy as np

from skewlab.data.progress import report_progress
from skewlab.resamplers.gan import ROWS_AT_ONCE
from skewlab.resamplers.perceptron import Adam, NetworkSettings, Perceptron

LEAST_DEVIATION = 1e-3


def vae_posterior(
    real: np.ndarray, settings: NetworkSettings, latent_size: int, kl_weight: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each row's latent code, in float32."""
    real, features = real.astype(np.float32), real.shape[1]
    iterations, batch_size = settings.iterations, settings.batch_size
    encoder = Perceptron([features, *settings.widths, 2 * latent_size], rng)
    decoder = Perceptron([latent_size, *settings.widths[::-1], features], rng)
    optimisers = Adam(encoder, settings.learning_rate), Adam(decoder, settings.learning_rate)
    for done in range(1, iterations + 1):
        batch = real.take(rng.integers(len(real), size=batch_size), 0)
        vae_gradient(encoder, decoder, batch, rng.standard_normal((batch_size, latent_size), np.float32), kl_weight)
        for optimiser in optimisers:
            optimiser.step()
        if done % 100 == 0 or done == iterations:
            report_progress("VAE iteration", done, iterations)
    parts = np.split(real, range(ROWS_AT_ONCE, len(real), ROWS_AT_ONCE))
    return _posterior(np.vstack([encoder.forward(part).output for part in parts]))


def vae_gradient(
    encoder: Perceptron, decoder: Perceptron, rows: np.ndarray, noise: np.ndarray, kl_weight: float
) -> None:
    """Set both gradients of the mean over rows of |rebuilt - row|² / 2 + `kl_weight` x KL(posterior, N(0, I))."""
    encoded = encoder.forward(rows)
    mean, deviation = _posterior(encoded.output)
    decoded = decoder.forward(mean + deviation * noise)
    at_code = decoder.input_gradient(decoder.backpropagate(decoded, (decoded.output - rows) / len(rows)))
    weight = float(kl_weight) / len(rows)
    at_deviation = at_code * noise + weight * (deviation - 1 / deviation)
    softplus_slope = -np.expm1(LEAST_DEVIATION - deviation)
    encoder.backpropagate(encoded, np.hstack([at_code + weight * mean, at_deviation * softplus_slope]))


def _posterior(output: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The deviation is a softplus, as an exponential would overflow on a far row."""
    half = output.shape[1] // 2
    return output[:, :half], np.logaddexp(0, output[:, half:]) + LEAST_DEVIATION

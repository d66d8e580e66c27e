"""A generative adversarial network with a one-sided gradient penalty, for rows of z-scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from skewlab.data.progress import report_progress
from skewlab.resamplers.perceptron import Adam, NetworkSettings, Perceptron, Trace

Noise = Callable[[int], np.ndarray]  # gives that many float32 rows as the generator's input

LOSS_POINTS = 60
AVERAGED_SHARE = 0.05  # of the iterations, at the end
ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Generator:
    """A trained generator, its source of noise, and the losses along the way."""

    network: Perceptron
    noise: Noise
    losses: dict[str, list[float]]

    def sample(self, count: int) -> np.ndarray:
        """`count` new rows."""
        sizes = np.diff([*range(0, count, ROWS_AT_ONCE), count])
        return np.vstack([self.network.forward(self.noise(size)).output for size in sizes], dtype=float)


def train_gan(
    real: np.ndarray, noise: Noise, settings: NetworkSettings, penalty: float, rng: np.random.Generator
) -> Generator:
    """Update the discriminator and then the generator once an iteration, and keep the generator's late mean weights.

    The two networks circle their equilibrium, so that mean is nearer to it than the last weights are.
    """
    real, features = real.astype(np.float32), real.shape[1]
    iterations, batch_size = settings.iterations, settings.batch_size
    generator = Perceptron([noise(1).shape[1], *settings.widths, features], rng)
    discriminator = Perceptron([features, *settings.widths, 1], rng)
    generator_adam, discriminator_adam = (Adam(net, settings.learning_rate) for net in (generator, discriminator))
    log_every, averaged = math.ceil(iterations / LOSS_POINTS), max(1, round(AVERAGED_SHARE * iterations))
    total, losses = np.zeros(len(generator.values)), {"generator": list[float](), "discriminator": list[float]()}
    for start in range(0, iterations, log_every):
        steps = min(log_every, iterations - start)
        drawn, mixes = rng.integers(len(real), size=(steps, batch_size)), rng.random((steps, batch_size, 1), np.float32)
        for step in range(steps):
            fake = generator.forward(noise(batch_size))
            judged = discriminator_gradient(discriminator, real.take(drawn[step], 0), fake.output, mixes[step], penalty)
            discriminator_adam.step()
            logits = generator_gradient(generator, discriminator, fake)
            generator_adam.step()
            if start + step >= iterations - averaged:
                total += generator.values
        losses["generator"].append(generator_loss(logits))
        losses["discriminator"].append(discriminator_loss(*judged, penalty))
        if not np.isfinite(losses["generator"][-1] + losses["discriminator"][-1]):
            raise FloatingPointError("the GAN's loss became NaN; try a lower resampler.learning_rate")
        report_progress("GAN iteration", start + steps, iterations)
    generator.values[:] = total / averaged
    return Generator(generator, noise, losses)


def generator_loss(logits: np.ndarray) -> float:
    """-E[log D(G(z))], from the discriminator's logits for generated rows."""
    return float(np.logaddexp(0, -logits).mean())


def discriminator_loss(logits: np.ndarray, excess: np.ndarray, penalty: float) -> float:
    """-E[log D(x)] - E[log(1 - D(G(z)))] + alpha E[excess²], from what `discriminator_gradient` returns."""
    real, fake = np.split(logits, 2)
    return generator_loss(real) + generator_loss(-fake) + float(penalty * np.square(excess).mean())


def generator_gradient(generator: Perceptron, discriminator: Perceptron, fake: Trace) -> np.ndarray:
    """Set the gradient of `generator_loss` for the generator's pass `fake`, and return the logits."""
    judged = discriminator.forward(fake.output)
    errors = discriminator.backward(judged, expit(-judged.output) / -len(fake.output))
    generator.backpropagate(fake, discriminator.input_gradient(errors[0]))
    return judged.output


def discriminator_gradient(
    network: Perceptron, real: np.ndarray, fake: np.ndarray, mix: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """Set the gradient of `discriminator_loss`, with one pass over the real rows, the fake ones and those between.

    The network is piecewise linear. So the penalty's gradient is the logit's own backward pass, paired not with the
    layers' inputs but with the penalty's pull on the input gradient, carried forward through the same linear pieces.

    Returns
    -------
    logits
        Of the real rows and then the fake ones.
    excess
        At each point between them, max(0, |gradient of the logit| - 1).
    """
    size = len(real)
    judged, between = slice(2 * size), slice(2 * size, None)
    trace = network.forward(np.concatenate([real, fake, fake + mix * (real - fake)]))
    error = expit(trace.output)
    error[:size] -= 1
    error /= size
    error[between] = 1
    errors = network.backward(trace, error)

    pull = network.input_gradient(errors[0][between])
    norm = np.maximum(np.sqrt(np.vecdot(pull, pull)), 1)
    excess = norm - 1
    np.multiply(pull, (2 * float(penalty) / size * excess / norm)[:, None], out=trace.inputs[0][between])
    for layer, slope in enumerate(trace.slopes):
        carried = trace.inputs[layer][between].dot(network.layers[layer][0])
        np.multiply(carried, slope[between], out=trace.inputs[layer + 1][between])
    bias_inputs = np.zeros(3 * size, np.float32)  # a bias moves the logit, but not its gradient
    bias_inputs[judged] = 1
    network.set_gradient(trace.inputs, errors, bias_inputs)
    return trace.output[judged], excess

"""The hand-derived gradients and the optimiser against PyTorch's, and the GAN's training."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from skewlab.data.progress import listening
from skewlab.resamplers import gan, vae
from skewlab.resamplers.perceptron import Adam, NetworkSettings, Perceptron

SHAPES = {
    "seed": st.integers(0, 10_000),
    "features": st.integers(1, 6),
    "widths": st.lists(st.integers(1, 12), min_size=1, max_size=3),
    "batch": st.integers(1, 9),
}


class Twin:
    """A perceptron's parameters in PyTorch, in 64 bits."""

    def __init__(self, network):
        self.layers = [[tensor(part).requires_grad_() for part in layer] for layer in network.layers]

    def __call__(self, rows):
        for weights, bias in self.layers[:-1]:
            rows = functional.leaky_relu(rows @ weights + bias, 0.2)
        return rows @ self.layers[-1][0] + self.layers[-1][1]

    def assert_gradient(self, network):
        wanted = torch.cat([part.grad.flatten() for layer in self.layers for part in layer]).numpy()
        np.testing.assert_allclose(network.gradient, wanted, rtol=1e-3, atol=1e-5 * max(1, abs(wanted).max()))


def tensor(array):
    return torch.tensor(array, dtype=torch.float64)


def train(real, **settings):
    rng = np.random.default_rng(0)
    settings = NetworkSettings(**{"iterations": 20, "widths": (16, 16)} | settings)
    return gan.train_gan(real, lambda count: rng.standard_normal((count, 2), np.float32), settings, 10, rng)


def check_discriminator(seed, features, widths, batch, gain):
    rng = np.random.default_rng(seed)
    network = Perceptron([features, *widths, 1], rng)
    network.values *= gain
    real, fake = rng.standard_normal((2, batch, features), np.float32)
    mix = rng.random((batch, 1), np.float32)
    logits, excess = gan.discriminator_gradient(network, real, fake, mix, 7.0)

    twin, between = Twin(network), torch.lerp(tensor(fake), tensor(real), tensor(mix)).requires_grad_()
    (slope,) = torch.autograd.grad(twin(between).sum(), between, create_graph=True)
    loss = -functional.logsigmoid(twin(tensor(real))).mean() - functional.logsigmoid(-twin(tensor(fake))).mean()
    loss = loss + 7 * (slope.norm(dim=1) - 1).relu().square().mean()
    loss.backward()
    twin.assert_gradient(network)
    assert gan.discriminator_loss(logits, excess, 7.0) == pytest.approx(loss.item(), rel=1e-4, abs=1e-6)
    return excess


@given(**SHAPES, gain=st.sampled_from([1, 3, 5]))
def test_the_discriminators_gradient_is_autograds(seed, features, widths, batch, gain):
    check_discriminator(seed, features, widths, batch, gain)


def test_it_is_so_in_a_batch_with_points_on_both_sides_of_the_penalty():
    assert 0.1 < (check_discriminator(0, 8, [64, 64], 64, gain=2) > 0).mean() < 0.9


@given(**SHAPES)
def test_the_generators_gradient_is_autograds(seed, features, widths, batch):
    rng = np.random.default_rng(seed)
    generator, discriminator = Perceptron([3, *widths, features], rng), Perceptron([features, *widths, 1], rng)
    discriminator.values *= 3
    noise = rng.standard_normal((batch, 3), np.float32)
    logits = gan.generator_gradient(generator, discriminator, generator.forward(noise))

    twin = Twin(generator)
    loss = -functional.logsigmoid(Twin(discriminator)(twin(tensor(noise)))).mean()
    loss.backward()
    twin.assert_gradient(generator)
    assert gan.generator_loss(logits) == pytest.approx(loss.item(), rel=1e-4)


@given(**SHAPES)
def test_the_variational_autoencoders_gradient_is_autograds(seed, features, widths, batch):
    rng = np.random.default_rng(seed)
    encoder, decoder = Perceptron([features, *widths, 4], rng), Perceptron([2, *widths, features], rng)
    rows, noise = rng.standard_normal((batch, features), np.float32), rng.standard_normal((batch, 2), np.float32)
    vae.vae_gradient(encoder, decoder, rows, noise, 0.3)

    encode, decode = Twin(encoder), Twin(decoder)
    mean, raw = encode(tensor(rows)).chunk(2, dim=1)
    deviation = functional.softplus(raw) + vae.LEAST_DEVIATION
    error = (decode(mean + deviation * tensor(noise)) - tensor(rows)).square().sum(1) / 2
    divergence = torch.distributions.Normal(mean, deviation), torch.distributions.Normal(0, 1)
    (error + 0.3 * torch.distributions.kl_divergence(*divergence).sum(1)).mean().backward()
    encode.assert_gradient(encoder)
    decode.assert_gradient(decoder)


def test_adam_takes_pytorchs_steps():
    rng = np.random.default_rng(0)
    network = Perceptron([3, 5, 2], rng)
    values = tensor(network.values).requires_grad_()
    ours, theirs = Adam(network, 0.01), torch.optim.Adam([values], 0.01, (0.0, 0.99))
    for _ in range(50):
        network.gradient[:] = rng.normal(size=len(values)) * np.logspace(-9, 1, len(values))
        values.grad = tensor(network.gradient)
        ours.step()
        theirs.step()
    np.testing.assert_allclose(network.values, values.detach(), atol=1e-5)


def test_the_gan_alone_learns_a_mean_a_spread_and_a_correlation():
    real = np.random.default_rng(1).multivariate_normal([1, -1], [[1, 0.8], [0.8, 1]], 2000)
    made = train(real, iterations=2000).sample(5000)
    assert made.shape == (5000, 2)
    np.testing.assert_allclose(made.mean(0), real.mean(0), atol=0.15)
    np.testing.assert_allclose(np.cov(made.T), np.cov(real.T), atol=0.2)


@pytest.mark.parametrize(("iterations", "points"), [(1, 1), (60, 60), (125, 42), (300, 60)])
def test_losses_are_thinned_and_progress_reaches_the_end(iterations, points):
    heard = []
    with listening(lambda what, done, total: heard.append((done, total))):
        losses = train(np.eye(2), iterations=iterations).losses
    assert {name: len(values) for name, values in losses.items()} == {"generator": points, "discriminator": points}
    assert heard[-1] == (iterations, iterations)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_loss_that_becomes_nan_is_an_error():
    with pytest.raises(FloatingPointError, match="learning_rate"):
        train(np.eye(2), learning_rate=1e30)

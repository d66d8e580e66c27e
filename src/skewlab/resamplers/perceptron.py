"""A small dense network and its optimiser in NumPy.

At 64 rows by 64 units, autograd spends most of a step on bookkeeping, so the gradients are derived by hand.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from skewlab.data.parameters import Count, Positive, parameters

LEAK = 0.2


@parameters
class NetworkSettings:
    """How a GAN's or an autoencoder's networks are built and trained."""

    iterations: Count = 3000
    batch_size: Count = 64
    widths: Sequence[Count] = (64, 64)
    learning_rate: Positive = 2e-3


class Trace(NamedTuple):
    """What a forward pass leaves: each layer's input, each hidden unit's slope (1 or `LEAK`), and the output."""

    inputs: list[np.ndarray]
    slopes: list[np.ndarray]
    output: np.ndarray


class Perceptron:
    """Linear layers with leaky ReLU between them, in float32.

    Attributes
    ----------
    values, gradient
        All parameters and their gradient, each in one flat buffer, so that an update is a few array operations.
    layers, layer_gradients
        Views of those, as a (weights, bias) pair for each layer.
    """

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        shapes = [(before + 1, after) for before, after in pairwise(sizes)]
        start = [rng.uniform(-1, 1, rows * columns) / np.sqrt(rows - 1) for rows, columns in shapes]
        self.values = np.concatenate(start, dtype=np.float32)
        self.gradient = np.zeros_like(self.values)
        self.layers, self.layer_gradients = _layer_views(self.values, shapes), _layer_views(self.gradient, shapes)

    def forward(self, rows: np.ndarray) -> Trace:
        """The output for float32 rows, and what the backward pass needs."""
        inputs, slopes = list[np.ndarray](), list[np.ndarray]()
        for weights, bias in self.layers:
            if inputs:
                slope = (rows > 0).astype(np.float32)
                slope *= 1 - LEAK
                slope += LEAK
                slopes.append(slope)
                rows *= slope
            inputs.append(rows)
            rows = rows.dot(weights)
            rows += bias
        return Trace(inputs, slopes, rows)

    def backward(self, trace: Trace, error: np.ndarray) -> list[np.ndarray]:
        """A loss's gradient at each layer's output, first layer first, from its gradient at the last."""
        errors = [error]
        for (weights, _), slope in zip(self.layers[:0:-1], trace.slopes[::-1], strict=True):
            error = error.dot(weights.T)
            error *= slope
            errors.append(error)
        return errors[::-1]

    def input_gradient(self, first_error: np.ndarray) -> np.ndarray:
        """The gradient at the input, from the first of `backward`'s."""
        return first_error.dot(self.layers[0][0].T)

    def set_gradient(self, inputs: list[np.ndarray], errors: list[np.ndarray], bias_inputs: np.ndarray) -> None:
        """Fill `gradient`. `bias_inputs` is what each row feeds the biases: ones, for an ordinary loss."""
        for (weights, bias), rows, error in zip(self.layer_gradients, inputs, errors, strict=True):
            np.dot(rows.T, error, out=weights)
            np.dot(bias_inputs, error, out=bias)

    def backpropagate(self, trace: Trace, error: np.ndarray) -> np.ndarray:
        """Fill `gradient` from a loss's gradient at the output, and return the first layer's error."""
        errors = self.backward(trace, error)
        self.set_gradient(trace.inputs, errors, np.ones(len(error), np.float32))
        return errors[0]


class Adam:
    """Adam (Kingma and Ba, 2015) with betas 0 and 0.99. Momentum makes a GAN's two networks overshoot each other."""

    DECAY, EPSILON = 0.99, 1e-8

    def __init__(self, network: Perceptron, rate: float) -> None:
        self.network, self.rate, self.steps = network, float(rate), 0
        self.squares, self.move = np.zeros((2, len(network.values)), np.float32)

    def step(self) -> None:
        """Move the parameters against their present gradient."""
        self.steps += 1
        gradient, move = self.network.gradient, self.move
        to_mean = ((1 - self.DECAY) / (1 - self.DECAY**self.steps)) ** 0.5  # `squares` is a decayed sum
        self.squares *= self.DECAY
        self.squares += np.square(gradient, out=move)
        np.sqrt(self.squares, out=move)
        move += self.EPSILON / to_mean
        np.divide(gradient, move, out=move)
        move *= self.rate / to_mean
        self.network.values -= move


def _layer_views(flat: np.ndarray, shapes: list[tuple[int, int]]) -> list[tuple[np.ndarray, np.ndarray]]:
    parts = np.split(flat, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    blocks = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
    return [(block[:-1], block[-1]) for block in blocks]

"""Choose a few points that stand for many."""

import math

import numpy as np

from skewlab.numerics.kernels import kernel_matrix

POOL = 800  # points in one kernel matrix
CANDIDATES = 4  # for each point to choose, when that is more than a pool


def spread_choice(points: np.ndarray, count: int, gamma: float, rng: np.random.Generator) -> np.ndarray:
    """The indices of `count` points that together are distributed like all of them. Many are split into pools."""
    candidates = rng.permutation(len(points))[: max(POOL, CANDIDATES * count)]
    pools = np.array_split(candidates, math.ceil(len(candidates) / POOL))
    shares = np.array_split(np.arange(count), len(pools))
    return np.concatenate(
        [pool[herd(points[pool], len(share), gamma)] for pool, share in zip(pools, shares, strict=True)]
    )


def herd(points: np.ndarray, count: int, gamma: float) -> np.ndarray:
    """Kernel herding (Chen, Welling and Smola, UAI 2010): each next point is the one that those so far cover least."""
    kernel = kernel_matrix(points, gamma)
    density, covered, chosen = kernel.mean(1), np.zeros(len(points)), np.empty(count, int)
    for done in range(count):
        best = chosen[done] = (density - covered / (done + 1)).argmax()
        covered += kernel[best]
        covered[best] = np.inf
    return chosen

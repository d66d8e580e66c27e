"""The Gaussian kernel that spectral undersampling and the autoencoder's discrepancy test share."""

from collections.abc import Iterator

import numpy as np

BLOCK = 2**18  # kernel values at a time, few enough to stay in the processor's cache


def kernel_gamma(points: np.ndarray, width: float) -> float:
    """The gamma of exp(-gamma |x - y|²): 1 / (`width`² x the mean squared distance between two of the points)."""
    return 1 / (width**2 * (2 * float(at_most(points, 50_000, 0).var(0).sum()) or 1))


def at_most(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    """The points, or `count` of them drawn at random if there are more."""
    if len(points) <= count:
        return points
    return points[np.sort(np.random.default_rng(seed).choice(len(points), count, replace=False))]


def log_kernel_blocks(points: np.ndarray, others: np.ndarray, gamma: float, size: int = BLOCK) -> Iterator[np.ndarray]:
    """-gamma |x - y|² from each of the points to each of the others, in blocks that each overwrite the last.

    The blocks have the precision of `points`.
    """
    # With two more columns on each side, one matrix product gives 2 gamma x.y - gamma |x|² - gamma |y|².
    right = np.vstack([2 * gamma * others.T, np.ones(len(others)), -gamma * np.vecdot(others, others)])
    right, step = right.astype(points.dtype, copy=False), max(64, size // len(others))
    block = np.empty((min(step, len(points)), len(others)), points.dtype)
    for start in range(0, len(points), step):
        rows = points[start : start + step]
        left = np.column_stack([rows, -gamma * np.vecdot(rows, rows), np.ones(len(rows), points.dtype)])
        yield np.matmul(left, right, out=block[: len(left)])


def kernel_matrix(points: np.ndarray, gamma: float) -> np.ndarray:
    """The kernel between every two of the points."""
    (whole,) = log_kernel_blocks(points, points, gamma, len(points) ** 2)
    return np.exp(whole, out=whole)


def mean_kernel(points: np.ndarray, others: np.ndarray, gamma: float) -> np.ndarray:
    """Each point's mean kernel value over the others."""
    return np.concatenate([np.exp(block, out=block).mean(1) for block in log_kernel_blocks(points, others, gamma)])


def discrepancy(first: np.ndarray, second: np.ndarray, gamma: float) -> float:
    """The squared maximum mean discrepancy, without the bias that a point's kernel with itself would add.

    It is near 0, on either side, for two samples of one distribution, whatever their sizes.
    """

    def within(points: np.ndarray) -> float:
        count = len(points)
        return (mean_kernel(points, points, gamma).sum() - 1) / (count - 1) if count > 1 else 1.0

    return float(within(first) + within(second) - 2 * mean_kernel(first, second, gamma).mean())

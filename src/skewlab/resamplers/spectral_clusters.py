"""Spectral clustering: exact on few points, and by the Nyström extension on many."""

import numpy as np
from scipy.linalg import eigh
from sklearn.preprocessing import normalize

from skewlab.numerics.kernels import at_most, kernel_matrix, log_kernel_blocks
from skewlab.numerics.kmeans import kmeans


def spectral_clusters(points: np.ndarray, count: int, gamma: float, landmarks: int, seed: int) -> np.ndarray:
    """Each point's cluster, of at most `count` (Ng, Jordan and Weiss, NeurIPS 2001).

    The eigenvectors are those of the graph of at most `landmarks` points; any other point's coordinates follow from its
    kernel with them.
    """
    chosen = at_most(points, landmarks, seed)
    vectors, extension = _eigenvectors(chosen, count, gamma)
    means = kmeans(normalize(vectors), vectors.shape[1], seed, starts=4)
    if len(chosen) == len(points):
        return np.asarray(means.labels_)
    parts = []
    for block in log_kernel_blocks(points, chosen, gamma):
        # Scaling to length 1 cancels any factor common to a row: its degree, and this shift against underflow.
        block -= block.max(1, keepdims=True)
        parts.append(np.exp(block, out=block) @ extension)
    return np.asarray(means.predict(normalize(np.vstack(parts), copy=False)))


def _eigenvectors(points: np.ndarray, count: int, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    """Those of least eigenvalue of L = I - D^-1/2 W D^-1/2, and the matrix that takes a kernel row to its own."""
    kernel = kernel_matrix(points, gamma)
    scale = kernel.sum(1, keepdims=True) ** -0.5
    kernel *= scale
    kernel *= scale.T
    greatest = [max(0, len(points) - count), len(points) - 1]
    values, vectors = eigh(kernel.T, subset_by_index=greatest, overwrite_a=True, check_finite=False)
    above_rounding = values > np.finfo(values.dtype).eps ** 0.6
    values, vectors = values[above_rounding], vectors[:, above_rounding]
    return vectors, scale * vectors / values

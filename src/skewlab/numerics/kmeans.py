"""K-means that gives the same clusters on any number of threads."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from skewlab.numerics.threads import one_thread


def kmeans(points: np.ndarray, count: int, seed: int, starts: int = 1, init: str = "k-means++") -> KMeans:
    """At most `count` fitted clusters. Where points coincide some stay empty, which the caller must allow for."""
    with one_thread(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return KMeans(min(count, len(points)), init=init, n_init=starts, random_state=seed).fit(points)

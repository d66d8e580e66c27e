"""Spectral undersampling."""

from typing import Literal

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler

from skewlab.columns.vectors import OneHotScaler
from skewlab.data.errors import Refusal
from skewlab.data.parameters import Count, Positive, Several, Whole, parameters
from skewlab.data.rows import Rows
from skewlab.numerics.kernels import at_most, kernel_gamma, mean_kernel
from skewlab.numerics.neighbours import Neighbours
from skewlab.numerics.quotas import quotas
from skewlab.numerics.threads import one_blas_thread, one_thread
from skewlab.resamplers.chooser import Chooser
from skewlab.resamplers.herding import spread_choice
from skewlab.resamplers.spectral_clusters import spectral_clusters

MOST_LANDMARKS = 10_000  # their kernel matrix and the solver's copies of it take about 3 GB


@parameters
class SpectralUnderSampler(Chooser, BaseUnderSampler):
    """Cluster the majority, and keep rows of each cluster in proportion to its size and distance from the minority.

    Of several classes, each is undersampled in turn, with all the others as its minority.

    Parameters
    ----------
    n_clusters : int
        How many clusters (the paper's k).
    kernel_width : float
        Of the Gaussian kernel exp(-d² / w²): w, in units of the root mean square distance between two rows.
    keep : {"spread", "nearest"}
        Which rows fill a cluster's quota: those that best represent all of it, or, as in the paper, those nearest
        to the minority.
    border : int
        With `spread`, a majority row among this many nearest neighbours of a minority row is kept only if needed.
    landmarks : int
        Classes of up to this many rows are treated exactly. A larger one is represented by this many, drawn at random:
        the majority in the eigenvectors (Nyström's method), and the minority in the distances and the border.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn; a float is 1 / m in the paper.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    Attributes
    ----------
    sample_indices_ : ndarray
        The indices of the rows that were kept.
    details_ : dict
        In `clusters`, for each class that was undersampled, its clusters' `sizes`, `distances` and `quotas`.

    References
    ----------
    Wang, Yan and Jiang, Computer Systems & Applications 30(10), 2021.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SpectralUnderSampler(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [30, 30]
    """

    n_clusters: Count = 5
    kernel_width: Positive = 0.3
    keep: Literal["spread", "nearest"] = "spread"
    border: Whole = 2
    landmarks: Several = 1000

    def check_size(self, counts: np.ndarray, features: int) -> None:
        super().check_size(counts, features)
        if min(self.landmarks, counts.max()) > MOST_LANDMARKS:
            raise Refusal(
                f"So many landmarks do not fit in memory. Set resampler.landmarks to {MOST_LANDMARKS} or less."
            )

    def _choose(self, rows: Rows, labels: np.ndarray) -> np.ndarray:
        points = OneHotScaler.fit(rows).encode(rows)
        counts, kept = np.bincount(labels), np.ones(len(labels), bool)
        self.check_size(counts, points.shape[1])
        self.details_["clusters"] = {}
        for label, count in self._wanted.items():
            if count < counts[label]:
                kept[labels == label] = False
                if count:
                    with one_blas_thread():
                        kept[self._choose_in_class(points, labels, label, count)] = True
        return np.flatnonzero(kept)

    def _choose_in_class(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        """The indices of the `count` rows to keep of one class."""
        rng, gamma = np.random.default_rng(self._seed), kernel_gamma(points, self.kernel_width)
        rows = np.flatnonzero(labels == label)
        minority = points[at_most(np.flatnonzero(labels != label), self.landmarks, self._seed)]
        if self.keep == "spread" and self.border:
            border = np.intersect1d(rows, _nearest(points, minority, self.border + 1), assume_unique=True)
            rows = np.setdiff1d(rows, rng.permutation(border)[: len(rows) - count], assume_unique=True)
        # A class that landmarks only approximate loses nothing by single precision, which halves the time.
        majority = points[rows].astype(np.float32 if len(rows) > self.landmarks else float)
        cluster = spectral_clusters(majority, self.n_clusters, gamma, self.landmarks, self._seed)
        distance = (2 - 2 * mean_kernel(majority, minority, gamma).astype(float)).clip(0)
        clusters, chosen = [np.flatnonzero(cluster == index) for index in np.unique(cluster)], []
        for members, quota in zip(clusters, self._quotas(clusters, distance, label, count), strict=True):
            if self.keep == "spread":
                chosen.append(members[spread_choice(majority[members], quota, gamma, rng)])
            else:
                chosen.append(members[distance[members].argsort(kind="stable")[:quota]])
        return rows[np.concatenate(chosen)]

    def _quotas(self, clusters: list[np.ndarray], distance: np.ndarray, label: int, count: int) -> np.ndarray:
        sizes = np.array([len(members) for members in clusters])
        distances = np.array([distance[members].mean() for members in clusters])
        shares = quotas(count, sizes * distances, sizes)
        record = {"sizes": sizes.tolist(), "distances": distances.tolist(), "quotas": shares.tolist()}
        self.details_["clusters"][str(self.classes_[label])] = record
        return shares


def _nearest(points: np.ndarray, queries: np.ndarray, count: int) -> np.ndarray:
    """The indices of the points that are among the `count` nearest to any of the queries."""
    with one_thread():
        search = Neighbours(n_neighbors=min(count, len(points)), algorithm="brute").fit(points)
        return np.unique(search.kneighbors(queries, return_distance=False))

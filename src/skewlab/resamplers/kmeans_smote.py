"""KMeans-SMOTE."""

import numpy as np
from imblearn import over_sampling

from skewlab.data.parameters import Count, parameters
from skewlab.resamplers.oversampler import OverSampler


@parameters
class KMeansSMOTE(OverSampler):
    """SMOTE inside the k-means clusters that the minority dominates, most in the sparse ones.

    Parameters
    ----------
    k_neighbors : int
        How many neighbours a row has to choose from.
    n_clusters : int
        How many clusters to make of all the rows.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Douzas, Bacao and Last, Information Sciences 465, 2018.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(KMeansSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    k_neighbors: Count = 2
    n_clusters: Count = 8

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        sampler = over_sampling.KMeansSMOTE(
            k_neighbors=self._neighbours(self.k_neighbors, int((labels == label).sum())),
            kmeans_estimator=min(self.n_clusters, len(points)),
        )
        return self._stock_rows(sampler, points, labels, label, count)

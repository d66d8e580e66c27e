"""ADASYN."""

import numpy as np
from imblearn import over_sampling

from skewlab.resamplers.smote import SMOTE


class ADASYN(SMOTE):
    """SMOTE that makes more rows near the minority rows with more neighbours of other classes.

    Each row's quota is rounded, so the classes end only nearly equal. Its parameters are those of `SMOTE`.

    References
    ----------
    He, Bai, Garcia and Li, International Joint Conference on Neural Networks, 2008.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(ADASYN(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 89]
    """

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        sampler = over_sampling.ADASYN(n_neighbors=self._search(self.k_neighbors, int((labels == label).sum())))
        return self._stock_rows(sampler, points, labels, label, count)

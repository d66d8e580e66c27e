"""SMOTE followed by edited nearest neighbours."""

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours

from skewlab.resamplers.cleaned_smote import CleanedSMOTE


class SMOTEENN(CleanedSMOTE):
    """SMOTE, then drop every row that has another class among its three nearest neighbours.

    Its parameters are those of `SMOTE`.

    References
    ----------
    Batista, Prati and Monard, SIGKDD Explorations 6(1), 2004.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SMOTEENN(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [35, 47]
    """

    def _clean(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        cleaner = EditedNearestNeighbours(sampling_strategy="all", n_neighbors=self._search(3, len(points)))
        cleaner.fit_resample(points, labels)
        return np.asarray(cleaner.sample_indices_)

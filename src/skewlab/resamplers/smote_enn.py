"""SMOTE followed by edited nearest neighbours."""

from typing import ClassVar

import numpy as np
from imblearn.under_sampling import EditedNearestNeighbours

from skewlab.resamplers.smote import SMOTE


class SMOTEENN(SMOTE):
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

    most_rows: ClassVar[int] = 250_000

    def _fit_resample(self, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points, labels = super()._fit_resample(points, labels)
        cleaner = EditedNearestNeighbours(sampling_strategy="all", n_neighbors=self._search(3, len(points)))
        return cleaner.fit_resample(points, labels)

"""SMOTE followed by the removal of Tomek links."""

from typing import ClassVar

import numpy as np

from skewlab.resamplers.smote import SMOTE


class SMOTETomek(SMOTE):
    """SMOTE, then drop every pair of rows of two classes that are each other's nearest neighbours.

    Its parameters are those of `SMOTE`.

    References
    ----------
    Batista, Bazzan and Monard, Brazilian Workshop on Bioinformatics, 2003.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SMOTETomek(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [80, 80]
    """

    most_rows: ClassVar[int] = 250_000

    def _fit_resample(self, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points, labels = super()._fit_resample(points, labels)
        partner = self._search(1, len(points)).fit(points).kneighbors(points, return_distance=False)[:, 1]
        linked = (labels[partner] != labels) & (partner[partner] == np.arange(len(points)))
        return points[~linked], labels[~linked]

"""Borderline-SMOTE."""

from typing import Any

import numpy as np
from imblearn import over_sampling

from skewlab.data.parameters import Count, parameters
from skewlab.resamplers.smote import SMOTE


@parameters
class BorderlineSMOTE(SMOTE):
    """SMOTE from the minority rows whose neighbours are mostly, but not all, of other classes.

    Parameters
    ----------
    k_neighbors : int
        How many minority neighbours a row has to choose from.
    m_neighbors : int
        How many neighbours decide whether a row lies on the border.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Han, Wang and Mao, International Conference on Intelligent Computing, 2005.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(BorderlineSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    m_neighbors: Count = 10

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        sampler = self._sampler().set_params(
            k_neighbors=self._search(self.k_neighbors, int((labels == label).sum())),
            m_neighbors=self._search(self.m_neighbors, len(points)),
        )
        return self._stock_rows(sampler, points, labels, label, count)

    def _sampler(self) -> Any:
        return over_sampling.BorderlineSMOTE()


class BorderlineSMOTE2(BorderlineSMOTE):
    """Borderline-SMOTE that also steps, at most halfway, towards neighbours of other classes.

    Its parameters and reference are those of `BorderlineSMOTE`.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(BorderlineSMOTE2(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    def _sampler(self) -> Any:
        return over_sampling.BorderlineSMOTE(kind="borderline-2")

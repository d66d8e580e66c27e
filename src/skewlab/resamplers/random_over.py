"""Random oversampling."""

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler

from skewlab.data.rows import Rows
from skewlab.resamplers.chooser import Chooser


class RandomOverSampler(Chooser, BaseOverSampler):
    """Repeat minority rows drawn at random.

    Parameters
    ----------
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(RandomOverSampler(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    def _choose(self, rows: Rows, labels: np.ndarray) -> np.ndarray:
        draws = np.random.RandomState(self._seed)
        repeated = [
            draws.choice(np.flatnonzero(labels == label), count) for label, count in sorted(self._wanted.items())
        ]
        return np.concatenate([np.arange(len(labels)), *repeated])

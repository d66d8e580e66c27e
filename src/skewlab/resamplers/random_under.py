"""Random undersampling."""

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler

from skewlab.data.rows import Rows
from skewlab.resamplers.chooser import Chooser


class RandomUnderSampler(Chooser, BaseUnderSampler):
    """Keep majority rows drawn at random, as many as the minority has.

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
    >>> np.bincount(RandomUnderSampler(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [30, 30]
    """

    def _choose(self, rows: Rows, labels: np.ndarray) -> np.ndarray:
        draws = np.random.RandomState(self._seed)
        classes = [np.flatnonzero(labels == label) for label in range(len(self.classes_))]
        for label, count in sorted(self._wanted.items()):
            classes[label] = draws.choice(classes[label], count, replace=False)
        return np.concatenate(classes)

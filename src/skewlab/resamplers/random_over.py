"""Random oversampling."""

import numpy as np
from imblearn import over_sampling
from imblearn.over_sampling.base import BaseOverSampler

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

    def _choose(self, labels: np.ndarray) -> np.ndarray:
        sizes = {label: int((labels == label).sum()) + count for label, count in self._wanted.items()}
        sampler = over_sampling.RandomOverSampler(sampling_strategy=sizes, random_state=self._seed)
        return sampler.fit_resample(np.arange(len(labels))[:, None], labels)[0][:, 0]

"""The base of the methods that only choose among the rows."""

import numpy as np
from sklearn.utils import Tags

from skewlab.data.rows import Rows
from skewlab.resamplers.balancer import Resampled
from skewlab.resamplers.base import Resampler


class Chooser(Resampler):
    """A method whose `_choose` gives the indices of the rows to keep, so that nothing needs to be decoded.

    The random samplers draw the same rows as imbalanced-learn's, whose input checks make them 2 to 4 times as slow.
    """

    def _resample_rows(self, rows: Rows, labels: np.ndarray) -> Resampled:
        chosen = self.sample_indices_ = self._choose(rows, labels)
        if len(chosen) == len(rows):
            self._note("The classes already have the wanted sizes, so the rows are unchanged.", fell_back=True)
        return Resampled(rows[chosen], labels[chosen], chosen)

    def _choose(self, rows: Rows, labels: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags

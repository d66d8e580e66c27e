"""The base of the methods that follow SMOTE with a step that drops rows."""

from typing import ClassVar

import numpy as np

from skewlab.data.rows import Rows
from skewlab.resamplers.adapter import Adapter
from skewlab.resamplers.balancer import Resampled
from skewlab.resamplers.smote import SMOTE


class CleanedSMOTE(SMOTE):
    """SMOTE, after which `_clean` chooses the real and synthetic rows that stay."""

    most_rows: ClassVar[int] = 250_000

    def _resample_rows(self, rows: Rows, labels: np.ndarray) -> Resampled:
        adapter = Adapter(rows, labels, self._seed)
        points, labels = self._fit_resample(adapter.points, labels)
        kept = self._clean(points, labels)
        return adapter.restore(points[kept], labels[kept], np.where(kept < len(rows), kept, -1))

    def _clean(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The indices of the rows to keep."""
        raise NotImplementedError

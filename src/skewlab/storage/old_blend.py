"""The blend of format version 1, which can only score."""

import numpy as np

from skewlab.data.rows import Rows
from skewlab.pipeline.blend.model import Blend


class ProbabilityBlend(Blend):
    """One bag, whose members' probabilities are averaged."""

    def logit_terms(self, rows: Rows, typical: Rows) -> None:
        return None

    def _score_columns(self, rows: Rows) -> np.ndarray:
        encoded = self.encode(rows)
        return np.stack([model.score_features(encoded) for (model,) in self.models_], axis=-1) @ self.weights_

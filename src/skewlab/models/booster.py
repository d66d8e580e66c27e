"""What the gradient-boosted trees of XGBoost, LightGBM and CatBoost have in common."""

from typing import Any, NamedTuple

import numpy as np

from skewlab.data.parameters import Count, Positive, parameters
from skewlab.data.partition import can_spare_validation
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.one_shot import OneShot, margins_to_terms

MAX_ROUNDS = 1500
FIXED_ROUNDS = 200  # without validation rows


class Examples(NamedTuple):
    """Rows by features, with their labels and weights."""

    inputs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray | None


@parameters
class Booster(OneShot):
    """Gradient-boosted trees, which take categories and missing values as they are.

    Parameters
    ----------
    n_estimators : int or None
        How many rounds. None stops early where the validation rows are enough to judge by, and otherwise grows 200
        trees on all the rows.
    patience : int
        How many rounds without a lower validation loss end the training.
    learning_rate : float or None
        None is 0.05, rising to 0.2 from 50,000 to 800,000 rows, where small steps only cost time.
    n_jobs : int or None
        Threads for training; None takes all.
    """

    n_estimators: Count | None = None
    patience: Count = 50
    learning_rate: Positive | None = None
    n_jobs: Count | None = None

    def holds_out(self, counts: np.ndarray) -> bool:
        return self.n_estimators is None and can_spare_validation(counts)

    def lighter_settings(self, rows: int) -> dict[str, Any]:
        if self.n_estimators or self.learning_rate:
            return {}
        return {"n_estimators": FIXED_ROUNDS // 2, "learning_rate": 2 * _default_rate(rows)}

    def stopped_settings(self) -> dict[str, Any]:
        return {"n_estimators": self.details_["rounds"]}

    def feature_terms(self, encoded: Rows, typical: Rows) -> np.ndarray:
        values = self._shap_values(encoded.values).reshape(len(encoded), -1, len(encoded.levels) + 1)
        return margins_to_terms(values[:, :, :-1].astype(float))

    def _shap_values(self, inputs: np.ndarray) -> np.ndarray:
        """The library's own SHAP values: for each row and margin, one for each feature and then the base."""
        raise NotImplementedError

    def _boost(self, train: Examples, valid: Examples | None, levels: np.ndarray, rounds: int, rate: float) -> int:
        """Set `booster_`, stopping early if there are validation rows, and give the rounds that it keeps."""
        raise NotImplementedError

    def _inputs(self, rows: Rows) -> np.ndarray:
        return rows.values

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        valid, rounds = None, self.n_estimators or FIXED_ROUNDS
        self._deadline = training.deadline
        if held := training.validation(labels, weights):
            valid = Examples(held.rows.values, held.labels, held.weights)
            rounds = self.n_estimators or MAX_ROUNDS
        rate = self.learning_rate or _default_rate(len(training.source))
        train = Examples(inputs, labels, weights)
        self.details_["rounds"] = self._boost(train, valid, training.rows.levels, rounds, rate)


def _default_rate(rows: int) -> float:
    return float(np.clip(0.05 * np.sqrt(rows / 50_000), 0.05, 0.2))

"""Gradient-boosted trees."""

from typing import Any

import numpy as np
import xgboost

from skewlab.data.parameters import Count, NonNegative, Positive, Share, parameters
from skewlab.data.partition import can_spare_validation
from skewlab.data.progress import report_progress
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.devices import resolve_cuda
from skewlab.models.one_shot import OneShot, margins_to_scores

MOST_TREES = 1500
FEW_TREES = 200


@parameters
class XGBoost(OneShot):
    """Gradient-boosted trees, which take categories and gaps as they are.

    Parameters
    ----------
    n_estimators : int or None
        How many rounds. None stops early where the validation rows are enough to judge by, and otherwise grows 200
        trees on all the rows.
    patience : int
        How many rounds without a lower validation loss end the training.
    learning_rate : float or None
        None is 0.05, rising to 0.2 from 50,000 to 800,000 rows, where small steps only cost time.
    max_depth, min_child_weight, subsample, colsample_bylevel, reg_lambda : float or int
        As in XGBoost.
    device : str or None
        `auto`, `cpu`, `cuda` or `cuda:1`; XGBoost has no MPS backend, and uses the CPU there.
    n_jobs : int or None
        Threads for training; None takes all.

    References
    ----------
    Chen and Guestrin, Conference on Knowledge Discovery and Data Mining, 2016.

    Examples
    --------
    >>> XGBoost(random_state=0).fit([[x] for x in range(40)], ["a"] * 30 + ["b"] * 10).predict([[1], [38]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count | None = None
    patience: Count = 50
    learning_rate: Positive | None = None
    max_depth: Count = 5
    min_child_weight: NonNegative = 0.3
    subsample: Share = 0.8
    colsample_bylevel: Share = 0.7
    reg_lambda: NonNegative = 1.0
    device: str | None = None
    n_jobs: Count | None = None

    def holds_out(self, counts: np.ndarray) -> bool:
        return self.n_estimators is None and can_spare_validation(counts)

    def training_device(self) -> str:
        return resolve_cuda(self.device)

    def _inputs(self, rows: Rows) -> np.ndarray:
        return rows.values

    def _takes_weights(self) -> bool:
        return True

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        kinds: dict[str, Any] = {
            "feature_types": ["c" if levels else "q" for levels in training.rows.levels],
            "enable_categorical": True,
            "nthread": self.n_jobs,
        }
        settings = self._settings(len(training.source))
        data = xgboost.QuantileDMatrix(inputs, labels, weight=weights, **kinds)
        if training.valid_rows is None or training.valid_labels is None:
            rounds = self.n_estimators or FEW_TREES
            self.booster_ = xgboost.train(settings, data, rounds, callbacks=[_Progress(rounds)])
        else:
            # The validation rows are weighted to the training rows' class shares, or resampling alone would stop it.
            shares = np.bincount(labels, weights) / np.bincount(training.valid_labels, minlength=training.classes).clip(
                1
            )
            valid = xgboost.QuantileDMatrix(
                training.valid_rows.values,
                training.valid_labels,
                weight=shares[training.valid_labels],
                ref=data,
                **kinds,
            )
            stopping = [xgboost.callback.EarlyStopping(rounds=self.patience, save_best=True), _Progress(MOST_TREES)]
            self.booster_ = xgboost.train(
                settings, data, MOST_TREES, evals=[(valid, "valid")], callbacks=stopping, verbose_eval=False
            )
        self.booster_.set_param({"device": "cpu", "nthread": 0})  # the rows to score lie there
        self.details_["rounds"] = self.booster_.num_boosted_rounds()

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        return margins_to_scores(self.booster_.inplace_predict(inputs, predict_type="margin").astype(float))

    def _settings(self, rows: int) -> dict[str, Any]:
        names = ["max_depth", "min_child_weight", "subsample", "colsample_bylevel", "reg_lambda"]
        several = {"objective": "multi:softprob", "num_class": self.class_count_}
        return {
            **{name: getattr(self, name) for name in names},
            **(several if self.class_count_ > 2 else {"objective": "binary:logistic"}),
            "learning_rate": self.learning_rate or float(np.clip(0.05 * np.sqrt(rows / 50_000), 0.05, 0.2)),
            "device": self.training_device(),
            "seed": self._seed,
            "nthread": self.n_jobs or 0,
        }


class _Progress(xgboost.callback.TrainingCallback):
    def __init__(self, rounds: int) -> None:
        self.rounds = rounds

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        report_progress("round", epoch + 1, self.rounds)
        return False

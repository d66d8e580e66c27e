"""XGBoost's gradient-boosted trees."""

import json
import warnings
from functools import cache
from typing import Any

import numpy as np
import xgboost

from skewlab.data.parameters import Count, NonNegative, Several, Share, parameters
from skewlab.data.progress import report_progress
from skewlab.models.booster import Booster, Examples
from skewlab.models.devices import check_device_name
from skewlab.models.one_shot import margins_to_scores

CELLS_FOR_GPU = 5_000_000  # rows times features, from which `auto` takes a GPU


@parameters
class XGBoost(Booster):
    """Gradient-boosted trees that grow a level at a time.

    Parameters
    ----------
    max_depth, min_child_weight, subsample, colsample_bylevel, reg_lambda : float or int
        As in XGBoost.
    max_bin : int or None
        The most thresholds that are tried for a feature. None is 256, or 64 on a table of over 100 features and under
        20,000 rows, where trying them takes most of the time.
    device : str or None
        `auto`, `cpu`, `cuda` or `cuda:1`. `auto` takes a GPU only for a large table. XGBoost uses the CPU where its
        build cannot run on the device, as on MPS.

    The other parameters are those of `Booster`.

    References
    ----------
    Chen and Guestrin, Conference on Knowledge Discovery and Data Mining, 2016.

    Examples
    --------
    >>> XGBoost(random_state=0).fit([[x] for x in range(40)], ["a"] * 30 + ["b"] * 10).predict([[1], [38]]).tolist()
    ['a', 'b']
    """

    max_depth: Count = 5
    min_child_weight: NonNegative = 0.3
    subsample: Share = 0.8
    colsample_bylevel: Share = 0.7
    reg_lambda: NonNegative = 1.0
    max_bin: Several | None = None
    device: str | None = None

    def can_use_gpu(self, cells: int) -> bool:
        wanted = cells >= CELLS_FOR_GPU if self.device in (None, "auto") else str(self.device).startswith("cuda")
        return wanted and bool(xgboost.build_info()["USE_CUDA"])

    def training_device(self, cells: int) -> str:
        check_device_name(self.device or "auto")
        gpu = "cuda" if self.device in (None, "auto") else str(self.device)
        return gpu if self.can_use_gpu(cells) and _trains_on(gpu) else "cpu"

    def _boost(self, train: Examples, valid: Examples | None, levels: np.ndarray, rounds: int, rate: float) -> int:
        short_and_wide = len(levels) > 100 and len(train.labels) < 20_000
        max_bin = self.max_bin or (64 if short_and_wide else 256)
        kinds: dict[str, Any] = {
            "max_bin": max_bin,
            "feature_types": ["c" if count else "q" for count in levels],
            "enable_categorical": True,
            "nthread": self.n_jobs,
        }
        data = xgboost.QuantileDMatrix(train.inputs, train.labels, weight=train.weights, **kinds)
        callbacks: list[Any] = [_Progress(rounds)]
        watched = []
        if valid:
            valid_data = xgboost.QuantileDMatrix(valid.inputs, valid.labels, weight=valid.weights, ref=data, **kinds)
            watched.append((valid_data, "valid"))
            callbacks.append(xgboost.callback.EarlyStopping(rounds=self.patience, save_best=True))
        device = self.training_device(train.inputs.size)
        settings = self._settings() | {"learning_rate": rate, "max_bin": max_bin, "device": device}
        self.booster_ = xgboost.train(settings, data, rounds, evals=watched, callbacks=callbacks, verbose_eval=False)
        self.booster_.set_param({"device": "cpu", "nthread": 0})  # the rows to score lie there
        return self.booster_.num_boosted_rounds()

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        return margins_to_scores(self.booster_.inplace_predict(inputs, predict_type="margin").astype(float))

    def _shap_values(self, inputs: np.ndarray) -> np.ndarray:
        data = xgboost.DMatrix(inputs, feature_types=self.booster_.feature_types, enable_categorical=True)
        return self.booster_.predict(data, pred_contribs=True)

    def _settings(self) -> dict[str, Any]:
        names = ["max_depth", "min_child_weight", "subsample", "colsample_bylevel", "reg_lambda"]
        several = {"objective": "multi:softprob", "num_class": self.class_count_}
        return {
            **{name: getattr(self, name) for name in names},
            **(several if self.class_count_ > 2 else {"objective": "binary:logistic"}),
            "seed": self._seed,
            "nthread": self.n_jobs or 0,
        }


@cache
def _trains_on(gpu: str) -> bool:
    """Whether one round on two rows runs there. Where it finds no GPU, XGBoost only warns and uses the CPU."""
    try:
        with warnings.catch_warnings(action="ignore"):
            booster = xgboost.train({"device": gpu}, xgboost.DMatrix(np.eye(2), [0, 1]), 1)
    except xgboost.core.XGBoostError:
        return False
    return bool(json.loads(booster.save_config())["learner"]["generic_param"]["device"] != "cpu")


class _Progress(xgboost.callback.TrainingCallback):
    def __init__(self, rounds: int) -> None:
        self.rounds = rounds

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        report_progress("round", epoch + 1, self.rounds)
        return False

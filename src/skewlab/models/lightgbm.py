"""LightGBM's gradient-boosted trees."""

import time
from typing import Any

import lightgbm
import numpy as np

from skewlab.data.parameters import Count, NonNegative, Several, Share, parameters
from skewlab.data.progress import report_progress
from skewlab.models.booster import Booster, Examples
from skewlab.models.one_shot import margins_to_scores, negligible_loss
from skewlab.numerics.threads import SharedSetting

# Every call sets LightGBM's one count of threads, and another that is under way then writes past its buffers.
_thread_count = SharedSetting()


@parameters
class LightGBM(Booster):
    """Gradient-boosted trees that grow a leaf at a time.

    Parameters
    ----------
    num_leaves, subsample, colsample_bynode, reg_lambda : int or float
        As in LightGBM.
    min_child_samples : int or None
        The fewest rows in a leaf; None is 10, and fewer on a small table.
    extra_trees : bool
        Whether each feature offers one random threshold, which gives a smoother model.

    The other parameters are those of `Booster`.

    References
    ----------
    Ke and others, Advances in Neural Information Processing Systems 30, 2017.

    Examples
    --------
    >>> LightGBM(random_state=0).fit([[x] for x in range(40)], ["a"] * 30 + ["b"] * 10).predict([[1], [38]]).tolist()
    ['a', 'b']
    """

    num_leaves: Several = 31
    min_child_samples: Count | None = None
    subsample: Share = 0.8
    colsample_bynode: Share = 0.4
    reg_lambda: NonNegative = 3.0
    extra_trees: bool = False

    def _boost(self, train: Examples, valid: Examples | None, levels: np.ndarray, rounds: int, rate: float) -> int:
        categories = np.flatnonzero(levels).tolist()
        data = lightgbm.Dataset(train.inputs, train.labels, weight=train.weights, categorical_feature=categories)
        callbacks: list[Any] = [self._after_round]
        watched = []
        if valid:
            watched.append(data.create_valid(valid.inputs, valid.labels, valid.weights))
            least_fall = negligible_loss(train.labels, train.weights)
            callbacks.append(lightgbm.early_stopping(self.patience, verbose=False, min_delta=least_fall))
        settings = self._settings(len(train.labels)) | {"learning_rate": rate}
        with _thread_count(settings["num_threads"]):
            self.booster_ = lightgbm.train(settings, data, rounds, watched, callbacks=callbacks)
        return int(self.booster_.current_iteration())

    def _after_round(self, state: lightgbm.callback.CallbackEnv) -> None:
        report_progress("round", state.iteration + 1, state.end_iteration)
        if time.monotonic() > self._deadline:
            raise lightgbm.EarlyStopException(state.iteration, state.evaluation_result_list or [])

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        return margins_to_scores(self._ask_booster(inputs, self.n_jobs or 0, raw_score=True))

    def _shap_values(self, inputs: np.ndarray) -> np.ndarray:
        return self._ask_booster(inputs, 0, pred_contrib=True)

    def _ask_booster(self, inputs: np.ndarray, threads: int, **what: Any) -> np.ndarray:
        with _thread_count(threads):
            return np.asarray(self.booster_.predict(inputs, num_threads=threads, **what))

    def _settings(self, rows: int) -> dict[str, Any]:
        names = ["num_leaves", "subsample", "colsample_bynode", "reg_lambda", "extra_trees"]
        several = {"objective": "multiclass", "num_class": self.class_count_}
        return {
            **{name: getattr(self, name) for name in names},
            **(several if self.class_count_ > 2 else {"objective": "binary"}),
            "min_child_samples": self.min_child_samples or int(np.clip(rows // 50, 1, 10)),
            "subsample_freq": int(rows >= 10),
            "min_data_in_bin": 1,
            "seed": self._seed,
            "num_threads": self.n_jobs or 0,
            "deterministic": True,
            "force_col_wise": True,  # with `deterministic`, the trees do not depend on the number of threads
            "verbose": -1,
        }

"""CatBoost's gradient-boosted trees."""

import importlib.util
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.parameters import BadParameter, Count, NonNegative, parameters
from skewlab.models.booster import Booster, Examples
from skewlab.models.one_shot import margins_to_scores

MAX_ONE_HOT = 64


@parameters
class CatBoost(Booster):
    """Gradient-boosted symmetric trees. It needs the extra `catboost`.

    Parameters
    ----------
    depth, l2_leaf_reg : int or float
        As in CatBoost.

    The other parameters are those of `Booster`.

    References
    ----------
    Prokhorenkova and others, Advances in Neural Information Processing Systems 31, 2018.

    Examples
    --------
    >>> CatBoost(random_state=0).fit([[x] for x in range(40)], ["a"] * 30 + ["b"] * 10).predict([[1], [38]]).tolist()
    ['a', 'b']
    """

    patience: Count = 100
    depth: Count = 6
    l2_leaf_reg: NonNegative = 3.0

    def check_size(self, counts: np.ndarray, features: int) -> None:
        if not importlib.util.find_spec("catboost"):
            raise BadParameter("model=catboost needs CatBoost. Install it: pip install catboost.")
        super().check_size(counts, features)

    def _boost(self, train: Examples, valid: Examples | None, levels: np.ndarray, rounds: int, rate: float) -> int:
        import catboost

        self.categories_ = np.flatnonzero(levels).tolist()
        settings = {
            "loss_function": "MultiClass" if self.class_count_ > 2 else "Logloss",
            "iterations": rounds,
            "learning_rate": rate,
            "depth": self.depth,
            "l2_leaf_reg": self.l2_leaf_reg,
            "one_hot_max_size": MAX_ONE_HOT,
            "random_seed": self._seed,
            "thread_count": self.n_jobs or -1,
            "allow_writing_files": False,
            "logging_level": "Silent",
        }
        stopping = {"eval_set": self._pool(*valid), "early_stopping_rounds": self.patience} if valid else {}
        self.booster_ = catboost.CatBoost(settings).fit(self._pool(*train), **stopping)
        return int(self.booster_.tree_count_)

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        return margins_to_scores(self.booster_.predict(self._pool(inputs), "RawFormulaVal"))

    def _shap_values(self, inputs: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster_.get_feature_importance(self._pool(inputs), type="ShapValues"))

    def _pool(self, inputs: np.ndarray, labels: np.ndarray | None = None, weights: np.ndarray | None = None) -> Any:
        import catboost

        table = pd.DataFrame(inputs).fillna(dict.fromkeys(self.categories_, -1))
        table = table.astype(dict.fromkeys(self.categories_, int))
        return catboost.Pool(table, labels, cat_features=self.categories_, weight=weights)

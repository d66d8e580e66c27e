"""CatBoost as a user's own model, for the study `catalogue`. It is no dependency: pip install catboost."""

import numpy as np
import pandas as pd

from skewlab.data.rows import Rows, TrainingSet
from skewlab.models import Model


class StoppedCatBoost(Model):
    """CatBoost on the table's own categories and gaps, stopped early on skewlab's validation rows."""

    def holds_out(self, counts: np.ndarray) -> bool:
        return True

    def _inputs(self, rows: Rows) -> pd.DataFrame:
        table = pd.DataFrame(rows.values)
        categories = np.flatnonzero(rows.levels).tolist()
        return table.fillna(dict.fromkeys(categories, -1)).astype(dict.fromkeys(categories, int))

    def _train(self, training: TrainingSet) -> None:
        from catboost import CatBoostClassifier

        self.booster_ = CatBoostClassifier(
            1500,
            learning_rate=0.06,
            early_stopping_rounds=100,
            cat_features=np.flatnonzero(training.rows.levels).tolist(),
            one_hot_max_size=50,
            random_seed=self._seed,
            thread_count=1,
            allow_writing_files=False,
        )
        valid = self._inputs(training.valid_rows), training.valid_labels
        self.booster_.fit(self._inputs(training.rows), training.labels, eval_set=valid, verbose=False)

    def _scores(self, inputs: pd.DataFrame) -> np.ndarray:
        return self.booster_.predict_proba(inputs, thread_count=1)

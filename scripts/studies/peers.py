"""CatBoost as a user's own model, for the study `catalogue`. It is no dependency: pip install catboost."""

import numpy as np
from sklearn.model_selection import train_test_split


class StoppedCatBoost:
    """CatBoost that stops early on an eighth of its rows, or grows 300 trees where a class is too small for that."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> "StoppedCatBoost":
        from catboost import CatBoostClassifier

        settings = {"learning_rate": 0.06, "thread_count": 1, "allow_writing_files": False, "verbose": False}
        self.model = CatBoostClassifier(1500, early_stopping_rounds=100, random_seed=self.random_state, **settings)
        if np.bincount(y).min() < 8:
            self.model.set_params(iterations=300).fit(X, y)
            return self
        train, valid = train_test_split(np.arange(len(y)), test_size=0.125, stratify=y, random_state=self.random_state)
        self.model.fit(X[train], y[train], eval_set=(X[valid], y[valid]))
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(X)

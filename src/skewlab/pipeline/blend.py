"""A portfolio of bagged models that differ, weighted on out-of-fold scores."""

import copy
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.special import softmax

from skewlab.columns.estimators import fresh
from skewlab.data.parameters import Count, NonNegative, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.models.lightgbm import LightGBM
from skewlab.models.random_forest import RandomForest
from skewlab.pipeline.stacking import stacking_weights


@parameters
class Blend(Model):
    """A weighted mean of bagged models, with weights from their out-of-fold scores.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> round(sum(Blend(n_estimators=10, random_state=0).fit(X, y).weights_.tolist()), 6)
    1.0
    """

    cross_validates: ClassVar[bool] = True

    trust: NonNegative = 0.25
    members: Count | None = None
    epochs: Count | None = None
    n_estimators: Count = 150
    device: str | None = None
    n_jobs: Count | None = None

    def score_features(self, encoded: Rows) -> np.ndarray:
        if not isinstance(self.models_[0], list):
            return np.stack([model.scores(encoded) for model in self.models_], axis=-1) @ self.weights_
        logits = [np.mean([np.log(model.scores(encoded) + 1e-3) for model in bag], 0) for bag in self.models_]
        return softmax(np.stack(logits, -1) @ self.weights_, axis=1)

    def _train(self, training: TrainingSet) -> None:
        assert training.bags
        folds, members = training.bags.folds(), [LightGBM(), RandomForest(n_estimators=self.n_estimators // 5 + 1)]
        self.models_: list = [[] for _ in members]
        logits = np.zeros((len(folds), self.class_count_, len(members)))
        for fold in range(max(folds.max(), 0) + 1):
            bag = training.bags.without(fold)
            for position, member in enumerate(members):
                model = fresh(member, random_state=self._seed + fold, n_jobs=self.n_jobs)
                self.models_[position].append(model.train(replace(bag, sampler=copy.deepcopy(bag.sampler))))
                if bag.valid_rows:
                    logits[folds == fold, :, position] = np.log(model.scores(bag.valid_rows) + 1e-3)
        held = np.flatnonzero(folds >= 0)
        self.weights_ = stacking_weights(logits[held], training.bags.labels[held], None, self.trust)
        self.held_out_ = held, softmax(logits[held] @ self.weights_, axis=1)

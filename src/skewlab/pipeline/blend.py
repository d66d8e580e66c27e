"""A blend of a network, boosted trees and a forest."""

import copy
import itertools
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.special import softmax

from skewlab.columns.estimators import fresh
from skewlab.data.parameters import Count, NonNegative, parameters
from skewlab.data.partition import can_spare_validation
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.models.compact_net import CompactNet
from skewlab.models.devices import resolve_device
from skewlab.models.random_forest import RandomForest
from skewlab.models.xgboost import XGBoost
from skewlab.pipeline.calibration import Calibration

NAMES = ("network", "xgboost", "forest")
MIXTURES = np.array([parts for parts in itertools.product(range(7), repeat=len(NAMES)) if sum(parts) == 6]) / 6


@parameters
class Blend(Model):
    """A weighted mean of `compact_net`, XGBoost and a random forest, with weights from held-out training rows.

    The weights are the mean of all mixtures, each counted by how likely it makes the held-out labels, so that few rows
    leave them nearly equal. `SkewClassifier` supplies those rows; by itself the blend keeps equal weights.

    Parameters
    ----------
    trust : float
        The power that the likelihood is raised to; 0 gives equal weights.
    members, epochs : int or None
        Of the network; None is its default.
    n_estimators : int
        The forest's trees.
    device : str or None
        For the network and XGBoost.
    n_jobs : int or None
        For the forest.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from skewlab.pipeline import SkewClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> pipeline = SkewClassifier(model=Blend(members=1, epochs=5, n_estimators=10), random_state=0).fit(X, y)
    >>> round(sum(pipeline.model_.weights_.tolist()), 6)
    1.0
    """

    weighs_evidence: ClassVar[bool] = True

    trust: NonNegative = 0.25
    members: Count | None = None
    epochs: Count | None = None
    n_estimators: Count = 150
    device: str | None = None
    n_jobs: Count | None = None

    def holds_out(self, counts: np.ndarray) -> bool:
        return can_spare_validation(counts)

    def training_device(self) -> str:
        return resolve_device(self.device)

    def check_size(self, counts: np.ndarray, features: int) -> None:
        for model in self._models(counts):
            model.check_size(counts, features)

    def scores(self, rows: Rows) -> np.ndarray:
        return self.evidence(rows) @ self.weights_

    def evidence(self, rows: Rows) -> np.ndarray:
        return np.stack([model.scores(rows) for model in self.models_], axis=-1)

    def weigh(self, evidence: np.ndarray, labels: np.ndarray) -> np.ndarray:
        # Each mixture is judged after calibration, so that the class shares that resampling gave it do not count.
        mixed = (evidence @ mixture for mixture in MIXTURES)
        fits = [
            np.log(Calibration.fit(scores, labels)(scores)[np.arange(len(labels)), labels]).sum() for scores in mixed
        ]
        self.weights_ = softmax(self.trust * np.array(fits)) @ MIXTURES
        self.details_ = {"weights": dict(zip(NAMES, self.weights_.round(4).tolist(), strict=True))}
        return evidence @ self.weights_

    def _models(self, counts: np.ndarray) -> list[Model]:
        network = CompactNet(epochs=self.epochs, members=self.members or CompactNet.members)
        forest = RandomForest(n_estimators=self.n_estimators)
        if (leaf := min(int(counts.min()) // 300, 5)) > 1:  # with rows to spare, finer probabilities and better splits
            forest.set_params(min_samples_leaf=leaf, max_features=0.3)
        return [network, XGBoost(), forest]

    def _train(self, training: TrainingSet) -> None:
        settings, self.models_ = {"random_state": self._seed, "device": self.device, "n_jobs": self.n_jobs}, []
        for model in self._models(np.bincount(training.labels)):
            representation = fresh(model.default_representation(), **settings).learn(training.source)
            own = replace(training, representation=representation, sampler=copy.deepcopy(training.sampler))
            self.models_.append(fresh(model, **settings).train(own))
        self.weights_ = np.full(len(NAMES), 1 / len(NAMES))

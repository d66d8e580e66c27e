"""The base of the ensembles whose members each see the whole minority and as many rows of every other class."""

from typing import Any

import numpy as np

from skewlab.data.progress import report_progress
from skewlab.data.rows import TrainingSet
from skewlab.models.one_shot import OneShot


class BalancedEnsemble(OneShot):
    """An average of `_size` members. `_draw` chooses a class's rows for the next one, and `_member` fits it.

    Attributes
    ----------
    estimators_ : list
        The members.
    """

    def _size(self) -> int:
        raise NotImplementedError

    def _member(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, seed: int) -> Any:
        raise NotImplementedError

    def _draw(self, rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(rows, count, replace=False)

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        rng, counts = np.random.default_rng(self._seed), np.bincount(labels)
        classes = [np.flatnonzero(labels == label) for label in range(len(counts))]
        self.estimators_: list[Any] = []
        for done in range(self._size()):
            drawn = np.concatenate([self._draw(rows, counts.min(), rng) for rows in classes])
            its_weights, seed = None if weights is None else weights[drawn], int(rng.integers(2**31 - 1))
            self.estimators_.append(self._member(inputs[drawn], labels[drawn], its_weights, seed))
            self._added(inputs, labels)
            report_progress("member", done + 1, self._size())

    def _added(self, inputs: np.ndarray, labels: np.ndarray) -> None:
        """Learn from the newest member what the next draw needs."""

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        inputs = inputs.astype(np.float32)  # once, not in every tree
        return np.asarray(sum(member.predict_proba(inputs) for member in self.estimators_) / len(self.estimators_))

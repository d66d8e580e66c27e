"""The bags of a blend: the training rows less one fold at a time."""

import threading
from dataclasses import replace

import numpy as np

from skewlab.columns.sparse_features import SparseFeatures
from skewlab.data.rows import TrainingSet
from skewlab.pipeline.blend.portfolio import LINEAR_ROWS, Bag, weighted_sample


class BagMaker:
    """Makes each of `count` bags once, when a thread first asks for it. After the last fold they start again.

    Attributes
    ----------
    features : SparseFeatures
        Makes the linear members' features.
    rarest_held_out : int
        How many rows of the rarest class the first bag holds out.
    """

    def __init__(self, training: TrainingSet, count: int) -> None:
        assert training.bags
        self.training, self.count, self._real = training, count, training.bags
        self._folds, self._made, self._lock = self._real.folds(), dict[int, Bag](), threading.Lock()
        self.rarest_held_out = np.bincount(self._real.labels[self._folds == 0], minlength=training.classes).min()
        self._sample, self._weights = weighted_sample(self._real.labels, self._real.weights, LINEAR_ROWS)
        rows, encoded = self._real.rows[self._sample], training.source[self._sample]
        self.features = SparseFeatures.fit(rows, encoded, training.features)
        self._wide = self.features.transform(rows, encoded)

    def bag(self, number: int) -> Bag:
        """The bag with this number, from 0."""
        fold = number % self._real.fold_count
        with self._lock:
            if fold not in self._made:
                self._made[fold] = self._make(fold)
        return self._made[fold]

    def _make(self, fold: int) -> Bag:
        training = replace(self._real.without(fold), deadline=self.training.deadline)
        held = np.flatnonzero(self._folds == fold)
        if len(self._sample) == len(self._folds):
            held_wide = self._wide[held]
        else:
            held_wide = self.features.transform(self._real.rows[held], self.training.source[held])
        kept = self._folds[self._sample] != fold
        labels = self._real.labels[self._sample[kept]]
        class_weights = np.bincount(training.labels) / np.bincount(self._real.labels[self._folds != fold])
        if training.costs is not None:
            class_weights = class_weights * training.costs
        weights = self._weights[kept] * class_weights[labels] / class_weights[labels].mean()
        return Bag(training, self._wide[kept], labels, weights, held, held_wide)

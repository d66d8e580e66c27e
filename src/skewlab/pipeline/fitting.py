"""The chain from training rows to a trained model: resample, represent, train."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from skewlab.data.partition import Pair
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.representations.base import Representation
from skewlab.resamplers.balancer import Balancer, Resampled

Made = TypeVar("Made")


@dataclass(frozen=True)
class Parts:
    """The unfitted parts of a pipeline, each with its seed."""

    representation: Representation
    resampler: Balancer
    model: Model
    seed: int


@dataclass(frozen=True)
class Fitting:
    """One call of `fit`, which may train the same parts on several subsets of its rows."""

    rows: Rows
    labels: np.ndarray
    classes: np.ndarray
    parts: Parts
    shared: dict[Any, Any] | None

    def once(self, key: Any, make: Callable[[], Made]) -> Made:
        """What `make` gives, or gave to a pipeline that shares this one's rows."""
        if self.shared is None:
            return make()
        if key not in self.shared:
            self.shared[key] = make()
        return self.shared[key]

    def train(self, train: np.ndarray, valid: np.ndarray | None = None) -> tuple[Model, Resampled]:
        """A model of the rows numbered `train`, which stops early on `valid`; and the rows that it saw."""
        rows, labels = self.rows if len(train) == len(self.rows) else self.rows[train], self.labels[train]
        resampler, subset = self.parts.resampler, train.tobytes()
        resampled = self.once(subset, lambda: clone(resampler).resample(rows, labels, self.classes))
        training = TrainingSet(
            rows=resampled.rows,
            labels=resampled.labels,
            classes=len(self.classes),
            representation=clone(self.parts.representation).learn(rows),
            source=rows,
            valid_rows=None if valid is None else self.rows[valid],
            valid_labels=None if valid is None else self.labels[valid],
            sampler=resampler.row_sampler(resampled.labels),
            costs=resampler.costs(np.bincount(labels)),
        )
        return clone(self.parts.model).train(training), resampled

    def held_out_scores(self, pairs: list[Pair]) -> tuple[np.ndarray, np.ndarray]:
        """The held rows of the pairs, and the scores that a model of the other rows gives them."""
        scores = [self.train(train)[0].scores(self.rows[held]) for train, held in pairs]
        held = [np.zeros(0, int), *(held for _, held in pairs)]
        return np.concatenate(held), np.vstack([np.zeros((0, len(self.classes))), *scores])

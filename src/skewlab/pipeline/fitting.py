"""The chain from training rows to a trained model: set validation rows aside, resample, represent, train."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from skewlab.columns.estimators import fresh
from skewlab.data.partition import Pair, Ties, inner_pairs, validation_pair
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.representations.base import Representation
from skewlab.resamplers.balancer import Balancer, Resampled

Made = TypeVar("Made")
ENOUGH_TO_JUDGE = 100  # validation rows of the rarest class that make inner folds needless


@dataclass(frozen=True)
class Parts:
    """The unfitted parts of a pipeline, each with its seed."""

    representation: Representation
    resampler: Balancer
    model: Model
    seed: int


class Trained(NamedTuple):
    """A model, the rows that it saw, and the numbers of those that it held out to stop early."""

    model: Model
    resampled: Resampled
    valid: np.ndarray


@dataclass(frozen=True)
class Fitting:
    """One call of `fit`, which may train the same parts on several subsets of its rows.

    `shared` keeps what does not depend on the model, for other fits of the same rows and resampler.
    """

    rows: Rows
    labels: np.ndarray
    classes: np.ndarray
    parts: Parts
    ties: Callable[[], Ties]
    shared: dict[Any, Any] | None
    read: Callable[[Any], Rows] | None = None

    def train(self, subset: np.ndarray | None = None) -> Trained:
        """A model of the rows with these numbers, or of all."""
        train = np.arange(len(self.rows)) if subset is None else subset
        valid, resampler = train[:0], self.parts.resampler
        if self.parts.model.holds_out(np.bincount(self.labels[train])):
            kept, held = validation_pair(self.labels[train], self.ties()[train], self.parts.seed)
            train, valid = train[kept], train[held]
        rows, labels = self.rows if len(train) == len(self.rows) else self.rows[train], self.labels[train]
        resampled = self._once(train.tobytes(), lambda: fresh(resampler).resample(rows, labels, self.classes))
        training = TrainingSet(
            rows=resampled.rows,
            labels=resampled.labels,
            classes=len(self.classes),
            representation=fresh(self.parts.representation).learn(rows),
            source=rows,
            valid_rows=self.rows[valid] if len(valid) else None,
            valid_labels=self.labels[valid] if len(valid) else None,
            sampler=resampler.row_sampler(resampled.labels),
            costs=resampler.costs(np.bincount(labels)),
            read=self.read,
        )
        return Trained(fresh(self.parts.model).train(training), resampled, valid)

    def held_out(self) -> tuple[np.ndarray, list[np.ndarray]]:
        """The numbers of rows that further models are not trained on, and each such model's `evidence` on its own."""
        pairs = self._once("pairs", self._pairs)
        evidence = [self.train(train).model.evidence(self.rows[held]) for train, held in pairs]
        return np.concatenate([np.zeros(0, int), *(held for _, held in pairs)]), evidence

    def _pairs(self) -> list[Pair]:
        train, valid = validation_pair(self.labels, self.ties(), self.parts.seed)
        if np.bincount(self.labels[valid], minlength=len(self.classes)).min() >= ENOUGH_TO_JUDGE:
            return [(train, valid)]
        return inner_pairs(self.labels, self.ties(), self.parts.seed)

    def _once(self, key: Any, make: Callable[[], Made]) -> Made:
        if self.shared is None:
            return make()
        if key not in self.shared:
            self.shared[key] = make()
        return self.shared[key]

"""The one chain from training rows to a trained model: hold rows out, encode, resample, represent, train."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from skewlab.columns.encoder import Supervision
from skewlab.columns.estimators import fresh
from skewlab.columns.features import Features
from skewlab.data.class_settings import Subset
from skewlab.data.errors import Refusal
from skewlab.data.partition import Pair, SplitConstraints, cross_folds, inner_pairs, validation_pair
from skewlab.data.rows import Bags, Rows, TrainingSet
from skewlab.representations.base import Representation
from skewlab.resamplers.balancer import Balancer, Resampled

if TYPE_CHECKING:
    from skewlab.models.base import Model

Made = TypeVar("Made")
SharedWork = dict[Any, tuple[Any, float]]
"""What fits of the same rows have made so far, each with the seconds that it took."""

ENOUGH_TO_JUDGE = 150  # held-out rows of the rarest class that make further inner fits needless


@dataclass(frozen=True)
class Parts:
    """The unfitted parts of a pipeline, each with its seed."""

    representation: Representation
    resampler: Balancer
    model: "Model"
    seed: int


class Prepared(NamedTuple):
    """What a model trains on, what the resampler made, and the indices of the rows to train on and to stop early by."""

    training: TrainingSet
    resampled: Resampled
    pair: Pair


class InnerFit(NamedTuple):
    """A model with the indices of the rows that it was trained on, and of those that were held out from it."""

    model: "Model"
    train: np.ndarray
    held: np.ndarray


@dataclass
class Clock:
    """The seconds of a fit that went into resampling, and those that it saved by using another fit's work."""

    resampling: float = 0.0
    saved: float = 0.0
    counted: set[Any] = field(default_factory=set)


@dataclass(frozen=True)
class Fitting:
    """One call of `fit`, which may train the same parts on several subsets of its rows.

    Attributes
    ----------
    rows, labels, weights
        The user's columns, each row's position in `classes`, and its weight or None.
    ties
        Gives the groups and times that every inner split respects.
    read
        Turns a table with the columns of the training table into rows.
    derive
        Whether dates and codes get features of their own.
    shared
        Keeps what does not depend on the model, for other fits of the same rows and resampler.
    """

    rows: Rows
    labels: np.ndarray
    weights: np.ndarray | None
    classes: np.ndarray
    parts: Parts
    ties: Callable[[], SplitConstraints]
    read: Callable[[Any], Rows]
    derive: bool = True
    shared: SharedWork | None = None
    clock: Clock = field(default_factory=Clock)

    def in_time(self) -> bool:
        """Whether the rows have times."""
        return self.ties().times is not None

    def prepare(self, subset: np.ndarray | None = None, stops_early: bool = True) -> Prepared:
        """The training set of the rows with these indices, or of all."""
        train = np.arange(len(self.rows)) if subset is None else subset
        valid, share = train[:0], len(train) / len(self.rows)
        if stops_early and self.parts.model.holds_out(np.bincount(self.labels[train])):
            kept, held = validation_pair(self.labels[train], self.ties()[train], self.parts.seed)
            train, valid = train[kept], train[held]
        rows = self.rows if len(train) == len(self.rows) else self.rows[train]
        folds = cache(lambda: cross_folds(self.labels[train], self.ties()[train], self.parts.seed))
        supervision = Supervision(
            self.labels[train], self._weights(train), folds, self.in_time, lambda: self.ties()[train].groups
        )
        key = train.tobytes(), self.derive
        features, encoded = self._once(("encode", key), partial(Features.fit_transform, rows, supervision, self.derive))
        valid_rows = features.transform(self.rows[valid]) if len(valid) else None
        training, resampled = self._resample(("resample", key), encoded, train, valid_rows, valid, share)

        def bag(fold: int) -> TrainingSet:
            held = folds() == fold
            held_rows = encoded[held] if held.any() else None
            bag_key = ("resample", key, fold)
            return self._resample(bag_key, encoded[~held], train[~held], held_rows, train[held], share)[0]

        training = replace(
            training,
            features=features,
            read=lambda table: features.transform(self.read(table)),
            bags=Bags(rows, supervision.labels, supervision.weights, folds, bag),
        )
        return Prepared(training, resampled, (train, valid))

    def inner_fits(self, lighter: bool = False) -> list[InnerFit]:
        """Further models, each trained without some of the rows. In time, the latest comes first."""
        settings = self.parts.model.lighter_settings(len(self.rows)) if lighter else {}
        return [
            InnerFit(fresh(self.parts.model).set_params(**settings).train(self.prepare(train).training), train, held)
            for train, held in self._once(("pairs",), self._pairs)
        ]

    def held_out(self, fits: list[InnerFit]) -> tuple[np.ndarray, np.ndarray]:
        """The indices of the rows that these models were not trained on, and the scores that they give them."""
        indices = np.concatenate([np.zeros(0, int), *(fit.held for fit in fits)])
        scores = [fit.model.scores(self.rows[fit.held]) for fit in fits]
        return indices, np.vstack([np.zeros((0, len(self.classes))), *scores])

    def _resample(
        self,
        key: tuple[Any, ...],
        rows: Rows,
        train: np.ndarray,
        valid_rows: Rows | None,
        valid: np.ndarray,
        share: float,
    ) -> tuple[TrainingSet, Resampled]:
        """The training set of encoded `rows`, which are those at the indices `train`, for a fit on `share` of all."""
        resampler, labels, weights = self.parts.resampler, self.labels[train], self._weights(train)
        subset = Subset(np.bincount(self.labels), share) if len(train) < len(self.rows) else None
        resampled = self._once(key, lambda: fresh(resampler).for_subset(subset).resample(rows, labels, self.classes))
        if weights is not None and (resampled.origin < 0).any():
            raise Refusal(
                f"{type(resampler).__name__} makes new rows, for which there is no sample_weight. Leave out the "
                "weights, or use a resampler that only repeats, drops or weighs rows."
            )
        training = TrainingSet(
            rows=resampled.rows,
            labels=resampled.labels,
            classes=len(self.classes),
            class_names=self.classes,
            representation=fresh(self.parts.representation).learn(rows),
            source=rows,
            valid_rows=valid_rows,
            valid_labels=None if valid_rows is None else self.labels[valid],
            valid_weights=self._weights(valid),
            sampler=resampler.row_sampler(resampled.labels),
            costs=resampler.costs(np.bincount(labels)),
            weights=None if weights is None else weights[resampled.origin],
            subset=subset,
        )
        return training, resampled

    def _weights(self, indices: np.ndarray) -> np.ndarray | None:
        return None if self.weights is None else self.weights[indices]

    def _pairs(self) -> list[Pair]:
        """The validation rows if they are enough to judge by; else as many inner folds as are, the latest first."""
        train, valid = validation_pair(self.labels, self.ties(), self.parts.seed)
        if self._enough_to_judge(valid):
            return [(train, valid)]
        pairs: list[Pair] = []
        for pair in reversed(inner_pairs(self.labels, self.ties(), self.parts.seed)):
            pairs.append(pair)
            if self._enough_to_judge(np.concatenate([held for _, held in pairs])):
                break
        return pairs

    def _enough_to_judge(self, held: np.ndarray) -> bool:
        return bool(np.bincount(self.labels[held], minlength=len(self.classes)).min() >= ENOUGH_TO_JUDGE)

    def _once(self, key: tuple[Any, ...], make: Callable[[], Made]) -> Made:
        """What `make` gives, unless another fit has made it. Either way the clock is charged for it."""
        shared = {} if self.shared is None else self.shared
        if key not in shared:
            start = time.perf_counter()
            shared[key] = make(), time.perf_counter() - start
        elif hash(key) in self.clock.counted:
            return shared[key][0]
        else:
            self.clock.saved += shared[key][1]
        made, seconds = shared[key]
        self.clock.counted.add(hash(key))
        if key[0] == "resample":
            self.clock.resampling += seconds
        return made

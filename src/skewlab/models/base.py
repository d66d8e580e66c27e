"""The base of all models, and their scikit-learn interface."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_array

from skewlab.columns.estimators import TableEstimator, fresh, seed_of
from skewlab.columns.features import sum_by_source
from skewlab.columns.weights import relative, rows_counted
from skewlab.data.copies import copies_among
from skewlab.data.errors import Refusal, check_limit
from skewlab.data.parameters import check_parameters, parameters
from skewlab.data.partition import SplitConstraints, groups_with_copies
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.fitting import Fitting, Parts
from skewlab.numerics.threads import kept_warning_filters
from skewlab.representations.base import Representation
from skewlab.representations.raw import Raw
from skewlab.resamplers.balancer import Balancer

CHUNK = 2**22  # values that are encoded at a time when predicting


class TableClassifier(ClassifierMixin, TableEstimator):
    """What a model by itself and the whole pipeline do with the arguments of `fit`."""

    def _text_columns(self, frame: pd.DataFrame) -> list[int]:
        return [position for position, dtype in enumerate(frame.dtypes) if dtype == "str"]

    def _learn_table(
        self, X: Any, y: Any, sample_weight: Any, groups: Any = None, times: Any = None, duplicates: str = "auto"
    ) -> tuple[Rows, np.ndarray, np.ndarray | None, Callable[[], SplitConstraints]]:
        """The rows, their classes as codes, their weights, and what gives their ties. A row of weight 0 is left out."""
        rows = self._learn_columns(X, y)
        labels, weights = self._learn_classes(y, rows), None
        for name, values in {"sample_weight": sample_weight, "groups": groups, "times": times}.items():
            if values is not None and np.asarray(values).shape != labels.shape:
                raise Refusal(f"{name} must have one value for each of the {len(rows):,} rows.")
        if times is not None and pd.api.types.infer_dtype(np.asarray(times)) == "string":
            try:  # any other text would be put in the order of the alphabet
                times = pd.to_datetime(np.asarray(times), format="ISO8601", utc=True).tz_convert(None)
            except ValueError:
                raise Refusal("times holds text. Give dates, such as those of skewlab.read, or numbers.") from None
        counted: Any = slice(None)
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
            if weights.min() < 0 or not np.bincount(labels, weights).all():
                raise Refusal(
                    "sample_weight must not be negative, and each class needs a row whose weight is not zero."
                )
            counted = np.flatnonzero(weights)
            repeats = rows_counted(rows.values[counted], labels[counted], weights[counted])
            counted, weights = counted.repeat(repeats), relative((weights[counted] / repeats).repeat(repeats))
            rows, labels = rows[counted], labels[counted]

        def ties() -> SplitConstraints:
            own_groups = None if groups is None else np.asarray(groups)[counted]
            order = None if times is None else pd.factorize(np.asarray(times)[counted], sort=True)[0]
            return SplitConstraints(
                groups_with_copies(partial(copies_among, rows.values), duplicates, own_groups), order
            )

        return rows, labels, weights, cache(ties)


@parameters
class Model(TableClassifier):
    """A classifier that the pipeline drives through `train` and `scores`, and that also works by itself.

    Attributes
    ----------
    features_ : Features or None
        Makes the features that it was trained on of the user's columns.
    notes_ : list of str
        What the model decided for the user.
    details_ : dict
        What it recorded, as plain JSON.
    weight_history_ : list of list of float
        Under a row sampler, each class's mean row weight at each epoch or round.
    """

    takes: ClassVar[str] = "vectors"
    cross_validates: ClassVar[bool] = False  # whether `train` leaves out-of-fold scores in `held_out_`
    most_rows: ClassVar[int] = 20_000_000

    random_state: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on an array or a DataFrame as it is, with the model's default representation."""
        check_parameters(self)
        return self._fit_alone(X, y, self.default_representation(), sample_weight)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The model's own score for each class, not calibrated."""
        return self.scores(self._read(X))

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score."""
        best = self.predict_proba(X).argmax(1)
        return self.classes_[best]

    def default_representation(self) -> Representation:
        """What the model takes unless told otherwise."""
        return Raw()

    def holds_out(self, counts: np.ndarray) -> bool:
        """Whether the model stops early, given the class counts of the training rows."""
        return False

    def lighter_settings(self, rows: int) -> dict[str, Any]:
        """Settings with which a fit that serves only the thresholds scores rows much as this model does, but sooner."""
        return {}

    def stopped_settings(self) -> dict[str, Any]:
        """Of a model that stopped early: the settings with which it trains as long without validation rows."""
        return {}

    def can_use_gpu(self, cells: int) -> bool:
        """Whether the model would train on a GPU, if there were one, given its training rows times their features."""
        return False

    def training_device(self, cells: int) -> str:
        """Where the model will train on this machine."""
        return "cpu"

    def check_size(self, counts: np.ndarray, features: int) -> None:
        """Raise `Refusal` if training rows with these class counts are past the model's limit."""
        check_limit(self, self.most_rows, counts.sum(), "training rows", "Use model=xgboost, or fewer rows.")

    def train(self, training: TrainingSet) -> Self:
        """Learn from a training set."""
        self.features_, self.representation_ = training.features, training.representation
        self.class_count_ = training.classes
        self.notes_: list[str] = []
        self.details_: dict[str, Any] = {}
        self.weight_history_: list[list[float]] = []
        self._seed = seed_of(self.random_state)
        if training.weights is not None and not self._takes_weights():
            raise Refusal(f"{type(self).__name__} cannot weigh rows. Leave out sample_weight, or use another model.")
        self._train(training)
        return self

    @kept_warning_filters()
    def scores(self, rows: Rows) -> np.ndarray:
        """Rows of the user's columns by classes; each row adds up to 1."""
        step = max(1, CHUNK // len(rows.levels))
        chunks = (rows[start : start + step] for start in range(0, len(rows), step))
        scores = np.vstack([self.over_unknowns(self._score_columns, chunk) for chunk in chunks])
        if not np.isfinite(scores).all():
            raise FloatingPointError(f"{type(self).__name__} gave scores that are not numbers")
        return scores

    def over_unknowns(self, function: Callable[[Rows], np.ndarray], rows: Rows) -> np.ndarray:
        """A function of the user's columns, averaged over ordinary values wherever training lacked a row's own."""
        return self.features_.stand_ins.average(function, rows) if self.features_ else function(rows)

    def encode(self, rows: Rows) -> Rows:
        """The features of the user's columns."""
        return self.features_.transform(rows) if self.features_ else rows

    def score_features(self, encoded: Rows) -> np.ndarray:
        """`scores`, for what `encode` gave."""
        return self._scores(self._inputs(encoded))

    def logit_terms(self, rows: Rows, typical: Rows) -> np.ndarray | None:
        """Rows by classes by the user's columns: what each adds to each logit, against `typical` rows.

        None if the model has no quick way to tell, and then its scores are probed.
        """
        if not isinstance(self.representation_, Raw):
            return None
        terms = self.feature_terms(self.encode(rows), self.encode(typical))
        if terms is None or not self.features_:
            return terms
        return sum_by_source(terms, self.features_.sources(), len(rows.levels))

    def feature_terms(self, encoded: Rows, typical: Rows) -> np.ndarray | None:
        """`logit_terms`, for what `encode` gave."""
        return None

    def _sum_by_feature(self, terms: np.ndarray, encoded: Rows) -> np.ndarray:
        """Add up the terms of the z-scores and one-hot codes that each feature became."""
        assert isinstance(self.representation_, Raw)
        return sum_by_source(terms, self.representation_.vectoriser_.sources(), len(encoded.levels))

    def _score_columns(self, rows: Rows) -> np.ndarray:
        return self.score_features(self.encode(rows))

    def _takes_weights(self) -> bool:
        return False

    def _train(self, training: TrainingSet) -> None:
        raise NotImplementedError

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _inputs(self, rows: Rows) -> np.ndarray:
        return self.representation_.encode(rows)

    def _fit_alone(self, X: Any, y: Any, representation: Representation, sample_weight: Any = None) -> Self:
        """The pipeline's own chain, without a resampler."""
        rows, labels, weights, ties = self._learn_table(X, y, sample_weight)
        self.check_size(np.bincount(labels), len(rows.levels))
        seed = seed_of(self.random_state)
        parts = Parts(fresh(representation, random_state=seed), Balancer(), self, seed)
        of_columns = self.notes_
        self.train(Fitting(rows, labels, weights, self.classes_, parts, ties, self._read).prepare().training)
        self.notes_ = [*of_columns, *self.notes_]
        return self


def mean_weights(weights: np.ndarray, labels: np.ndarray) -> list[float]:
    """Each class's mean row weight."""
    return list((np.bincount(labels, weights) / np.bincount(labels)).tolist())

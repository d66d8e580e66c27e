"""The base of all models, and their scikit-learn interface."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin

from skewlab.columns.estimators import TableEstimator, fresh, seed_of
from skewlab.data.copies import copies_among
from skewlab.data.errors import check_limit
from skewlab.data.parameters import check_parameters, parameters
from skewlab.data.partition import Ties, validation_pair
from skewlab.data.rows import Rows, TrainingSet
from skewlab.representations.base import Representation
from skewlab.representations.raw import Raw

CHUNK = 2**22  # values that are encoded at a time when predicting


@parameters
class Model(ClassifierMixin, TableEstimator):
    """A classifier that the pipeline drives through `train` and `scores`, and that also works by itself.

    Attributes
    ----------
    notes_ : list of str
        What the model decided for the user.
    details_ : dict
        What it recorded, as plain JSON.
    weight_history_ : list of list of float
        Under a row sampler, each class's mean row weight at each epoch or round.
    """

    takes: ClassVar[str] = "vectors"
    weighs_evidence: ClassVar[bool] = False
    most_rows: ClassVar[int] = 20_000_000

    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Train on an array or a DataFrame as it is, with the model's default representation."""
        check_parameters(self)
        return self._fit_alone(X, y, self.default_representation())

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

    def training_device(self) -> str:
        """Where the model will train."""
        return "cpu"

    def check_size(self, counts: np.ndarray, features: int) -> None:
        """Raise `Refusal` if training rows with these class counts are past the model's limit."""
        check_limit(self, self.most_rows, counts.sum(), "training rows", "Use model=xgboost, or fewer rows.")

    def train(self, training: TrainingSet) -> Self:
        """Learn from a training set."""
        self.representation_ = training.representation
        self.class_count_ = training.classes
        self.notes_: list[str] = []
        self.details_: dict[str, Any] = {}
        self.weight_history_: list[list[float]] = []
        self._seed = seed_of(self.random_state)
        self._train(training)
        return self

    def scores(self, rows: Rows) -> np.ndarray:
        """Rows by classes; each row adds up to 1."""
        step = max(1, CHUNK // len(rows.levels))
        scores = np.vstack([self._scores(self._inputs(rows[at : at + step])) for at in range(0, len(rows), step)])
        if not np.isfinite(scores).all():
            raise FloatingPointError(f"{type(self).__name__} gave scores that are not numbers")
        return scores

    def evidence(self, rows: Rows) -> np.ndarray:
        """What `weigh` needs to know of held-out rows: their scores, unless the model is a blend of several."""
        return self.scores(rows)

    def weigh(self, evidence: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Learn what is left to learn from held-out rows, if the model `weighs_evidence`, and give their scores."""
        return evidence

    def _train(self, training: TrainingSet) -> None:
        raise NotImplementedError

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _inputs(self, rows: Rows) -> np.ndarray:
        return self.representation_.encode(rows)

    def _fit_alone(self, X: Any, y: Any, representation: Representation) -> Self:
        rows = self._learn_columns(X)
        labels, seed = self._learn_classes(y, rows), seed_of(self.random_state)
        self.check_size(np.bincount(labels), len(rows.levels))
        valid_rows = valid_labels = None
        if self.holds_out(np.bincount(labels)):
            train, valid = validation_pair(labels, Ties(copies_among(rows.values).together), seed)
            if len(valid):
                rows, labels, valid_rows, valid_labels = rows[train], labels[train], rows[valid], labels[valid]
        encoder = fresh(representation, random_state=seed).learn(rows)
        classes = len(self.classes_)
        return self.train(TrainingSet(rows, labels, classes, encoder, rows, valid_rows, valid_labels, read=self._read))


def mean_weights(weights: np.ndarray, labels: np.ndarray) -> list[float]:
    """Each class's mean row weight."""
    return list((np.bincount(labels, weights) / np.bincount(labels)).tolist())

"""Models that are another library's classifier."""

from contextlib import nullcontext
from dataclasses import field
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from skewlab.columns.class_settings import TAKE_ANY_LABELS, nested_estimators, prepare_labels
from skewlab.columns.estimators import fresh, seeded_globals
from skewlab.columns.named_columns import NamedColumns
from skewlab.data.parameters import parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.one_shot import OneShot, margins_to_scores

LARGEST_MARGIN = 15


class Stock(OneShot):
    """A model whose `_estimator` gives a classifier with scikit-learn's interface."""

    def _estimator(self, rows: int) -> Any:
        raise NotImplementedError

    def _takes_weights(self) -> bool:
        return bool(has_fit_parameter(self._estimator(1), "sample_weight"))

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        self.estimator_ = self._estimator(len(labels))
        self.estimator_.fit(inputs, labels, **({} if weights is None else {"sample_weight": weights}))

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator_, "predict_proba"):
            return np.asarray(self.estimator_.predict_proba(inputs), float)
        return margins_to_scores(self._margins(inputs))

    def _margins(self, inputs: np.ndarray) -> np.ndarray:
        return np.asarray(self.estimator_.decision_function(inputs), float)


@parameters
class ThirdPartyModel(Stock):
    """Any classifier with `fit` and either `predict_proba` or `decision_function`.

    It is given z-scores and one-hot codes, or else the `named` columns. `prepare_labels` chooses its labels.

    Parameters
    ----------
    estimator : object
        The classifier.
    random_state : int, RandomState or None
        Seeds it, if it has a `random_state` that is None.
    named : NamedColumns or None
        The user's columns, if the classifier's settings refer to them.
    positive : int or None
        The position of the positive class.
    """

    estimator: Any = field(kw_only=False)
    named: NamedColumns | None = None
    positive: int | None = None

    _seed = 0  # until it is trained, and once it is loaded

    def __sklearn_clone__(self) -> "ThirdPartyModel":
        return ThirdPartyModel(**self.get_params(deep=False) | {"estimator": fresh(self.estimator)})

    def _estimator(self, rows: int) -> Any:
        return fresh(self.estimator, random_state=self._seed)

    def _train(self, training: TrainingSet) -> None:
        self.named_ = self.named and self.named.fit(training.source)
        with seeded_globals(self._seed):
            super()._train(training)

    def _inputs(self, rows: Rows) -> np.ndarray:
        return self.named_.encode(rows) if self.named_ else super()._inputs(rows)

    def _table(self, inputs: np.ndarray) -> Any:
        return self.named_.frame(inputs) if self.named_ else inputs

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        self.estimator_ = self._estimator(len(labels))
        seen = prepare_labels(self.estimator_, training.class_names, training.subset, labels, self.positive)
        for part in nested_estimators(self.estimator_) if self.named_ else ():
            if hasattr(part, "enable_categorical"):  # XGBoost's, which otherwise refuses the dtype
                part.enable_categorical = True
        self.estimator_.fit(
            self._table(inputs), seen[labels], **({} if weights is None else {"sample_weight": weights})
        )
        self.columns_ = np.argsort(np.argsort(seen))  # it sorts 2 before 10, and a file's labels sort as text
        if not hasattr(self.estimator_, "predict_proba"):
            # Margins may be in any unit, and large ones would all score 1.
            margins = super()._margins(self._table(inputs[:: len(inputs) // 1000 + 1]))
            self.unit_ = max(1, np.abs(margins).max() / LARGEST_MARGIN)

    def _margins(self, inputs: np.ndarray) -> np.ndarray:
        return super()._margins(inputs) / self.unit_

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        parts = nested_estimators(self.estimator)  # a library's have their own seeds, and may score in several threads
        is_own = any(type(part).__module__.partition(".")[0] not in (*TAKE_ANY_LABELS, "xgboost") for part in parts)
        with seeded_globals(self._seed) if is_own else nullcontext():
            scores = super()._predict(self._table(inputs))
        if scores.shape != (len(inputs), self.class_count_) or scores.min() < 0 or scores.max() > 1 + 1e-6:
            raise ValueError(f"predict_proba must give a probability for each of the {self.class_count_} classes")
        return scores[:, self.columns_]

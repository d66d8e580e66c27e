"""What every skewlab estimator does with the tables and labels that scikit-learn hands it."""

import inspect
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from functools import cache
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.frames import as_frame, conform, type_frame
from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows
from skewlab.numerics.threads import kept_warning_filters

Method = TypeVar("Method")


class TableEstimator(BaseEstimator):
    """An estimator of arrays and DataFrames, whose columns get the types that they would get in a file."""

    keeps_identifiers: ClassVar[bool] = False

    def _learn_columns(self, X: Any, y: Any = None) -> Rows:
        given = as_frame(X)
        frame, self.schema_, self.notes_ = type_frame(given, y, self.keeps_identifiers)
        self.coder_ = OrdinalCoder.fit(frame, self._text_columns(frame))
        self.n_features_in_ = given.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in given.columns):
            self.feature_names_in_ = np.array(given.columns, dtype=object)
        return self.coder_.encode(frame)

    def _text_columns(self, frame: pd.DataFrame) -> list[int]:
        """The positions of the columns of free text, for an estimator that has features for them."""
        return []

    def _read(self, X: Any) -> Rows:
        features = self._features(X)
        return self.coder_.encode(features)

    @kept_warning_filters()
    def _features(self, X: Any) -> pd.DataFrame:
        """New rows with training's columns and types."""
        check_is_fitted(self, "coder_")
        frame = as_frame(X)
        width, expected = frame.shape[1], self.n_features_in_
        if frame.attrs.get("from_array") and width != expected:
            raise Refusal(
                f"X has {width} features, but {type(self).__name__} is expecting {expected} features as input."
            )
        return conform(frame, self.schema_)

    def _learn_classes(self, y: Any, rows: Rows) -> np.ndarray:
        """Set `classes_`, and give each row's position in it."""
        if y is None:
            raise Refusal(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        check_consistent_length(y, rows.values)
        labels, self.classes_ = pd.factorize(y, sort=True)
        if (labels < 0).any():
            raise Refusal("Input y contains NaN. Leave out the rows without a label.")
        if self.classes_.dtype.kind in "fO" and not isinstance(self.classes_[0], str):
            check_classification_targets(self.classes_[:20])  # a few distinct values are enough to tell the kind
        if len(self.classes_) < 2:
            raise Refusal("The training rows hold only one class. Give rows of at least two.")
        return labels

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


def seed_of(random_state: Any) -> int:
    """A whole-number seed from whatever scikit-learn takes as `random_state`."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed the global generators that other people's code may draw from, and put them back afterwards."""
    before = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    torch = sys.modules.get("torch")
    try:
        with torch.random.fork_rng([]) if torch else nullcontext():
            if torch:
                torch.manual_seed(seed)
            yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])  # noqa: NPY002


def fresh(method: Method, **settings: Any) -> Method:
    """An unfitted copy that takes each of the settings for which it has a parameter that was left as None."""
    try:
        copy: Any = deepcopy(method) if _hides_parameters(type(method)) else clone(method, safe=False)  # type: ignore[arg-type]
    except RuntimeError:  # `clone` refuses a class that copies its arguments, as CatBoost does with a list
        copy = deepcopy(method)
    if settings and hasattr(copy, "get_params"):
        unset = [name for name, value in copy.get_params().items() if value is None]
        if taken := {name: settings[last] for name in unset if (last := name.rpartition("__")[2]) in settings}:
            copy.set_params(**taken)
    return copy


@cache
def _hides_parameters(cls: type) -> bool:
    """Whether a constructor takes `**kwargs`, which `clone` would silently lose."""
    return any(one.kind is one.VAR_KEYWORD for one in inspect.signature(cls.__init__).parameters.values())  # type: ignore[misc]

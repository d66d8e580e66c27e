"""The base of the resamplers that change the rows, and their imbalanced-learn interface."""

import warnings
from typing import Annotated, Any, ClassVar, Literal, Self

import narwhals
import numpy as np
import pandas as pd
import pyarrow as pa
from imblearn.base import BaseSampler
from imblearn.utils import check_sampling_strategy, check_target_type
from scipy import sparse
from sklearn.preprocessing import label_binarize
from sklearn.utils import Tags

from skewlab.columns.class_settings import strategy_for
from skewlab.columns.coding import LARGEST
from skewlab.columns.estimators import TableEstimator, seed_of
from skewlab.columns.frames import as_frame
from skewlab.columns.spelling import as_given
from skewlab.data.parameters import Share, check_parameters, parameters
from skewlab.data.rows import Rows
from skewlab.numerics.threads import steady_neighbours
from skewlab.resamplers.adapter import Adapter, keep_every_class
from skewlab.resamplers.balancer import Balancer, Resampled
from skewlab.resamplers.codes import use_real_codes

ByClass = Annotated[object, "a dict of counts", lambda value: isinstance(value, dict) or callable(value)]
Strategy = Literal["auto", "minority", "majority", "not minority", "not majority", "all"] | Share | ByClass


@parameters
class Resampler(TableEstimator, Balancer, BaseSampler):
    """A sampler that validates, scales, encodes and decodes once, so that a method is one `_fit_resample`.

    `_fit_resample(points, labels)` takes and returns finite z-scores and one-hot codes, with classes numbered from 0.
    It finds how many rows to make or keep in `_wanted`, its seed in `_seed`, and the classes' names in `classes_`.
    A method that only chooses among the rows sets `sample_indices_`.

    Attributes
    ----------
    sampling_strategy_ : dict
        For each class, the rows to make or to keep, as in imbalanced-learn.
    notes_ : list of str
        What the method decided for the user, such as a smaller k. `fit_resample` also warns when it fell back.
    details_ : dict
        What the method recorded, as plain JSON.
    origin_ : ndarray
        For each returned row, its index in the input; -1 for a synthetic one.
    """

    keeps_identifiers: ClassVar[bool] = True

    sampling_strategy: Strategy = "auto"
    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Check the input and work out `sampling_strategy_`. Use `fit_resample` to get the rows."""
        self._plan(self._check(X, y)[1], self.classes_)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Resample an array, a sparse matrix or a DataFrame, and return the same kind of table in the same units."""
        rows, labels, one_hot = self._check(X, y)
        result = self.resample(rows, labels, self.classes_)
        if result.fell_back:
            warnings.warn(" ".join(result.notes), UserWarning, stacklevel=2)
        if hasattr(X, "columns") or getattr(X, "dtype", np.dtype(object)).kind != "f":
            self._use_real_codes(result, rows, labels)
        self.origin_ = result.origin
        new_y = self.classes_[result.labels]
        new_y = label_binarize(new_y, classes=self.classes_) if one_hot else new_y
        return self._as_given(result, X), _same_kind(new_y, y)

    def _use_real_codes(self, result: Resampled, rows: Rows, labels: np.ndarray) -> None:
        use_real_codes(result, rows, labels)

    def _as_given(self, result: Resampled, X: Any) -> Any:
        """The rows in the container and types of `X`, with the real ones untouched."""
        if type(X) is np.ndarray and X.dtype.kind == "f" and max(X.max(), -X.min()) <= np.float64(LARGEST):
            return result.rows.values.astype(X.dtype, copy=False)  # coding changed none of its values
        frame, new = as_frame(X), result.origin < 0
        positions = np.where(new, len(frame) + new.cumsum() - 1, result.origin)
        if new.any():
            specs = self.schema_.columns
            if all(spec["type"] == "number" for spec in specs) and all(dtype.kind in "iuf" for dtype in frame.dtypes):
                made = self.coder_.decode(result.rows[new], frame)
            else:
                typed = self._features(X)
                made = as_given(self.coder_.decode(result.rows[new], typed), typed, frame, specs)
            frame = pd.concat([frame, made])
        return _same_kind(frame.iloc[positions].reset_index(drop=True), X)

    def resample(self, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> Resampled:
        self._plan(labels, classes)
        self._seed, self._fell_back = seed_of(self.random_state), False
        self.notes_: list[str] = []
        self.details_: dict[str, Any] = {}
        with steady_neighbours(rows.values):
            result = self._resample_rows(rows, labels)
        result.notes, result.fell_back, result.details = self.notes_, self._fell_back, self.details_
        keep_every_class(result, rows, labels, classes)
        return result

    def _resample_rows(self, rows: Rows, labels: np.ndarray) -> Resampled:
        adapter = Adapter(rows, labels, self._seed)
        points, new_labels = self._fit_resample(adapter.points, labels)
        return adapter.restore(points, new_labels, self._origin(adapter, points, new_labels))

    def _origin(self, adapter: Adapter, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """For each point that `_fit_resample` returned, its index among the real rows; -1 for a synthetic one."""
        if hasattr(self, "sample_indices_"):
            return np.asarray(self.sample_indices_)
        count = len(adapter.points)
        if np.array_equal(points[:count], adapter.points) and np.array_equal(labels[:count], adapter.labels):
            return np.r_[np.arange(count), np.full(len(points) - count, -1)]
        return adapter.find_origin(points, labels)

    def _fit_resample(self, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def _note(self, sentence: str, fell_back: bool = False) -> None:
        """Tell the user what was decided; `fell_back` if another method stood in, or nothing was done."""
        if sentence not in self.notes_:
            self.notes_.append(sentence)
        self._fell_back |= fell_back

    def _check(self, X: Any, y: Any) -> tuple[Rows, np.ndarray, bool]:
        check_parameters(self)
        rows = self._learn_columns(X)
        y, one_hot = (None, False) if y is None else check_target_type(np.asarray(y), indicate_one_vs_all=True)
        return rows, self._learn_classes(y, rows), one_hot

    def _plan(self, labels: np.ndarray, classes: np.ndarray) -> None:
        self.classes_, names = classes, classes.tolist()
        strategy = strategy_for(self.sampling_strategy, classes, np.arange(len(classes)), self._subset, labels)
        wanted = check_sampling_strategy(strategy, labels, self._sampling_type)
        self._wanted = {int(label): int(count) for label, count in wanted.items()}
        self.sampling_strategy_ = {names[label]: count for label, count in self._wanted.items()}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.dataframe = True
        return tags


def _same_kind(table: Any, like: Any) -> Any:
    """The table in the container that `like` came in."""
    if isinstance(like, pd.DataFrame):
        return (
            table if isinstance(table, pd.DataFrame) else pd.DataFrame(table, columns=like.columns).astype(like.dtypes)
        )
    if sparse.issparse(like):
        return type(like)(np.asarray(table, like.dtype))
    if isinstance(like, pd.Series):
        return pd.Series(table, name=like.name, dtype=like.dtype)
    wrapped = narwhals.from_native(like, eager_only=True, allow_series=True, pass_through=True)
    if isinstance(wrapped, narwhals.Series):
        return narwhals.new_series(wrapped.name, table.tolist(), backend=wrapped.implementation).to_native()
    if isinstance(wrapped, narwhals.DataFrame):
        arrow = pa.Table.from_pandas(table, preserve_index=False).cast(wrapped.to_arrow().schema, safe=False)
        return narwhals.from_arrow(arrow, backend=wrapped.implementation).to_native()
    return np.asarray(table).tolist() if isinstance(like, list) else np.array(table, dtype=np.asarray(like).dtype)

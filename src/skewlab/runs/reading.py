"""`skewlab.read`: a table as the command line sees it."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.frames import as_frame, left_out_notes
from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.options import USER_KEYS
from skewlab.runs.loading import load_dataset


def read(table: Any, target: str | None = None, **keys: Any) -> tuple[pd.DataFrame, pd.Series]:
    """The typed features and the labels of a table, for `SkewClassifier.fit`.

    Parameters
    ----------
    table : path or DataFrame
        A file in any format that the command line reads, or a DataFrame of any library.
    target : str or None
        The column of labels; None is the output column of an ARFF, KEEL or libsvm file.
    **keys
        Any of the command line's `dataset.*` keys, such as `drop=["Phone"]` or `decimal="comma"`.

    Returns
    -------
    X : DataFrame
        Its `attrs` say how it was read, so a classifier takes its types as they are and reads new rows alike.
    y : Series
        A DataFrame's own values. A file's are integers, floats, booleans or text, as from `pandas.read_csv`.

    Examples
    --------
    >>> frame = pd.DataFrame({"price": ["$1,200.50", "$40", "N/A", "$7"], "sold": ["Yes", "no", "yes", "No"]})
    >>> X, y = read(frame, "sold")
    >>> X["price"].tolist(), y.tolist()
    ([1200.5, 40.0, nan, 7.0], ['Yes', 'No', 'Yes', 'No'])
    """
    return features_and_labels(*read_dataset(table, target, keys))


def read_dataset(table: Any, target: str | None, keys: Mapping[str, Any]) -> tuple[Dataset, pd.Index | None]:
    """The data set in a file or a DataFrame, and the DataFrame's index."""
    known = [key for key in USER_KEYS if key != "path"]
    if unknown := [key for key in keys if key not in known]:
        raise Refusal(f'There is no keyword "{unknown[0]}". {did_you_mean(unknown[0], known)}')
    config = {**keys, "target": target}
    if isinstance(table, str | PathLike):
        return load_dataset({**config, "path": fspath(table)}), None
    frame = as_frame(table)
    return load_dataset(config, table=frame), frame.index


def features_and_labels(dataset: Dataset, index: pd.Index | None) -> tuple[pd.DataFrame, pd.Series]:
    """A data set as `read` gives it. `index` is that of the DataFrame that it came from."""
    X, schema = dataset.features, dataset.schema
    X = X if index is None else X.set_axis(index[X.index])
    replace(schema, notes=[*dataset.notes, *left_out_notes(schema.left_out)]).attach(X)
    return X, pd.Series(dataset.typed(dataset.labels), index=X.index, name=dataset.target)


def with_labels(table: Any, target: Any) -> tuple[Any, Any]:
    """A table and the name of its target, given that name or the labels themselves."""
    if target is None or np.isscalar(target):
        return table, target
    if isinstance(table, str | PathLike):
        raise Refusal("Name the file's column of labels, or give the labels with a DataFrame.")
    frame, labels, name = as_frame(table), np.asarray(target).ravel(), getattr(target, "name", None)
    if len(labels) != len(frame):
        raise Refusal(f"There are {len(frame):,} rows and {len(labels):,} labels. Give one label for each row.")
    name = name if isinstance(name, str) and name else "label"
    while name in frame and not np.array_equal(
        frame[name], labels
    ):  # a feature, such as today's rain beside tomorrow's
        name = f"{name} (label)"
    return frame.assign(**{name: labels}), name

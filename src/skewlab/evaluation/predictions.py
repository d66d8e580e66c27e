"""A run's table of predictions, as arrays for each fold."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skewlab.evaluation.identity import RUN_COLUMNS, RunIdentity
from skewlab.evaluation.intervals import FoldPredictions

if TYPE_CHECKING:
    from skewlab.evaluation.record import Record, RunRecord

GROUP_PREFIX = "by_"  # of the columns that hold each row's group


def class_codes(labels: pd.Series, classes: list[str]) -> np.ndarray:
    """Each label's position in `classes`, or -1. A label may be a number in memory, and is text once read."""
    codes, distinct = pd.factorize(labels)
    positions = {name: position for position, name in enumerate(classes)}
    return np.array([*(positions.get(str(label), -1) for label in distinct), -1])[codes]


def classes_of(dataset: dict[str, Any]) -> tuple[list[str], int | None]:
    """The classes in a record's facts of a data set, sorted, and the position of the positive one."""
    classes = sorted(map(str, dataset.get("classes", {})))
    return classes, None if dataset.get("positive") is None else classes.index(str(dataset["positive"]))


def fold_rows(predictions: pd.DataFrame) -> dict[Any, np.ndarray]:
    """The positions in the table of each (repeat, fold)."""
    return dict(predictions.groupby(["repeat", "fold"]).indices)


def tested_folds(run: "RunRecord", classes: list[str], positive: int | None) -> dict[tuple[int, int], FoldPredictions]:
    """The test rows of each finished (repeat, fold)."""
    table = run.predictions
    if table.empty:
        return {}
    labels, predicted = class_codes(table["label"], classes), class_codes(table["predicted"], classes)
    scores, probabilities = (by_class(table, kind, classes, positive) for kind in ("score", "probability"))
    tuned = {name: class_codes(table[f"predicted_{name}"], classes) for name in ("f1", "gmean")}
    units = _units(run)
    return {
        key: FoldPredictions(
            labels[rows],
            predicted[rows],
            scores[rows],
            None if np.isnan(probabilities[rows]).any() else probabilities[rows],
            {name: codes[rows] for name, codes in tuned.items() if (codes[rows] >= 0).all()},
            units[rows],
        )
        for key, rows in fold_rows(table).items()
    }


def score_again(record: "Record", score: Callable[[FoldPredictions, int | None], dict[str, float]]) -> pd.DataFrame:
    """A record's results, with the scores that a function gives each finished fold's predictions."""
    found = {}
    for run in record.runs:
        classes, positive = classes_of(record.about["datasets"].get(run.data_name, {}))
        for key, fold in tested_folds(run, classes, positive).items():
            found[run.identity, *key] = score(fold, positive)
    rows = record.results[[*RUN_COLUMNS, "repeat", "fold"]].to_dict("records")
    scores = [found.get((RunIdentity.from_row(row), row["repeat"], row["fold"]), {}) for row in rows]
    return record.results.assign(**pd.DataFrame(scores, record.results.index).to_dict("series"))


def by_class(table: pd.DataFrame, kind: str, classes: list[str], positive: int | None) -> np.ndarray:
    """Rows by classes: each `score`, or each `probability`."""
    if positive is None:
        return table[[f"{kind}_{name}" for name in classes]].to_numpy(dtype=float)
    column = table[kind].to_numpy(dtype=float)[:, None]
    return np.where(np.arange(2) == positive, column, 1 - column)


def lacks_units(run: "RunRecord") -> bool:
    """Whether the split had groups or times that the predictions do not hold, as in results of release 0.2.0."""
    by_time = str(run.config["split"].get("_target_")).endswith(".ByTime")
    return bool(run.details.get("grouped") or by_time) and len(run.predictions) > 0 and "unit" not in run.predictions


def _units(run: "RunRecord") -> np.ndarray:
    table = run.predictions
    if not lacks_units(run):
        return table["unit" if "unit" in table else "row"].to_numpy()
    # Rows that are in the same folds in every repeat make up whole groups.
    folds = table.pivot_table(index="row", columns="repeat", values="fold", fill_value=-1)
    return np.unique(folds, axis=0, return_inverse=True)[1][folds.index.get_indexer(pd.Index(table["row"]))]

"""Predictions as the table of `predictions.csv`, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from skewlab.pipeline.decision import COSTS, Decision
from skewlab.pipeline.predictions import Predictions

GROUP_PREFIX = "by_"  # of the columns that hold each row's group
DECISIONS = {"own": "predicted", **{name: f"predicted_{name}" for name in ("f1", "gmean", "rule", "saved")}}
EMPTY = ["row", "repeat", "fold", "label", "predicted", "score", "probability", "predicted_f1", "predicted_gmean"]


def to_table(predictions: Predictions | None, values: Sequence[Any] | None = None) -> pd.DataFrame:
    """A row for each prediction. `values` stand for the classes, which are otherwise spelled as in the user's table."""
    if predictions is None:
        return pd.DataFrame(columns=EMPTY)
    classes, positive, decisions = predictions.classes, predictions.positive, predictions.decisions

    def spelled(codes: np.ndarray | None) -> Any:
        if codes is not None and values is not None:
            return pd.Series(values).array[codes]
        return pd.Categorical.from_codes(np.full(len(predictions), -1) if codes is None else codes, pd.Index(classes))

    def by_class(name: str, columns: np.ndarray) -> dict[str, np.ndarray]:
        if positive is not None:
            return {name: columns[:, positive]}
        return {f"{name}_{label}": column for label, column in zip(classes, columns.T, strict=True)}

    probabilities = predictions.scores * np.nan if predictions.probabilities is None else predictions.probabilities
    further = ["saved"] if predictions.rule.rule in ("f1", "gmean") else ["rule", "saved"]
    columns = {
        **{name: getattr(predictions, name).astype(np.int64) for name in ("row", "repeat", "fold")},
        "label": spelled(predictions.label),
        "predicted": spelled(decisions["own"]),
        **by_class("score", predictions.scores),
        **by_class("probability", probabilities),
        **{DECISIONS[name]: spelled(decisions.get(name)) for name in ("f1", "gmean")},
        **{DECISIONS[name]: spelled(decisions[name]) for name in further if name in decisions},
        **{f"{GROUP_PREFIX}{name}": groups for name, groups in predictions.groups.items()},
        **predictions.costs,
        **{name: own for name in ("unit", "time") if (own := getattr(predictions, name)) is not None},
    }
    return pd.DataFrame(columns)


def from_table(table: pd.DataFrame, classes: Sequence[str], positive: int | None, rule: Decision) -> Predictions | None:
    """Undoes `to_table`, for a table whose classes and groups are text."""
    if table.empty:
        return None

    def codes(name: str) -> np.ndarray:
        return pd.Index(classes).get_indexer(pd.Index(table[name]))

    def by_class(name: str) -> np.ndarray:
        if positive is None:
            return table[[f"{name}_{label}" for label in classes]].to_numpy(dtype=float)
        column = table[name].to_numpy(dtype=float)[:, None]
        return np.where(np.arange(2) == positive, column, 1 - column)

    found = {name: codes(column) for name, column in DECISIONS.items() if column in table}
    decisions = {name: own for name, own in found.items() if own.min() >= 0}
    if rule.rule in decisions:
        decisions["rule"] = decisions[rule.rule]
    probabilities, groups = by_class("probability"), table.filter(regex=f"^{GROUP_PREFIX}")
    return Predictions.of_scores(
        classes,
        positive,
        by_class("score"),
        rule=rule,
        probabilities=None if np.isnan(probabilities).any() else probabilities,
        decisions=decisions,
        label=codes("label"),
        groups={name.removeprefix(GROUP_PREFIX): pd.Categorical(groups[name]) for name in groups.columns},
        costs={name: table[name].to_numpy(dtype=float) for name in COSTS if name in table},
        **{name: table[name].to_numpy() for name in ("row", "repeat", "fold", "unit", "time") if name in table},
    )

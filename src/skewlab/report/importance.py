"""The columns that a run leans on, and how to leave one out."""

import shlex
from collections.abc import Iterable
from typing import Any

import pandas as pd

from skewlab.evaluation.record import RunRecord

MIN_FALL_IN_AUC, MIN_LEAD = 0.1, 4


def mean_importance(folds: Iterable[dict[str, Any]]) -> pd.Series:
    """Each column's mean over the folds that measured it, largest first."""
    falls = pd.DataFrame([fold.get("importance") or {} for fold in folds], dtype=float)
    return falls.mean().dropna().sort_values(ascending=False, kind="stable")


def standing_out(importance: pd.Series) -> str | None:
    """The column that matters far more than any other, as one that is known only after the outcome would."""
    if len(importance) < 2 or importance.iloc[0] < max(MIN_FALL_IN_AUC, MIN_LEAD * importance.iloc[1]):
        return None
    return str(importance.index[0])


def how_to_drop(run: RunRecord, column: str) -> str:
    """The override, ready for a shell, that leaves a column out beside those that the run left out."""
    dropped = run.config.get("dataset", {}).get("drop") or []
    return shlex.quote("dataset.drop=" + ",".join(map(str, [*dropped, column])))

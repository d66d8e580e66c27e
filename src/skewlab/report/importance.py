"""The columns that a run leans on, and how to leave one out."""

import shlex
from collections.abc import Iterable
from typing import Any

import pandas as pd

from skewlab.evaluation.record import RunRecord


def mean_importance(folds: Iterable[dict[str, Any]]) -> pd.Series:
    """Each column's mean over the folds that measured it, largest first."""
    falls = pd.DataFrame([fold.get("importance") or {} for fold in folds], dtype=float)
    return falls.mean().dropna().sort_values(ascending=False, kind="stable")


def how_to_drop(run: RunRecord, column: str) -> str:
    """The override, ready for a shell, that leaves a column out beside those that the run left out."""
    dropped = run.config.get("dataset", {}).get("drop") or []
    return shlex.quote("dataset.drop=" + ",".join(map(str, [*dropped, column])))

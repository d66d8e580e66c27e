"""A run's most important columns, and how to leave one out."""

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
    dropped = run.config.dataset.get("drop") or []
    return shlex.quote("dataset.drop=" + ",".join(map(str, [*dropped, column])))


def main_columns(run: RunRecord) -> list[str]:
    """Sentences on the most important columns, and on one that stands far above the rest."""
    importance, said = mean_importance(run.details["folds"]), []
    if len(leading := importance[importance >= 0.0005].head(5)):
        named = ", ".join(f'"{column}" ({fall:.3f})' for column, fall in leading.items())
        said.append(f"The most important columns, by the fall in AUC when each is shuffled: {named}.")
    if column := standing_out(importance):
        remedy = f"If it is known only after the outcome, leave it out with {how_to_drop(run, column)}"
        said.append(f'"{column}" stands far above the rest. {remedy}')
    return said

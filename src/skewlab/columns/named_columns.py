"""Give the user's own columns to a library's estimator whose settings refer to them, by position or by name."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.class_settings import nested_settings
from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.vectors import OneHotScaler
from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows

# As scikit-learn, imbalanced-learn, XGBoost, LightGBM and CatBoost call them.
_COLUMN_SETTING = re.compile(
    r"monoton\w+|interaction_(?:cst|constraints)|(?:cat|categorical|ignored|text)_(?:features?|column)|transformers"
    r"|feature_(?:types|weights|contri|penalty)|\w+_by_feature|cegb_penalty_feature_\w+|per_\w*feature_\w+|mc"
)
_MONOTONE = re.compile("monoton[a-z]+_(?:cst|constraints?)|mc")
MISSING = "(missing)"
_NO_COLUMNS = ("", "from_dtype", "pairwise", "no_interactions")


def column_settings(estimator: Any) -> dict[str, Any]:
    """The settings of a library's estimator, and of those inside it, that refer to columns."""
    return {
        name: value
        for name, value in nested_settings(estimator)
        if _COLUMN_SETTING.fullmatch(name) and not (isinstance(value, str) and value in _NO_COLUMNS)
    }


def names_columns(setting: Any, names: list[str]) -> bool:
    """Whether a setting refers to columns by their names, and not by their positions."""
    if isinstance(setting, dict | list | tuple | np.ndarray | pd.Index):
        return any(names_columns(item, names) for item in setting)
    return isinstance(setting, str) and setting in (*names, "auto")


@dataclass
class NamedColumns:
    """In place of one-hot codes, one column for each of the user's: z-scores, or the numbers of the categories.

    Attributes
    ----------
    names, kept
        The user's columns, and the position among them of each feature. One that was left out is all zeros.
    by_name
        Whether a setting uses the names. Otherwise they are not passed on, since the boosters refuse some.
    categories
        For a `ColumnTransformer`, whose steps expect the user's own values: each categorical feature's categories.
        Its numbers are then not scaled.
    scaler
        Fills and scales the numbers, once `fit` has been called.
    """

    names: list[str]
    kept: list[int]
    by_name: bool
    categories: dict[int, list[str]] | None
    scaler: Any = None

    @classmethod
    def checked(cls, settings: dict[str, Any], names: list[str], coder: OrdinalCoder) -> "NamedColumns":
        """The columns for these `column_settings`, or a `Refusal` where those cannot mean what the user does."""
        if coder.texts:
            text = coder.names[coder.texts[0]]
            raise Refusal(
                f'{next(iter(settings))} refers to columns, but the free text "{text}" is no one feature. '
                "Leave out that column, or the setting."
            )
        for name, value in settings.items():
            if _MONOTONE.fullmatch(name):
                _check_ordered(name, value, names, coder)
        if any(callable(columns) for _, _, columns in settings.get("transformers", ())):
            raise Refusal("A ColumnTransformer cannot select columns here by their dtypes. List their names.")
        by_name = any(names_columns(value, names) for value in settings.values())
        kept = [names.index(name) for name in coder.names]
        return cls(names, kept, by_name, coder.categories if "transformers" in settings else None)

    def fit(self, rows: Rows) -> "NamedColumns":
        """A copy that has learned from real training rows."""
        scaler = OneHotScaler.fit(rows)
        if self.categories is not None:
            scaler = replace(scaler, mean=np.zeros_like(scaler.mean), scale=np.ones_like(scaler.scale))
        return replace(self, scaler=scaler)

    def encode(self, rows: Rows) -> np.ndarray:
        """Rows by the user's columns. A missing number gets the median, and a missing category the last code."""
        scaler, features = self.scaler, rows.values.copy()
        numbers = features[:, scaler.numbers]
        features[:, scaler.numbers] = (np.where(np.isnan(numbers), scaler.fill, numbers) - scaler.mean) / scaler.scale
        points = np.zeros((len(rows), len(self.names)))
        points[:, self.kept] = np.where(np.isnan(features), rows.levels, features)
        return points

    def decode(self, points: np.ndarray, real: Rows, rng: np.random.Generator) -> Rows:
        """Synthetic points as rows."""
        scaler, values = self.scaler, points[:, self.kept]
        values[:, scaler.numbers] = values[:, scaler.numbers] * scaler.scale + scaler.mean
        return Rows(np.where((real.levels > 0) & (values == real.levels), np.nan, values), real.levels)

    def frame(self, points: np.ndarray) -> pd.DataFrame:
        """What `encode` gave, with the columns' names and with a categorical dtype for the categories."""
        frame = pd.DataFrame(points)
        for feature, slots in self.scaler.slots.items():
            names = np.arange(len(slots)) if self.categories is None else [*self.categories[feature], MISSING, ""]
            codes = points[:, self.kept[feature]].astype(int)
            frame[self.kept[feature]] = pd.Categorical.from_codes(codes, names[: len(slots)])
        return frame.set_axis(self.names, axis="columns") if self.by_name else frame


def _check_ordered(setting: str, signs: Any, names: list[str], coder: OrdinalCoder) -> None:
    """Refuse a monotone constraint on categories, whose codes follow the alphabet."""
    signs = re.findall(r"-?\d+", signs) if isinstance(signs, str) else signs
    by_column = signs if isinstance(signs, dict) else dict(enumerate(signs))
    constrained = {names[key] if key in range(len(names)) else key for key, sign in by_column.items() if int(sign)}
    for position, categories in coder.categories.items():
        if coder.names[position] in constrained and categories not in (["False", "True"], ["0", "1"]):
            raise Refusal(
                f'{setting} constrains "{coder.names[position]}", whose categories have no order. Give that column as '
                "numbers."
            )

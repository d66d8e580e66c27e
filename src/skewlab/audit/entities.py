"""Find a column that says whose row each is, such as a customer with several rows."""

import numpy as np
import pandas as pd

from skewlab.columns.identifiers import is_named_as_identifier

_FEWEST_VALUES = 30
_MOST_ROWS = 100_000


def find_entities(features: pd.DataFrame, classes: np.ndarray) -> dict[str, bool]:
    """The columns of many repeated codes that are named as identifiers or share a label; True for those that share.

    The rows must be distinct, for copies share everything.
    """
    rows = np.random.default_rng(0).permutation(len(features))[:_MOST_ROWS]
    found = {}
    for name, column in features.items():
        values = (column.cat.codes.where(column.notna()) if column.dtype == "category" else column).to_numpy()[rows]
        known = ~pd.isna(values)
        if values.dtype.kind == "M" or (values[known][:200] % 1).any():
            continue
        order = np.argsort(values[known], kind="stable")
        same, differ = np.diff(values[known][order]) == 0, np.diff(classes[rows][known][order]) != 0
        if (~same).sum() < _FEWEST_VALUES or not same.any():
            continue
        # Rows with neighbouring values of a measurement agree about as often as rows with equal ones.
        expected = same.sum() * differ[~same].mean()
        shares = bool(differ[~same].sum() >= 10 and expected >= 20 and differ[same].sum() < expected / 5)
        shares &= np.bincount(np.cumsum(~same)).max() < len(order) / 10
        if shares or (is_named_as_identifier(str(name)) and (~same).sum() > len(order) / 100):
            found[str(name)] = bool(shares)
    return found

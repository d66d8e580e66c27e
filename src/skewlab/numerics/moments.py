"""Means and spreads that leave out what is undefined."""

from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    """How many values are not NaN, with their mean and sample standard deviation."""

    defined: np.ndarray
    mean: np.ndarray
    std: np.ndarray


def moments(values: np.ndarray) -> Moments:
    """Summarise along the last axis, leaving out NaN."""
    count = (~np.isnan(values)).sum(axis=-1)
    mean = np.nansum(values, axis=-1) / np.where(count > 0, count, np.nan)
    squares = np.nansum((values - mean[..., None]) ** 2, axis=-1)
    return Moments(count, mean, np.sqrt(squares / np.where(count > 1, count - 1, np.nan)))

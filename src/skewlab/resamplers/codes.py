"""Give synthetic rows real values in the columns of whole numbers that are codes, such as a postcode."""

import numpy as np

from skewlab.columns.vectors import OneHotScaler
from skewlab.data.rows import Rows
from skewlab.numerics.neighbours import Neighbours
from skewlab.resamplers.balancer import Resampled


def use_real_codes(result: Resampled, rows: Rows, labels: np.ndarray) -> None:
    """Change the synthetic rows of `result` in place, in each column of whole numbers whose values repeat.

    If the column holds under half of the numbers in its range, nothing lies between two of its values, and a row takes
    the value of the nearest real row of its class. In another column it does so only if rounding gives no real value.
    """
    new, values = np.flatnonzero(result.origin < 0), result.rows.values
    if not len(new):
        return
    invented = np.zeros((len(new), values.shape[1]), bool)
    for column in np.flatnonzero((rows.levels == 0) & ~(rows.values % 1 > 0).any(0)):
        real = rows.values[:, column]
        distinct, counts = np.unique(real[~np.isnan(real)], return_counts=True)
        if column in rows.dates or not _values_repeat(distinct, counts):
            continue
        made = values[new, column] = values[new, column].round()
        scattered = len(distinct) < (np.ptp(distinct) + 1) / 2
        invented[:, column] = ~np.isnan(made) & (scattered | ~np.isin(made, distinct))
    new, invented = new[invented.any(1)], invented[invented.any(1)]
    if len(new):
        donors = _nearest_of_class(result.rows[new], result.labels[new], rows, labels)
        values[new] = np.where(invented, rows.values[donors], values[new])


def _values_repeat(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """Whether most rows share a value, or clearly more values repeat than among amounts.

    By chance, an amount lies next to another twice as often as it equals one.
    """
    repeated, adjacent = (counts > 1).sum(), (np.diff(distinct) == 1).sum()
    return bool(counts[counts > 1].sum() > counts.sum() / 2 or repeated > adjacent + 2 * np.sqrt(repeated))


def _nearest_of_class(made: Rows, made_labels: np.ndarray, rows: Rows, labels: np.ndarray) -> np.ndarray:
    vectoriser, nearest = OneHotScaler.fit(rows), np.empty(len(made), int)
    for label in np.unique(made_labels):
        real, own = np.flatnonzero(labels == label), made_labels == label
        search = Neighbours(n_neighbors=1).fit(vectoriser.encode(rows[real]))
        nearest[own] = real[search.kneighbors(vectoriser.encode(made[own]), return_distance=False)[:, 0]]
    return nearest

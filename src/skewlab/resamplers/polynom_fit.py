"""Polynom-fit-SMOTE."""

from typing import Literal

import numpy as np
from numpy.polynomial import polynomial

from skewlab.data.parameters import Count, parameters
from skewlab.resamplers.oversampler import OverSampler


@parameters
class PolynomFitSMOTE(OverSampler):
    """Space new rows evenly along lines through the minority; by default, from each of its rows to its mean.

    Parameters
    ----------
    topology : {"star", "bus", "mesh", "curve"}
        The lines join each row to the class's mean, each row to the next, or pairs of rows drawn at random. `curve`
        fits each feature by a polynomial in the row's number. `bus` and `curve` depend on the order of the rows.
    degree : int
        Of the polynomial of `curve`.
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Gazzah and Essoukri Ben Amara, International Workshop on Document Analysis Systems, 2008.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(PolynomFitSMOTE(random_state=0).fit_resample(X + y[:, None], y)[1]).tolist()
    [90, 90]
    """

    topology: Literal["star", "bus", "mesh", "curve"] = "star"
    degree: Count = 3

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        minority, rng = points[labels == label], np.random.default_rng([self._seed, label])
        size = len(minority)
        if self.topology == "curve":
            curve = polynomial.polyfit(np.linspace(-1, 1, size), minority, min(self.degree, size - 1))
            return np.asarray(polynomial.polyval(np.linspace(-1, 1, count), curve).T)
        if self.topology == "star":
            return _along_lines(minority, np.broadcast_to(minority.mean(0), minority.shape), count, rng)
        if self.topology == "bus":
            return _along_lines(minority[:-1], minority[1:], count, rng)
        starts = rng.integers(size, size=count)
        ends = (starts + rng.integers(1, size, size=count)) % size
        pairs = np.unique(np.sort([starts, ends], axis=0), axis=1)
        return _along_lines(minority[pairs[0]], minority[pairs[1]], count, rng)


def _along_lines(starts: np.ndarray, ends: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` points, shared equally among the lines and evenly spaced between the two ends of each."""
    turn, position = np.divmod(np.arange(count), len(starts))
    line = rng.permutation(len(starts))[position]
    step = (turn + 1) / (np.bincount(line)[line] + 1)
    return starts[line] + step[:, None] * (ends[line] - starts[line])

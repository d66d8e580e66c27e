"""Intervals and paired tests on arrays of scores. scipy is imported when needed, since that takes a while."""

from typing import NamedTuple

import numpy as np

from skewlab.numerics.moments import moments

LEVEL = 0.05
# With five pairs, even five wins give a two-sided p of 0.0625.
FEWEST_FAMILIES = 6
# Scores that agree to this many decimals differ by rounding alone, and are tied.
DECIMALS = 12
# Up to so many pairs Wilcoxon's p is exact, and beyond them the normal approximation, as in scipy.
MOST_EXACT, MOST_EXACT_WITH_TIES = 50, 13


class Estimate(NamedTuple):
    """Means over folds, with their 95% intervals and the two-sided p-values for a true mean of zero."""

    folds: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray


def corrected_t(values: np.ndarray, test_share: float) -> Estimate:
    """The corrected resampled t-test of Nadeau and Bengio (2003) with its correction doubled, along the last axis.

    Folds share training rows, so the variance of their mean is taken as (1 / J + 2 n_test / n_train) s^2 and not as
    s^2 / J. Without the 2, repeated folds of a rare class gave up to 13% false alarms at the 0.05 level.
    With fewer than two folds the interval and p are NaN.

    Parameters
    ----------
    values
        A score, or the difference of two methods' scores, in each of J folds.
    test_share
        n_test / n_train.
    """
    from scipy.special import stdtr, stdtrit

    folds, mean, std = moments(values)
    mean, std = mean.round(DECIMALS), std.round(DECIMALS)
    error = std * np.sqrt(1 / np.maximum(folds, 1) + 2 * test_share)
    freedom = np.maximum(folds - 1, 1)
    p = 2 * stdtr(freedom, -np.abs(mean) / np.where(error > 0, error, np.nan))
    # Scores on a few rare rows take few values, so every fold can differ alike by chance; t would be infinite.
    sign_test = np.where(mean == 0, 1.0, 0.5**freedom)
    margin = stdtrit(freedom, 1 - LEVEL / 2) * error
    return Estimate(folds, mean, mean - margin, mean + margin, np.where(error == 0, sign_test, p))


def signed_rank(differences: np.ndarray) -> tuple[float, float, float]:
    """R+, R- and the two-sided p of Wilcoxon's signed-rank test; p is NaN when there are too few pairs.

    Zero differences are left out of the ranking, and equal ones share their ranks.
    """
    rounded = differences.round(DECIMALS)
    unequal = rounded[rounded != 0]
    _, tie_group, ties = np.unique(np.abs(unequal), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[tie_group]
    r_plus, r_minus = float(ranks[unequal > 0].sum()), float(ranks[unequal < 0].sum())
    if len(differences) < FEWEST_FAMILIES:
        return r_plus, r_minus, np.nan
    if len(ranks) > (MOST_EXACT if len(ties) == len(ranks) else MOST_EXACT_WITH_TIES):
        from scipy.special import ndtr

        return r_plus, r_minus, float(2 * ndtr(-abs(r_plus - r_minus) / np.sqrt(ranks @ ranks)))
    return r_plus, r_minus, min(1.0, 2 * _share_at_most(ranks, min(r_plus, r_minus)))


def _share_at_most(ranks: np.ndarray, total: float) -> float:
    """The share of all subsets of the ranks whose sum is at most `total`. scipy would list every subset."""
    subsets = np.zeros(round(2 * total) + 1)  # by twice their sum, since a shared rank may end in a half
    subsets[0] = 1
    for step in (2 * ranks).astype(int):
        subsets[step:] += subsets[:-step].copy()
    return float(subsets.sum() / 2.0 ** len(ranks))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment. A comparison without a test (NaN) is not counted."""
    tested = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[tested] = np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)).clip(max=1)
    return adjusted

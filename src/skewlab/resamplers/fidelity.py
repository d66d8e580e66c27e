"""How well synthetic rows match the real rows of their class."""

import math

import numpy as np
from sklearn.neighbors import NearestNeighbors

MOST_QUERIES = 1_000
MOST_CORRELATED = 200  # features


def fidelity(real: np.ndarray, made: np.ndarray) -> dict[str, float]:
    """Compare two sets of scaled rows, in the features that vary among the real ones.

    Returns
    -------
    dict
        Without the entries that too few rows or features leave undefined.

        mean_gap
            The mean over features of the difference between the two means, in real standard deviations. 0 is best.
        spread_ratio, least_spread_ratio, greatest_spread_ratio
            The mean, least and greatest over features of made over real standard deviation. 1 is best.
        correlation_gap
            The mean over pairs of features of the difference between the two correlations. 0 is best.
        distance_to_real, distance_among_real
            The mean distance to the nearest real row, from a made row and from another real one. The first is near 0
            for copies, and well above the second for rows that stray.
    """
    varying = np.ptp(real, axis=0) > 0
    if not varying.any():
        return {}
    real, made = real[:, varying], made[:, varying]
    spread, search = real.std(0), NearestNeighbors(algorithm="brute").fit(real)
    ratios = made.std(0) / spread
    figures = {
        "mean_gap": np.mean(abs(made.mean(0) - real.mean(0)) / spread),
        "spread_ratio": ratios.mean(),
        "least_spread_ratio": ratios.min(),
        "greatest_spread_ratio": ratios.max(),
        "distance_to_real": search.kneighbors(_thinned(made, MOST_QUERIES), 1)[0].mean(),
        "distance_among_real": search.kneighbors(_thinned(real, MOST_QUERIES), 2)[0][:, 1].mean(),
    }
    if len(spread) > 1:
        figures["correlation_gap"] = abs(_correlations(made) - _correlations(real)).mean()
    return {name: float(value) for name, value in figures.items()}


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: math.ceil(len(rows) / most)]


def _correlations(rows: np.ndarray) -> np.ndarray:
    """Of each pair of features; 0 where one is constant."""
    features = _thinned(rows.T, MOST_CORRELATED)
    spread = np.where(np.ptp(features, axis=1) > 0, features.std(1), np.inf)
    scores = (features - features.mean(1, keepdims=True)) / spread[:, None]
    return (scores @ scores.T / len(rows))[np.triu_indices(len(scores), 1)]

"""The self-paced ensemble."""

import math
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import TrainingSet
from skewlab.models.balanced_ensemble import BalancedEnsemble
from skewlab.numerics.quotas import quotas


@parameters
class SelfPaced(BalancedEnsemble):
    """Trees in sequence, each on the minority and as many majority rows, which are drawn ever harder.

    Parameters
    ----------
    n_estimators : int
        How many trees (the paper's n).
    bins : int
        How many bins of equal width the majority rows fall into, by the ensemble's present error on them (k).
    max_depth : int or None
        The most splits from a tree's root to a leaf.
    min_samples_leaf : int
        The fewest rows in a leaf.

    References
    ----------
    Liu, Cao, Gao, Bian, Chen, Chang and Liu, ICDE 2020.

    Examples
    --------
    >>> SelfPaced(random_state=0).fit([[0], [1], [2], [3], [8], [9]], list("aaaabb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 50
    bins: Count = 5
    max_depth: Count | None = None
    min_samples_leaf: Count = 1

    def _size(self) -> int:
        return self.n_estimators

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        self._summed_errors = np.zeros(len(labels))
        super()._fit(inputs.astype(np.float32), labels, weights, training)
        del self._summed_errors

    def _draw(self, rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        done = len(self.estimators_)
        if not done or len(rows) == count:
            return super()._draw(rows, count, rng)
        pace = math.tan(math.pi / 2 * done / (self.n_estimators - 1))
        return rows[draw_by_hardness(self._summed_errors[rows] / done, count, self.bins, pace, rng)]

    def _member(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, seed: int) -> Any:
        tree = DecisionTreeClassifier(max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf)
        return tree.set_params(random_state=seed).fit(inputs, labels, weights)

    def _added(self, inputs: np.ndarray, labels: np.ndarray) -> None:
        self._summed_errors += 1 - self.estimators_[-1].predict_proba(inputs)[np.arange(len(labels)), labels]


def draw_by_hardness(errors: np.ndarray, count: int, bins: int, pace: float, rng: np.random.Generator) -> np.ndarray:
    """The indices of `count` rows, of which a bin gives a share in proportion to 1 / (its mean error + `pace`).

    A bin with fewer rows than its share repeats them, as in the authors' library. The hard rows are few, and would
    otherwise hardly count.
    """
    binned = np.digitize(errors, np.linspace(errors.min(), errors.max(), bins + 1)[1:-1])
    sizes = np.bincount(binned)
    mean_errors = np.bincount(binned, errors) / sizes.clip(1)
    shares = quotas(count, 1 / (mean_errors + pace), np.where(sizes > 0, count, 0))
    members = [np.flatnonzero(binned == index) for index in range(len(sizes))]
    parts = [rng.choice(rows, share, replace=share > len(rows)) for rows, share in zip(members, shares, strict=True)]
    return np.concatenate(parts)

"""AdaBoost."""

from typing import Any

from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from skewlab.data.parameters import Count, Positive, parameters
from skewlab.models.stock import Stock


@parameters
class AdaBoost(Stock):
    """Shallow trees in sequence, each with more weight on the rows that those before it got wrong.

    Parameters
    ----------
    n_estimators : int
        How many trees.
    learning_rate : float
        How much each tree counts.
    max_depth : int or None
        Each tree's depth; None takes 2 for two classes and more for several, which stumps cannot tell apart.

    Examples
    --------
    >>> AdaBoost(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_estimators: Count = 200
    learning_rate: Positive = 0.5
    max_depth: Count | None = None

    def _estimator(self, rows: int) -> Any:
        tree = DecisionTreeClassifier(max_depth=self.max_depth or 1 + (self.class_count_ - 1).bit_length())
        return AdaBoostClassifier(
            tree, n_estimators=self.n_estimators, learning_rate=self.learning_rate, random_state=self._seed
        )

"""A decision tree."""

from typing import Any, Literal

from sklearn.tree import DecisionTreeClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.models.stock import Stock


@parameters
class Tree(Stock):
    """One decision tree, fully grown by default as in the papers on resampling.

    Parameters
    ----------
    criterion : {"gini", "entropy"}
        What a split reduces.
    max_depth : int or None
        The most splits from the root to a leaf.
    min_samples_leaf : int
        The fewest rows in a leaf.

    Examples
    --------
    >>> Tree(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    criterion: Literal["gini", "entropy"] = "gini"
    max_depth: Count | None = None
    min_samples_leaf: Count = 1

    def _estimator(self, rows: int) -> Any:
        return DecisionTreeClassifier(
            criterion=self.criterion,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            random_state=self._seed,
        )

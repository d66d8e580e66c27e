"""Extremely randomised trees."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier

from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.random_forest import RandomForest

FLOOR = 5e-3  # added to each class's share of the votes: no vote among a few trees is not a certainty


class ExtraTrees(RandomForest):
    """A forest whose trees see all the rows, and split at random thresholds. Its parameters are `RandomForest`'s.

    Attributes
    ----------
    trees_ : list
        scikit-learn's bare trees, which are saved as arrays.

    References
    ----------
    Geurts, Ernst and Wehenkel, Machine Learning 63, 2006.

    Examples
    --------
    >>> ExtraTrees(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    def feature_terms(self, encoded: Rows, typical: Rows) -> np.ndarray:
        """Each split on a row's path credits its feature with the change in the votes, here scaled to logits."""
        inputs, trees = self._inputs(encoded).astype(np.float32), self.trees_
        paths = sparse.hstack([tree.decision_path(inputs) for tree in trees], "csr")
        steps = sparse.vstack([_steps(tree) for tree in trees], "csr") / len(trees)
        terms = (paths @ steps).toarray().reshape(len(inputs), self.class_count_, -1)
        start = np.mean([tree.value[0, 0] for tree in trees], axis=0) + FLOOR
        change = terms.sum(2) / start
        scale = np.divide(np.log1p(change), change, out=np.ones_like(change), where=change != 0) / start
        return self._sum_by_feature(terms * scale[:, :, None], encoded)

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        forest = self._estimator(len(labels)).fit(inputs, labels, weights)
        self.trees_ = [one.tree_ for one in forest.estimators_]

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        if any(tree.n_features != inputs.shape[1] for tree in self.trees_):  # a bare tree would read past the row
            raise ValueError("the trees were grown on other features")
        inputs = inputs.astype(np.float32)
        votes: Any = sum(tree.predict(inputs) for tree in self.trees_)
        return (votes / len(self.trees_) + FLOOR) / (1 + FLOOR * self.class_count_)

    def _forest(self) -> Any:
        return ExtraTreesClassifier()


def _steps(tree: Any) -> sparse.csr_array:
    """Nodes by (class, feature): how the step from its parent changes each class's share, by the parent's feature."""
    parents = np.tile(np.flatnonzero(tree.children_left >= 0), 2)
    children = np.r_[tree.children_left[tree.children_left >= 0], tree.children_right[tree.children_right >= 0]]
    changes = tree.value[children, 0] - tree.value[parents, 0]
    classes = changes.shape[1]
    columns = np.arange(classes) * tree.n_features + tree.feature[parents, None]
    shape = (tree.node_count, classes * tree.n_features)
    return sparse.csr_array((changes.ravel(), (children.repeat(classes), columns.ravel())), shape=shape)

"""K-means cascaded with decision trees."""

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.tree import DecisionTreeClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import TrainingSet
from skewlab.models.one_shot import OneShot
from skewlab.numerics.kmeans import kmeans


@parameters
class Cascade(OneShot):
    """Cluster the rows with k-means and grow an entropy tree in each cluster. A new row goes to its nearest cluster.

    Parameters
    ----------
    n_clusters : int
        How many clusters, and so trees.
    max_depth : int or None
        The most splits from a tree's root to a leaf.
    min_samples_leaf : int
        The fewest rows in a leaf.

    References
    ----------
    The classifier of a rival in Wang, Yan and Jiang, Computer Systems & Applications 30(10), 2021.

    Examples
    --------
    >>> Cascade(random_state=0).fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[1], [8]]).tolist()
    ['a', 'b']
    """

    n_clusters: Count = 3
    max_depth: Count | None = None
    min_samples_leaf: Count = 2

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        means = kmeans(inputs, self.n_clusters, self._seed)
        filled = np.unique(means.labels_)
        self.centres_ = means.cluster_centers_[filled]
        self.estimators_ = [
            self._tree().fit(inputs[members], labels[members], None if weights is None else weights[members])
            for members in means.labels_ == filled[:, None]
        ]

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        cluster, scores = pairwise_distances_argmin(inputs, self.centres_), np.zeros((len(inputs), self.class_count_))
        for index in np.unique(cluster):
            tree = self.estimators_[index]
            scores[np.ix_(cluster == index, tree.classes_)] = tree.predict_proba(inputs[cluster == index])
        return scores

    def _tree(self) -> DecisionTreeClassifier:
        return DecisionTreeClassifier(
            criterion="entropy",
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            random_state=self._seed,
        )

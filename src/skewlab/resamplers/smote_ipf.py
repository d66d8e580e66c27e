"""SMOTE followed by the iterative-partitioning filter."""

from typing import Literal

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from skewlab.data.parameters import Count, OpenShare, Several, parameters
from skewlab.resamplers.cleaned_smote import CleanedSMOTE


@parameters
class SMOTEIPF(CleanedSMOTE):
    """SMOTE, then repeatedly drop the rows that trees grown on separate parts of the table misclassify.

    Parameters
    ----------
    k_neighbors : int
        Of SMOTE.
    partitions : int
        How many parts the rows are split into in each round, with a tree for each (n).
    voting : {"majority", "consensus"}
        A row is dropped if more than half of the trees misclassify it, or only if all do.
    patience : int
        The filter stops after this many rounds in a row that drop few rows (k).
    tolerance : float
        Few is less than this share of the rows that SMOTE gave (p).
    sampling_strategy : float, str, dict or callable
        As in imbalanced-learn.
    random_state : int, RandomState or None
        As in imbalanced-learn.

    References
    ----------
    Sáez, Luengo, Stefanowski and Herrera, Information Sciences 291, 2015.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).normal(size=(120, 2)), np.repeat([0, 1], [90, 30])
    >>> np.bincount(SMOTEIPF(random_state=0).fit_resample(X + 9 * y[:, None], y)[1]).tolist()
    [90, 90]
    """

    partitions: Several = 9
    voting: Literal["majority", "consensus"] = "majority"
    patience: Count = 3
    tolerance: OpenShare = 0.01

    def _clean(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        points, rng = points.astype(np.float32), np.random.default_rng(self._seed)
        kept, quiet_rounds = np.arange(len(labels)), 0
        while quiet_rounds < self.patience:
            noisy = self._noisy(points[kept], labels[kept], rng)
            if len(np.unique(labels[kept[~noisy]])) < len(self.classes_):
                self._note("The filter stopped early, because its next round would have removed a whole class.")
                break
            quiet_rounds = quiet_rounds + 1 if noisy.sum() < self.tolerance * len(labels) else 0
            kept = kept[~noisy]
        return kept

    def _noisy(self, points: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Which rows one round votes out. Every part has the classes in the same proportions."""
        partitions, order = min(self.partitions, len(labels)), np.lexsort([rng.random(len(labels)), labels])
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=self._seed)
        parts = [order[start::partitions] for start in range(partitions)]
        errors = np.sum([tree.fit(points[part], labels[part]).predict(points) != labels for part in parts], axis=0)
        return np.asarray(errors == partitions if self.voting == "consensus" else errors > partitions / 2)

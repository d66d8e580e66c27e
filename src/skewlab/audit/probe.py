"""A quick forest that scores a table under a given split. Its trees remember their rows, so it shows leaks early."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import average_precision_score

from skewlab.audit.near_copies import word_matrix

FOLDS = 3
TREES = 16
MAX_ROWS = 4000
MAX_ROWS_OF_A_GROUP = 25
MAX_COLUMNS = 30
SMOOTHING = 2  # rows of the average label that each target encoding starts from


@dataclass(frozen=True)
class Sample:
    """Indices of rows, and how many rows of the table each stands for."""

    rows: np.ndarray
    weights: np.ndarray


def draw_sample(labels: np.ndarray, groups: np.ndarray, max_rows: int = MAX_ROWS) -> Sample:
    """About `max_rows` rows, drawn group by group so that groups survive. Those that hold a rare class get half."""
    if len(labels) <= max_rows:
        return Sample(np.arange(len(labels)), np.ones(len(labels)))
    rng, sizes = np.random.default_rng(0), np.bincount(groups)
    kept_of_group = np.minimum(sizes, MAX_ROWS_OF_A_GROUP)
    has_rare = np.bincount(groups, labels != np.bincount(labels).argmax()) > 0
    rare_rows, other_rows = kept_of_group[has_rare].sum(), kept_of_group[~has_rare].sum()
    for_rare = min(rare_rows, max(max_rows / 2, max_rows - other_rows))
    share_of_groups = np.where(has_rare, for_rare / rare_rows, (max_rows - for_rare) / max(other_rows, 1)).clip(max=1)
    share_of_rows = kept_of_group / sizes.clip(1)
    drawn = (rng.random(len(sizes)) < share_of_groups)[groups] & (rng.random(len(groups)) < share_of_rows[groups])
    return Sample(np.flatnonzero(drawn), 1 / (share_of_groups * share_of_rows)[groups[drawn]])


class Probe:
    """A sample of a table, ready to be scored under several splits.

    Categories, texts and the numbers named in `codes` are target-encoded, as skewlab's own models do it.
    """

    def __init__(self, features: pd.DataFrame, labels: np.ndarray, sample: Sample, codes: tuple[str, ...] = ()) -> None:
        self.labels, self.weights = np.unique(labels[sample.rows], return_inverse=True)[1], sample.weights
        self.is_rare = self.labels != np.bincount(self.labels, self.weights).argmax()
        numbers, self.tokens = [np.zeros(len(self.labels))], []
        for name, column in features.iloc[sample.rows].items():
            if column.dtype == "str":
                self.tokens.append(word_matrix(column.fillna("")))
                continue
            ranks = pd.factorize(column, sort=True)[0] + 1  # so that outliers do not use up the random thresholds
            numbers.append(ranks)
            if column.dtype.kind == "M":
                numbers += [part.fillna(-1) for part in (column.dt.hour, column.dt.day_of_week, column.dt.month)]
            elif name in codes or (column.dtype == "category" and ranks.max() > 10):
                self.add_codes(ranks)
        self.numbers = self._strongest(np.array(numbers, np.float32).T)

    def add_codes(self, codes: np.ndarray) -> None:
        """Give the forest the target encoding of a code for each row of the sample."""
        self.tokens.append(sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1))))

    def predict(self, folds: np.ndarray, trees: int = TREES) -> np.ndarray:
        """Each row's class probabilities, from a forest that was trained on the other folds."""
        from sklearn.ensemble import ExtraTreesClassifier

        probabilities = np.zeros((len(folds), self.labels.max() + 1))
        for fold in np.unique(folds):
            test = folds == fold
            X = np.column_stack([self.numbers, *(self._encode(tokens, folds, test) for tokens in self.tokens)])
            forest = ExtraTreesClassifier(trees, max_features=0.4, random_state=0).fit(X[~test], self.labels[~test])
            probabilities[np.ix_(test, forest.classes_)] = forest.predict_proba(X[test])
        return probabilities

    def pr_auc(self, probabilities: np.ndarray) -> float:
        """The mean average precision of every class but the largest."""
        scores = [
            average_precision_score(self.labels == label, probabilities[:, label], sample_weight=self.weights)
            for label in np.unique(self.labels[self.is_rare])
        ]
        return float(np.mean(scores))

    def squared_errors(self, probabilities: np.ndarray) -> np.ndarray:
        """Each row's Brier score."""
        return np.square(probabilities - np.eye(probabilities.shape[1])[self.labels]).sum(axis=1)

    def _encode(self, tokens: sparse.csr_array, folds: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The mean excess of rare labels over a row's tokens, learned outside its own fold and the test fold."""
        encoded, lengths = np.zeros(len(folds)), tokens.sum(axis=1).clip(1)
        for fold in np.unique(folds):
            own = folds == fold
            known = ~own & ~test
            excess = (self.is_rare - self.is_rare.mean()) * known
            encoded[own] = (tokens @ (excess @ tokens / (known @ tokens + SMOOTHING)) / lengths)[own]
        return encoded

    def _strongest(self, numbers: np.ndarray) -> np.ndarray:
        """The columns whose means differ most between the classes, without constant ones."""
        centred = (numbers - numbers.mean(axis=0)) / (numbers.std(axis=0) + 1e-30)
        strength = np.square(np.eye(self.labels.max() + 1)[self.labels].T @ centred).sum(axis=0)
        varying = np.ptp(numbers, axis=0) > 0
        return numbers[:, np.argsort(-strength * varying, kind="stable")[: np.clip(varying.sum(), 1, MAX_COLUMNS)]]

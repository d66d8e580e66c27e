"""The members of the blend, and how each is trained on one bag."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from skewlab.columns.estimators import fresh
from skewlab.columns.linear import LinearScore
from skewlab.data.partition import sample_of_each_class
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.models.extra_trees import ExtraTrees
from skewlab.models.lightgbm import LightGBM
from skewlab.models.small_network import SmallNetwork

Fitted = Model | LinearScore

LINEAR_ROWS = 100_000
SHAP_WORK = 40_000  # trees times the square of their leaves


@dataclass(frozen=True)
class Bag:
    """What the members learn from while one fold is held out.

    Attributes
    ----------
    training
        The encoded and resampled rows, with the fold as their validation rows.
    wide, labels, weights
        For the linear members: the sparse features of real rows, their classes, and weights that give the classes the
        shares that they have after resampling.
    held, held_wide
        The indices of the fold's rows, and their sparse features.
    """

    training: TrainingSet
    wide: sparse.csr_array
    labels: np.ndarray
    weights: np.ndarray
    held: np.ndarray
    held_wide: sparse.csr_array


@dataclass(frozen=True)
class Linear:
    """A logistic regression on splines, one-hot codes and n-grams, with the inverse penalty `C`."""

    C: float

    def train(self, bag: Bag, seed: int, threads: int) -> Fitted:
        """Fit on the bag's real rows."""
        return LinearScore.fit(bag.wide, bag.labels, bag.weights, self.C)


@dataclass(frozen=True)
class Learner:
    """A model that learns from the encoded rows, or from a sample of `most_rows` where there are more."""

    model: Model
    most_rows: int = Model.most_rows

    def train(self, bag: Bag, seed: int, threads: int) -> Fitted:
        """Fit a copy of the model."""
        training = replace(bag.training, sampler=copy.deepcopy(bag.training.sampler), features=None)
        if len(training.rows) > self.most_rows and training.sampler is None:
            kept, weights = weighted_sample(training.labels, training.weights, self.most_rows)
            training = replace(training, rows=training.rows[kept], labels=training.labels[kept], weights=weights)
        return fresh(self.model, random_state=seed, n_jobs=threads).train(training)


def portfolio(rows: int, classes: int, trees: int, networks: int, epochs: int) -> dict[str, Linear | Learner]:
    """The members for a bag of so many rows, those first that a short budget should not go without."""
    pace = float(np.clip(np.sqrt(rows * trees_a_round(classes) / 20_000), 1, 3))  # faster on large tables
    deep = LightGBM(
        learning_rate=0.07 * pace, patience=25, subsample=1.0, colsample_bynode=0.5, min_child_samples=3, reg_lambda=1
    )
    smooth = LightGBM(learning_rate=0.1 * pace, patience=30, num_leaves=6, colsample_bynode=0.6, extra_trees=True)
    forest = ExtraTrees(n_estimators=trees, min_samples_leaf=3 if rows > 2000 else 1, max_features=0.33)
    network_names = ["network", *(f"network {number}" for number in range(2, networks + 1))]
    return {
        "deep boosting": Learner(deep),
        "linear": Linear(0.3),
        "extra trees": Learner(forest, 40_000),
        "smooth boosting": Learner(smooth, 200_000),
        **{name: Learner(SmallNetwork(epochs=epochs), 60_000) for name in network_names},
        "loose linear": Linear(2.0),
    }


def trees_a_round(classes: int) -> int:
    """How many trees a booster grows in each round."""
    return classes if classes > 2 else 1


def member_logits(fitted: Fitted, encoded: Rows, wide: sparse.csr_array | None) -> np.ndarray:
    """Rows by classes, adding up to zero in each row."""
    if isinstance(fitted, LinearScore):
        return fitted.logits(wide)
    logs = np.log(fitted.score_features(encoded) + 1e-12)
    return logs - logs.mean(1, keepdims=True)


def quick_to_explain(bags: list[Any]) -> list[Any]:
    """As many of a member's first bags as can be explained in about half a millisecond a row, and at least one."""
    if not isinstance(bags[0], LightGBM):
        return bags
    work = np.cumsum([model.booster_.num_trees() * model.num_leaves**2 for model in bags])
    return bags[: max(1, (work <= SHAP_WORK).sum())]


def weighted_sample(labels: np.ndarray, weights: np.ndarray | None, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of about `size` rows that spare the rare classes, and weights that restore the class shares."""
    counts = np.bincount(labels)
    kept = sample_of_each_class(labels, size, fewest=size // (2 * len(counts)))
    restored = (counts / np.bincount(labels[kept]))[labels[kept]]
    restored /= restored.mean()
    return kept, restored if weights is None else restored * weights[kept]

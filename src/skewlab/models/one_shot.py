"""The base of the models that have no epochs: how they follow a row sampler and costs."""

import numpy as np
from scipy.special import entr, softmax

from skewlab.data.rows import TrainingSet
from skewlab.models.base import Model, mean_weights

ROUNDS = 4


class OneShot(Model):
    """A model whose `_fit` learns from a matrix in one go."""

    def _takes_weights(self) -> bool:
        return True

    def _train(self, training: TrainingSet) -> None:
        inputs, labels, sampler = self._inputs(training.rows), training.labels, training.sampler
        weights, self.costs_ = training.weights, training.costs
        if training.costs is not None and self._takes_weights():
            weights = training.costs[labels] * (1 if weights is None else weights)
            self.costs_ = None
        if sampler is None:
            self._fit(inputs, labels, weights, training)
            return
        for rounds_left in reversed(range(ROUNDS if sampler.adapts else 1)):
            self.weight_history_.append(mean_weights(sampler.weights, labels))
            drawn = sampler.draw()
            absent = np.setdiff1d(np.arange(training.classes), labels[drawn])
            drawn = np.r_[drawn, np.flatnonzero(np.isin(labels, absent))]
            self._fit(inputs[drawn], labels[drawn], None if weights is None else weights[drawn], training)
            # A tree gets none of its own rows wrong, so a round is judged on the rows that it did not draw.
            if rounds_left and len(left := np.setdiff1d(np.arange(len(labels)), drawn)):
                sampler.update(left, self._scores(inputs[left]).argmax(1) != labels[left])

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        scores = self._predict(inputs)
        return scores if self.costs_ is None else scores * self.costs_ / (scores @ self.costs_)[:, None]

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        raise NotImplementedError

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def margins_to_scores(margins: np.ndarray) -> np.ndarray:
    """The logistic function of one margin a row, or the softmax of several."""
    return softmax(np.c_[np.zeros(len(margins)), margins] if margins.ndim == 1 else margins, axis=1)


def margins_to_terms(terms: np.ndarray) -> np.ndarray:
    """Rows by classes by features, from the terms of each margin. Two classes have one margin, that of the second."""
    return np.concatenate([np.zeros_like(terms), terms], axis=1) if terms.shape[1] == 1 else terms


def negligible_loss(labels: np.ndarray, weights: np.ndarray | None) -> float:
    """A fall in the mean log loss that is not worth more training. Where classes separate, the loss falls for ever."""
    counts = np.bincount(labels, weights)
    return 5e-4 * float(entr(counts / counts.sum()).sum())

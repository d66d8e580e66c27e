"""From a model's scores to probabilities."""

from dataclasses import dataclass, replace

import numpy as np

LEAST_SLOPE = 1e-3  # a slope of 0 or less would lose or reverse the scores' order
PRIOR = 0.25  # the precision of a Gaussian prior around slope 1 and bias 0, which leave the scores as they are


@dataclass
class Calibration:
    """Platt scaling for any number of classes: softmax(slope x log(score + floor) + bias). It keeps the scores' order.

    The bias undoes the class shares that resampling or costs gave the model.
    """

    floor: float
    slope: float
    bias: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> "Calibration":
        """Learn from the scores of real rows that the model was not trained on."""
        floor = max(float(scores[scores > 0].min()) / 2, 1e-6)  # keeps the logarithm of a score of 0 finite
        logs, classes = np.log(scores + floor), scores.shape[1]
        # Platt's smoothed targets keep the slope finite when the scores separate the classes perfectly.
        counts = np.bincount(labels, minlength=classes)
        smoothing = (1 / (counts + 2))[labels, None]
        one_hot = labels[:, None] == np.arange(classes)
        other_shares = counts / (len(labels) - counts[labels, None]).clip(1)
        targets = np.where(one_hot, 1 - smoothing, smoothing * other_shares)
        weights = _newton(logs, targets, np.r_[1.0, np.zeros(classes)], first_free=0)
        if weights[0] < LEAST_SLOPE:
            weights = _newton(logs, targets, np.r_[LEAST_SLOPE, np.zeros(classes)], first_free=1)
        return cls(floor, float(weights[0]), weights[1:])

    def with_spread(self, own_scores: np.ndarray, other_scores: np.ndarray) -> "Calibration":
        """The calibration whose slope gives another model's log odds of some rows the same spread."""
        logs = np.log(np.stack([own_scores, other_scores]) + self.floor)
        own, other = (logs - logs.mean(2, keepdims=True)).std(1).sum(1) + 1e-6
        return replace(self, slope=self.slope * float(own / other))

    def with_shares(self, scores: np.ndarray, weights: np.ndarray, shares: np.ndarray) -> "Calibration":
        """The calibration whose bias makes the weighted mean probabilities of some rows equal these class shares."""
        moved = self
        for _ in range(100):
            error = np.log(shares / np.average(moved(scores), axis=0, weights=weights).clip(1e-12))
            if np.abs(error).max() < 1e-4:
                break
            moved = replace(moved, bias=moved.bias + error)
        return moved

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return np.exp(_log_softmax(self.slope * np.log(scores + self.floor) + self.bias))


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    logits = np.asfortranarray(logits)  # sums over a few classes are several times faster by column
    logits = logits - logits.max(1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(1, keepdims=True))


def _newton(logs: np.ndarray, targets: np.ndarray, start: np.ndarray, first_free: int) -> np.ndarray:
    """The slope and biases of least cross-entropy, by Newton's method with step halving.

    The prior is centred on `start`, and is weak on the biases. The weights before `first_free` are held fixed.
    """
    logs, targets = np.asfortranarray(logs), np.asfortranarray(targets)
    precision = np.r_[PRIOR, np.full(logs.shape[1], PRIOR / 100)]

    def evaluate(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_probabilities = _log_softmax(weights[0] * logs + weights[1:])
        return precision @ (weights - start) ** 2 / 2 - (targets * log_probabilities).sum(), np.exp(log_probabilities)

    weights, (loss, probabilities) = start, evaluate(start)
    for _ in range(50):
        centred = logs - (probabilities * logs).sum(1, keepdims=True)
        errors = probabilities - targets
        gradient = np.r_[(errors * logs).sum(), errors.sum(0)] + precision * (weights - start)
        hessian = np.diag(precision + np.r_[(probabilities * centred**2).sum(), probabilities.sum(0)])
        hessian[0, 1:] = hessian[1:, 0] = (probabilities * centred).sum(0)
        hessian[1:, 1:] -= probabilities.T @ probabilities
        step = np.zeros(len(weights))
        step[first_free:] = np.linalg.solve(hessian[first_free:, first_free:], gradient[first_free:])
        if gradient @ step < 1e-6:
            break
        trial = evaluate(weights - step)
        while trial[0] > loss:
            step /= 2
            trial = evaluate(weights - step)
        weights, (loss, probabilities) = weights - step, trial
    return weights

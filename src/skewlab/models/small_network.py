"""The blend's network, which needs no PyTorch and is kept as plain arrays."""

import time

import numpy as np
from sklearn.neural_network import MLPClassifier

from skewlab.data.parameters import Count, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.one_shot import OneShot, margins_to_scores, margins_to_terms, negligible_loss

WIDTHS = (128, 64)
PATIENCE = 4  # epochs
AVERAGING = 0.7  # how much of the running mean of the weights an epoch keeps


@parameters
class SmallNetwork(OneShot):
    """Two hidden layers on softly clipped z-scores, with the weights averaged over the last epochs.

    Parameters
    ----------
    epochs : int
        The most passes over the rows. It stops earlier if it is given validation rows.

    Attributes
    ----------
    layers_ : list of ndarray
        Each layer's weights, with its bias as the last row.

    Examples
    --------
    >>> network = SmallNetwork(random_state=0).fit([[x] for x in range(80)], ["a"] * 50 + ["b"] * 30)
    >>> network.predict([[1], [78]]).tolist()
    ['a', 'b']
    """

    epochs: Count = 60

    def feature_terms(self, encoded: Rows, typical: Rows) -> np.ndarray:
        """Each input's change from its mean times its slope, with every ReLU taken as its chord (DeepLIFT's rule)."""
        inputs = self._inputs(encoded)
        centre = self._inputs(typical).mean(0, keepdims=True)
        changes, chords = inputs - centre, []
        for layer in self.layers_[:-1]:
            sums, central_sums = inputs @ layer[:-1] + layer[-1], centre @ layer[:-1] + layer[-1]
            inputs, centre = np.maximum(sums, 0), np.maximum(central_sums, 0)
            chords.append((inputs - centre) / np.where(sums == central_sums, 1, sums - central_sums))
        terms = []
        for slopes in self.layers_[-1][:-1].T:
            for layer, chord in zip(self.layers_[-2::-1], reversed(chords), strict=True):
                slopes = (slopes * chord) @ layer[:-1].T
            terms.append(self._sum_by_feature(changes * slopes, encoded))
        return margins_to_terms(np.stack(terms, axis=1))

    def _inputs(self, rows: Rows) -> np.ndarray:
        scaled = self.representation_.encode(rows).astype(np.float32)
        return scaled / np.sqrt(1 + (scaled / 3) ** 2)

    def _fit(self, inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, training: TrainingSet) -> None:
        batch = min(int(np.clip(len(labels) // 16, 16, 256)), len(labels))
        seed = np.random.RandomState(self._seed)  # an integer would shuffle every epoch alike
        network = MLPClassifier(WIDTHS, alpha=0.1, batch_size=batch, learning_rate_init=6e-3, random_state=seed)
        valid = training.validation(labels, weights)
        valid_inputs = self._inputs(valid.rows) if valid else inputs[:0]
        averaged: list[np.ndarray] = []
        best_loss, best_epoch, least_fall = np.inf, 0, negligible_loss(labels, weights)
        for epoch in range(self.epochs):
            network.partial_fit(inputs, labels, sample_weight=weights, classes=np.arange(training.classes))
            layers = [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]
            averaged = [
                AVERAGING * old + (1 - AVERAGING) * new for old, new in zip(averaged or layers, layers, strict=True)
            ]
            loss = -float(epoch)  # without validation rows, the last epoch is the best
            if valid:
                scores = _forward(averaged, valid_inputs)[np.arange(len(valid.labels)), valid.labels]
                loss = -np.log(scores + 1e-6) @ valid.weights / valid.weights.sum()
            if loss < best_loss - least_fall:
                self.layers_, best_loss, best_epoch = averaged, loss, epoch
            if epoch - best_epoch >= PATIENCE or time.monotonic() > training.deadline:
                break

    def _predict(self, inputs: np.ndarray) -> np.ndarray:
        return _forward(self.layers_, inputs)


def _forward(layers: list[np.ndarray], inputs: np.ndarray) -> np.ndarray:
    for layer in layers[:-1]:
        inputs = np.maximum(inputs @ layer[:-1] + layer[-1], 0)
    margins = (inputs @ layers[-1][:-1] + layers[-1][-1]).astype(float)
    return margins_to_scores(margins[:, 0] if margins.shape[1] == 1 else margins)

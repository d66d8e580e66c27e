"""The stacked autoencoder that widens when the domains differ."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np
from torch import Tensor, nn

from skewlab.data.parameters import Count, NonNegative, Positive, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.network import Network
from skewlab.models.pretraining import copy_into_wider, pretrain
from skewlab.numerics.kernels import at_most, discrepancy, kernel_gamma

MIN_ROWS_TO_HOLD_OUT = 500  # rows of the rarest class; with fewer, stopping early does more harm than good
DISCREPANCY_ROWS = 1000  # rows of each domain, from which the discrepancy is estimated
PRETRAINING_ROWS = 50_000  # rows of each domain that are enough to learn to reconstruct it

TableLike = Annotated[object, "an array or a DataFrame, from Python", lambda value: np.ndim(value) == 2]


@parameters
class Autoencoder(Network):
    """Sigmoid layers that learn to reconstruct the source rows, then the target rows, and last to classify.

    The source is the training rows before resampling, and the target those after it. If the two differ, the layers
    get new units before they see the target.

    Parameters
    ----------
    widths : sequence of int
        The units of each layer, before widening.
    pretrain_epochs : int or None
        Each layer's passes over each domain; None takes 100 steps.
    threshold : float
        The squared maximum mean discrepancy between the domains above which the layers are widened.
    widening : float
        How many units a layer then gains for each that it has.
    kernel_width : float
        Of the discrepancy's Gaussian kernel, as in `SpectralUnderSampler`.
    unlabelled : array-like or None
        Rows with the training table's columns, to be the target. They must not be the test rows.

    The parameters of training with labels are those of `Network`. It stops early only if every class has 500 rows.

    Attributes
    ----------
    widths_ : list of int
        The units of each layer in the end.
    details_ : dict
        `discrepancy`, `widened`, `widths`, and the layers' reconstruction errors: `source_errors` and `target_errors`.

    References
    ----------
    Wang, Yan and Jiang, Computer Systems & Applications 30(10), 2021.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> Autoencoder(unlabelled=X + 2, random_state=0).fit(X, y).details_["widened"]
    True
    """

    usual_steps: ClassVar[int] = 2000
    most_epochs: ClassVar[int] = 80

    widths: Sequence[Count] = (64, 32)
    pretrain_epochs: Count | None = None
    threshold: NonNegative = 0.01
    widening: Positive = 0.5
    kernel_width: Positive = 1.0
    unlabelled: TableLike | None = None

    def holds_out(self, counts: np.ndarray) -> bool:
        return bool(counts.min() >= MIN_ROWS_TO_HOLD_OUT)

    def _train(self, training: TrainingSet) -> None:
        self.widths_ = list(self.widths)
        super()._train(training)

    def _build(self) -> nn.Module:
        sizes = pairwise([self.width_, *self.widths_])
        encoder = [layer for before, after in sizes for layer in (nn.Linear(before, after), nn.Sigmoid())]
        return nn.Sequential(*encoder, nn.Linear(self.widths_[-1], self.class_count_))

    def _prepare(self, training: TrainingSet, inputs: Tensor) -> None:
        source, target = (
            self._tensor(rows[at_most(np.arange(len(rows)), PRETRAINING_ROWS, self._seed)], inputs.device)
            for rows in (training.source, self._target(training))
        )
        source_errors = pretrain(self._encoder(), source, self.pretrain_epochs)
        distance = self._discrepancy(source, target)
        widened = distance > self.threshold
        if widened:
            self._widen()
        target_errors = pretrain(self._encoder(), target, self.pretrain_epochs)
        self.details_ |= {"discrepancy": distance, "widened": bool(widened), "widths": self.widths_}
        self.details_ |= {"source_errors": source_errors, "target_errors": target_errors}

    def _target(self, training: TrainingSet) -> Rows:
        if self.unlabelled is None:
            return training.rows
        assert training.read
        return training.read(self.unlabelled)

    def _encoder(self) -> list[nn.Linear]:
        return [layer for layer in self.network_.children() if isinstance(layer, nn.Linear)][:-1]

    def _discrepancy(self, source: Tensor, target: Tensor) -> float:
        first, second = (
            at_most(rows.cpu().numpy(), DISCREPANCY_ROWS, self._seed).astype(float) for rows in (source, target)
        )
        return discrepancy(first, second, kernel_gamma(first, self.kernel_width))

    def _widen(self) -> None:
        narrow = self._encoder()
        self.widths_ = [width + math.ceil(width * self.widening) for width in self.widths_]
        self.network_ = self._build().to(narrow[0].weight.device)
        copy_into_wider(narrow, self._encoder())

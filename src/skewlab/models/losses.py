"""The losses that a network can be trained with.

A loss is called with logits of shape (rows, classes) and the rows' class codes, and gives each row's loss. If it has a
parameter `counts`, it also gets the number of rows of each class in an epoch.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from torch import Tensor
from torch.nn import functional

from skewlab.data.errors import Refusal
from skewlab.data.parameters import NonNegative, OpenShare, check_parameters

LossName = Literal["cross_entropy", "focal", "ldam", "logit_adjusted", "class_balanced"]
OwnLoss = Annotated[object, "your own, as my_file.my_loss", callable]


@dataclass(frozen=True)
class CrossEntropy:
    """-log p, where p is the probability of the row's class."""

    def __call__(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits, labels, reduction="none")


@dataclass(frozen=True)
class Focal:
    """-(1 - p)^gamma log p, so that rows which are already right count less (Lin et al., ICCV 2017)."""

    gamma: NonNegative = 2.0

    def __call__(self, logits: Tensor, labels: Tensor) -> Tensor:
        losses = functional.cross_entropy(logits, labels, reduction="none")
        error = -(-losses).expm1()
        return error.clamp(min=1e-12) ** self.gamma * losses  # below gamma 1, the slope at 0 is infinite


@dataclass(frozen=True)
class LDAM:
    """Cross-entropy after lowering the true class's logit by a margin in proportion to count^(-1/4).

    `margin` is that of the rarest class, in logits (Cao et al., NeurIPS 2019).
    """

    margin: NonNegative = 2.0

    def __call__(self, logits: Tensor, labels: Tensor, counts: Tensor) -> Tensor:
        margins = self.margin * (counts.min() / counts) ** 0.25
        lowered = logits.scatter_add(1, labels[:, None], -margins[labels, None])
        return functional.cross_entropy(lowered, labels, reduction="none")


@dataclass(frozen=True)
class LogitAdjusted:
    """Cross-entropy after adding tau x log(class share) to the logits, in training only (Menon et al., ICLR 2021)."""

    tau: NonNegative = 1.0

    def __call__(self, logits: Tensor, labels: Tensor, counts: Tensor) -> Tensor:
        return functional.cross_entropy(logits + self.tau * (counts / counts.sum()).log(), labels, reduction="none")


@dataclass(frozen=True)
class ClassBalanced:
    """Cross-entropy over the class's effective number of rows, (1 - beta^count) / (1 - beta) (Cui et al., CVPR 2019).

    The classes' weights are scaled to a mean of 1.
    """

    beta: OpenShare = 0.999

    def __call__(self, logits: Tensor, labels: Tensor, counts: Tensor) -> Tensor:
        weights = 1 / (1 - self.beta**counts)
        return functional.cross_entropy(logits, labels, weights / weights.mean(), reduction="none")


LOSSES: dict[str, Callable[..., Tensor]] = {
    "cross_entropy": CrossEntropy(),
    "focal": Focal(),
    "ldam": LDAM(),
    "logit_adjusted": LogitAdjusted(),
    "class_balanced": ClassBalanced(),
}


class BatchLoss:
    """The mean of a loss over a batch, weighted if there are `weights`, one for each training row."""

    def __init__(self, loss: Any, counts: Tensor, weights: Tensor | None = None) -> None:
        self.loss = LOSSES[loss] if isinstance(loss, str) else loss
        self.weights = weights
        if self.is_built_in:
            check_parameters(self.loss, "model.loss")
        takes = inspect.signature(getattr(self.loss, "forward", self.loss)).parameters
        self._counts = {"counts": counts} if "counts" in takes else {}

    @property
    def is_built_in(self) -> bool:
        """Whether the loss is one of this module's."""
        return type(self.loss).__module__ == __name__

    def __call__(self, logits: Tensor, labels: Tensor, rows: Tensor) -> Tensor:
        losses = self.loss(logits, labels, **self._counts)
        if not isinstance(losses, Tensor) or losses.shape not in (labels.shape, ()):
            raise Refusal("model.loss must return a tensor with one value for each row, or their mean.")
        if self.weights is None:
            return losses.mean()
        if losses.ndim == 0:
            raise Refusal("model.loss returns a mean, so rows cannot be weighted. Return a value for each row.")
        weights = self.weights[rows]
        return (losses * weights).sum() / weights.sum()

"""The networks' optimiser."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class AdamW:
    """PyTorch's fused AdamW, with the learning rate as an argument of each step.

    `torch.optim.AdamW` gives the same weights, but importing its compiler takes longer than a small network trains.
    """

    def __init__(self, parameters: Iterable[Tensor], weight_decay: float = 0.0) -> None:
        self.parameters, self.weight_decay = list(parameters), weight_decay
        self._means = [torch.zeros_like(weights) for weights in self.parameters]
        self._squares = [torch.zeros_like(weights) for weights in self.parameters]
        self._steps = [torch.zeros((), device=weights.device) for weights in self.parameters]

    def descend(self, loss: Tensor, learning_rate: float | Tensor) -> None:
        """Take one step against the gradient of a loss."""
        loss.backward()
        state = zip(self.parameters, self._means, self._squares, self._steps, strict=True)
        used = [(weights, weights.grad, *rest) for weights, *rest in state if weights.grad is not None]
        parameters, gradients, means, squares, steps = map(list, zip(*used, strict=True))
        with torch.no_grad():
            adamw(
                parameters,
                gradients,
                means,
                squares,
                [],
                steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=learning_rate,
                weight_decay=self.weight_decay,
                eps=1e-8,
                maximize=False,
            )
        for weights in parameters:
            weights.grad = None

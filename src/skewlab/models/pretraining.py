"""Training a stack of sigmoid layers without labels, and widening it."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from skewlab.models.cuda_graphs import ReplayedStep
from skewlab.models.optimiser import AdamW

STEPS = 100  # for each layer, unless the epochs are given
BATCH = 128
LEARNING_RATE = 1e-2


def pretrain(layers: list[nn.Linear], rows: Tensor, epochs: int | None) -> list[float]:
    """Teach each layer in turn to reconstruct its input. Return each layer's last mean squared error."""
    errors = []
    for layer in layers:
        errors.append(_learn_to_reconstruct(layer, rows, epochs))
        with torch.no_grad():
            rows = layer(rows).sigmoid()
    return errors


def copy_into_wider(narrow: list[nn.Linear], wide: list[nn.Linear]) -> None:
    """Make the first units of each wide layer those of the narrow one, and leave its other units as they are."""
    with torch.no_grad():
        for old, new in zip(narrow, wide, strict=True):
            new.weight[: old.out_features] = functional.pad(old.weight, (0, new.in_features - old.in_features))
            new.bias[: old.out_features] = old.bias


def _learn_to_reconstruct(layer: nn.Linear, rows: Tensor, epochs: int | None) -> float:
    decoder = nn.Linear(layer.out_features, layer.in_features).to(rows.device)
    autoencoder = nn.Sequential(layer, nn.Sigmoid(), decoder)
    optimiser = AdamW(autoencoder.parameters())

    def learn(batch: Tensor, learning_rate: float | Tensor) -> tuple[Tensor]:
        inputs = rows[batch]
        loss = functional.mse_loss(autoencoder(inputs), inputs)
        optimiser.descend(loss, learning_rate)
        return (loss.detach(),)

    step = ReplayedStep(learn, rows.device) if rows.is_cuda else learn
    batch_count = math.ceil(len(rows) / BATCH)
    for done in range(STEPS if epochs is None else epochs * batch_count):
        if done % batch_count == 0:
            batches = torch.randperm(len(rows), device=rows.device).tensor_split(batch_count)
        (loss,) = step(batches[done % batch_count], LEARNING_RATE)
    return loss.item()

"""The base of the models that are a network."""

import math
from dataclasses import asdict
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from torch import Tensor, nn

from skewlab.columns.weights import draw_by_weight
from skewlab.data.parameters import Count, NonNegative, Positive, Several, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.base import Model
from skewlab.models.devices import resolve_device
from skewlab.models.losses import BatchLoss, LossName, OwnLoss
from skewlab.models.torch_settings import seeded
from skewlab.models.training import Recipe, predict, train


@parameters
class Network(Model):
    """A model whose `_build` gives a plain `nn.Module`, which the one training loop trains.

    Parameters
    ----------
    epochs : int or None
        The most passes over the rows; None follows the size of the data.
    batch_size : int or None
        Rows a step; None takes 256, or fewer on small data.
    learning_rate, weight_decay : float
        Of AdamW.
    loss : {"cross_entropy", "focal", "ldam", "logit_adjusted", "class_balanced"} or callable
        What training minimises. `skewlab.models.losses` has their classes, and says how a loss is called.
    schedule : {"one_cycle", "constant"}
        How the learning rate changes.
    patience : int
        How many epochs without a better validation AUC end the training. The best epoch's weights are kept; under
        `one_cycle`, the best of the second half.
    precision : {"auto", "float32", "bfloat16"}
        Of the training arithmetic. `auto` takes bfloat16 only for wide networks, where the device has instructions
        for it. Predictions are always made in float32.
    device : str or None
        `auto`, `cpu`, `cuda`, `cuda:1` or `mps`.
    random_state : int, RandomState or None
        Seeds the weights, the order of the rows and dropout.

    Attributes
    ----------
    network_ : nn.Module
        The trained network.
    history_ : dict
        The losses and validation AUC of each epoch, and the best epoch.
    """

    usual_steps: ClassVar[int] = 300  # about how many the optimiser needs for two classes, when `epochs` is None
    fewest_epochs: ClassVar[int] = 8
    most_epochs: ClassVar[int] = 30  # when `epochs` is None
    least_steps: ClassVar[int] = 0  # for two classes; on very few rows it overrides `most_epochs`

    epochs: Count | None = None
    batch_size: Several | None = None
    learning_rate: Positive = 4e-3
    weight_decay: NonNegative = 0.05
    loss: LossName | OwnLoss = "cross_entropy"
    schedule: Literal["one_cycle", "constant"] = "one_cycle"
    patience: Count = 10
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    device: str | None = None

    def holds_out(self, counts: np.ndarray) -> bool:
        return True

    def stopped_settings(self) -> dict[str, Any]:
        return {"epochs": self.history_["best_epoch"]} if self.schedule == "constant" else {}

    def can_use_gpu(self, cells: int) -> bool:
        return True

    def training_device(self, cells: int) -> str:
        return resolve_device(self.device)

    def restore_network(self, weights: dict[str, np.ndarray]) -> None:
        """Rebuild `network_` on the CPU from stored weights."""
        with seeded(0, torch.device("cpu")):
            self.network_ = self._build().eval()
        self.network_.load_state_dict({name: torch.tensor(part) for name, part in weights.items()})

    def _build(self) -> nn.Module:
        """The untrained network. It may read the parameters, `representation_`, `width_` and `class_count_`."""
        raise NotImplementedError

    def _prepare(self, training: TrainingSet, inputs: Tensor) -> None:
        """A hook before supervised training, to initialise or pretrain `network_` from the rows."""

    def _largest_batch(self) -> int:
        return 256

    def _train(self, training: TrainingSet) -> None:
        device = torch.device(self.training_device(training.rows.values.size))
        inputs, labels = self._tensor(training.rows, device), torch.as_tensor(training.labels, device=device)
        valid = None
        judged: np.ndarray | slice = slice(None)
        if training.valid_rows is not None:
            judged = draw_by_weight(training.valid_weights, np.asarray(training.valid_labels))
            valid = self._tensor(training.valid_rows, device), torch.as_tensor(training.valid_labels, device=device)
        loss = self._batch_loss(training, device)
        self.width_ = inputs.shape[1]
        with seeded(self._seed, device):
            self.network_ = self._build().to(device)
            self._prepare(training, inputs)
            self.details_["parameters"] = sum(weights.numel() for weights in self.network_.parameters())
            recipe = self._recipe(training, device)
            history = train(self.network_, (inputs, labels), valid, training.sampler, loss, recipe, judged)
        self.history_ = asdict(history)
        self.weight_history_ = self.history_.pop("sampler_weights")

    def _takes_weights(self) -> bool:
        return True

    def _batch_loss(self, training: TrainingSet, device: torch.device) -> BatchLoss:
        on_device = partial(torch.as_tensor, dtype=torch.float32, device=device)
        weights = training.weights
        # The counts are those that the first epoch draws, so that a loss does not correct what a sampler has.
        chances = training.sampler.weights if training.sampler else np.ones(len(training.labels))
        drawn = chances if weights is None else chances * weights
        counts = np.bincount(training.labels, drawn / drawn.mean(), training.classes).clip(1)
        if training.costs is not None:
            weights = training.costs[training.labels] * (1 if weights is None else weights)
        return BatchLoss(self.loss, on_device(counts), None if weights is None else on_device(weights))

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        device = next(self.network_.parameters()).device
        return predict(self.network_, torch.as_tensor(inputs, dtype=torch.float32, device=device))

    def _tensor(self, rows: Rows, device: torch.device) -> Tensor:
        return torch.as_tensor(self._inputs(rows), dtype=torch.float32, device=device)

    def _recipe(self, training: TrainingSet, device: torch.device) -> Recipe:
        rows = len(training.labels)
        batch_size = self.batch_size or min(max(rows // 8, 32), self._largest_batch())
        epochs = self.epochs or self._default_epochs(training, math.ceil(rows / batch_size))
        wide = self.details_["parameters"] > 500_000
        half = self.precision == "bfloat16" or (self.precision == "auto" and wide and _has_bfloat16(device))
        one_cycle = self.schedule == "one_cycle"
        return Recipe(
            epochs, batch_size, self.learning_rate, self.weight_decay, one_cycle, self.patience, half, self._seed
        )

    def _default_epochs(self, training: TrainingSet, batches: int) -> int:
        """Enough epochs of this many batches for `usual_steps`, which grow with the logarithm of the class count."""
        class_factor = math.log2(training.classes)
        epochs = np.clip(self.usual_steps * class_factor // batches, self.fewest_epochs, self.most_epochs)
        return int(max(epochs, self.least_steps * class_factor // batches))


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))

"""The one training loop of the classifier networks."""

import math
from contextlib import nullcontext
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from skewlab.data.progress import report_progress
from skewlab.data.rows import RowSampler
from skewlab.models.base import mean_weights
from skewlab.models.cuda_graphs import ReplayedStep, Step
from skewlab.models.losses import BatchLoss
from skewlab.models.optimiser import AdamW
from skewlab.models.torch_settings import full_float32
from skewlab.numerics.auc import ranking_scores

Examples = tuple[Tensor, Tensor]
SETTLING_STEPS = 30  # until batch norm's running statistics have forgotten their start


@dataclass(frozen=True)
class Recipe:
    """How a network is trained. With `one_cycle` the learning rate rises to `learning_rate` and falls to nothing."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    one_cycle: bool
    patience: int
    half_precision: bool = False
    seed: int = 0

    def rate(self, done: float) -> float:
        """The learning rate when this share of the steps is done."""
        if not self.one_cycle:
            return self.learning_rate
        warm_up = 0.15
        fall = (1 + math.cos(math.pi * (done - warm_up) / (1 - warm_up))) / 2
        return self.learning_rate * (0.04 + 0.96 * done / warm_up if done < warm_up else fall)

    def batches(self, rows: int) -> int:
        """The steps of an epoch. Batches are of nearly equal size, since batch norm cannot take a lone row."""
        return max(1, min(math.ceil(rows / self.batch_size), rows // 2))

    def may_be_best(self, epochs_done: int, rows: int) -> bool:
        """Whether an epoch's weights may be kept. Early ones can have a good AUC and still predict only one class."""
        if self.one_cycle:
            return 2 * epochs_done > self.epochs
        return epochs_done == self.epochs or epochs_done * self.batches(rows) >= SETTLING_STEPS


@dataclass
class History:
    """Each epoch's losses, validation AUC and sampler's mean weight by class, and the epoch that was kept."""

    train_loss: list[float] = field(default_factory=list)
    valid_loss: list[float] = field(default_factory=list)
    valid_auc: list[float | None] = field(default_factory=list)
    sampler_weights: list[list[float]] = field(default_factory=list)
    best_epoch: int = 0


def train(
    network: nn.Module,
    rows: Examples,
    valid: Examples | None,
    sampler: RowSampler | None,
    loss: BatchLoss,
    recipe: Recipe,
    judged: np.ndarray | slice = slice(None),
) -> History:
    """Train on rows that lie on the network's device, and leave it with the weights of its best epoch.

    A network gives logits of shape (rows, classes), or (rows, members, classes) if it is an ensemble. `judged` repeats
    the validation rows in proportion to their weights. Without a `sampler`, an epoch has each row once, in a new order.
    """
    device, step = rows[0].device, training_step(network, rows, loss, recipe)
    history, best_score, best_weights = History(), -math.inf, None
    labels, rng = rows[1].cpu().numpy(), np.random.default_rng(recipe.seed)
    for epoch in range(recipe.epochs):
        drawn = sampler.draw() if sampler else rng.permutation(len(labels))
        network.train()
        mean_loss, wrong = run_epoch(step, torch.as_tensor(drawn, device=device), recipe, epoch)
        history.train_loss.append(mean_loss.item())
        if not math.isfinite(history.train_loss[-1]):
            raise FloatingPointError(f"the loss became NaN in epoch {epoch + 1}; try a lower model.learning_rate")
        if sampler:
            history.sampler_weights.append(mean_weights(sampler.weights, labels))
            sampler.update(drawn, wrong.cpu().numpy())
        report_progress("epoch", epoch + 1, recipe.epochs)
        if valid is None:
            history.best_epoch = epoch + 1
            continue
        score = _validate(predict(network, valid[0])[judged], valid[1].cpu().numpy()[judged], history)
        if not recipe.may_be_best(epoch + 1, len(drawn)):
            continue
        if score >= best_score:
            best_score, history.best_epoch = score, epoch + 1
            best_weights = {name: value.clone() for name, value in network.state_dict().items()}
        elif epoch + 1 - history.best_epoch >= recipe.patience:
            break
    if best_weights:
        network.load_state_dict(best_weights)
    network.eval()
    return history


def training_step(network: nn.Module, rows: Examples, loss: BatchLoss, recipe: Recipe) -> Step:
    """A function that trains on one batch, and returns its loss and whether each of its rows was misclassified."""
    inputs, labels = rows
    optimiser = AdamW(network.parameters(), recipe.weight_decay)

    def step(batch: Tensor, learning_rate: float | Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(inputs.device.type, torch.bfloat16) if recipe.half_precision else nullcontext():
            logits = _by_member(network(inputs[batch]))
        by_member = batch.repeat_interleave(logits.shape[1])
        mean_loss = loss(logits.flatten(0, 1), labels[by_member], by_member)
        optimiser.descend(mean_loss, learning_rate)
        return mean_loss.detach(), logits.detach().mean(1).argmax(1) != labels[batch]

    # A graph would freeze any decision that the user's own layer or loss makes in Python.
    packages = {type(layer).__module__.partition(".")[0] for layer in network.modules()}
    if inputs.is_cuda and loss.is_built_in and packages <= {"torch", "skewlab"}:
        return ReplayedStep(step, inputs.device)
    return step


def run_epoch(step: Step, drawn: Tensor, recipe: Recipe, epoch: int) -> tuple[Tensor, Tensor]:
    """The mean loss, and whether each drawn row was misclassified. Nothing in here waits for the device."""
    batches = drawn.tensor_split(recipe.batches(len(drawn)))
    rates = [recipe.rate((epoch + done / len(batches)) / recipe.epochs) for done in range(len(batches))]
    losses, wrong = zip(*map(step, batches, rates), strict=True)
    return torch.stack(losses).mean(), torch.cat(wrong)


@torch.no_grad()
def predict(network: nn.Module, inputs: Tensor) -> np.ndarray:
    """Each class's probability, averaged over the members."""
    network.eval()
    # A large image of a few features takes far more memory than its row.
    pixel_counts = [len(buffer) for name, buffer in network.named_buffers() if name.endswith("pixels")]
    row_size = max([inputs.shape[1], *pixel_counts])
    batches = inputs.split(max(16, min(1024, 2**16 // row_size)))
    with full_float32(inputs.device):
        logits = torch.cat([_by_member(network(batch)) for batch in batches])
    return logits.cpu().double().softmax(2).mean(1).numpy()


def _by_member(logits: Tensor) -> Tensor:
    return logits.float().view(len(logits), -1, logits.shape[-1])


def _validate(probabilities: np.ndarray, labels: np.ndarray, history: History) -> float:
    """Record the validation loss, with classes counting equally, and AUC. Return the score for early stopping."""
    counts = np.bincount(labels)
    losses = -np.log(probabilities[np.arange(len(labels)), labels].clip(1e-12))
    loss = float(np.average(losses, weights=1 / counts[labels]))
    auc = ranking_scores(labels, probabilities, None)["auc"]
    history.valid_loss.append(loss)
    history.valid_auc.append(None if math.isnan(auc) else auc)
    return -loss if math.isnan(auc) else auc

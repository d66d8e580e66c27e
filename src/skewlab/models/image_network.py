"""The base of the networks that take images, and their first layers."""

from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from skewlab.data.parameters import Count, NonNegative, Share, check_parameters, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.network import Network
from skewlab.representations.cells import MISSING, BinnedCells
from skewlab.representations.given_images import GivenImages
from skewlab.representations.images import Images

BATCH_PIXELS = 2**20  # the most in a batch, which keeps the widest network's activations to a few GB


class Embedding(nn.Module):
    """From each feature's position among its bins or categories to a learned vector: (rows, features, depth)."""

    positions: Tensor
    stepped: Tensor
    bins: Tensor
    centre: Tensor

    def __init__(self, cells: BinnedCells, depth: int, jitter: float) -> None:
        super().__init__()
        self.jitter = jitter
        positions, stepped = map(torch.tensor, cells.parts())
        self.register_buffer("positions", positions, persistent=False)
        self.register_buffer("stepped", stepped, persistent=False)
        self.register_buffer("bins", stepped.sum(1).float(), persistent=False)
        self.register_buffer("centre", torch.zeros_like(positions))
        is_repeated_value = torch.arange(positions.shape[1]) > torch.tensor(cells.lengths)[:, None]
        self.weight = nn.Parameter(0.1 * torch.randn(*positions.shape, depth) * ~is_repeated_value[..., None])

    def expand(self, codes: Tensor) -> Tensor:
        """A piecewise-linear code for a number, and a one-hot code for a category, or a repeated or missing value."""
        moved = codes
        if self.training and self.jitter:  # scaled by the number of bins, or the noise would swamp a 0/1 column
            moved = codes + self.jitter * self.bins * torch.randn_like(codes) * (codes != MISSING)
        filled = (moved[..., None] - self.positions).clamp(0, 1)
        return torch.where(self.stepped, filled, codes[..., None] == self.positions)

    def centre_on(self, codes: Tensor) -> None:
        """Subtract the mean expanded code of these rows from now on."""
        self.eval()
        sample = codes[:: max(1, len(codes) // 10_000)]
        batch_sums = [self.expand(batch).sum(0) for batch in sample.split(256)]
        self.centre.copy_(torch.stack(batch_sums).sum(0) / len(sample))

    def forward(self, codes: Tensor) -> Tensor:
        return torch.einsum("bfv,fvd->bfd", self.expand(codes) - self.centre, self.weight)


class Painter(nn.Module):
    """From the features' codes to a batch of images, whose (channels, height, width) is `shape`.

    In an ensemble, each member has its own channels, its own embedding and its own permutation of the features.
    """

    pixels: Tensor

    def __init__(self, images: Images, depth: int, jitter: float, dropout: float, members: int = 1) -> None:
        super().__init__()
        cells, (channels, height, width) = images.cells_, images.pixels_.shape
        self.features, self.members = len(cells.fill), members
        self.embedding = Embedding(cells, members * depth, jitter) if isinstance(cells, BinnedCells) else None
        self.depth = depth if self.embedding else 1
        self.dropout = nn.Dropout1d(dropout)
        self.shape = (members * channels * self.depth, height, width)
        orders = torch.stack(
            [torch.arange(self.features), *(torch.randperm(self.features) for _ in range(members - 1))]
        )
        positions = functional.pad(orders, (0, 1), value=self.features) * members + torch.arange(members)[:, None]
        self.register_buffer("pixels", positions[:, torch.tensor(images.pixels_)].permute(2, 3, 0, 1).flatten())

    def cells(self, codes: Tensor) -> Tensor:
        """The cells' vectors, of shape (rows, features x members, depth)."""
        vectors = self.embedding(codes) if self.embedding else codes.repeat_interleave(self.members, 1)
        return self.dropout(vectors.reshape(len(codes), -1, self.depth))

    def paint(self, cells: Tensor) -> Tensor:
        """Put the vectors that `cells` gave on their pixels."""
        padded = functional.pad(cells, (0, 0, 0, self.members))
        images = padded[:, self.pixels].reshape(len(cells), *self.shape[1:], -1).permute(0, 3, 1, 2)
        return images.contiguous(memory_format=memory_format(images.device))

    def forward(self, codes: Tensor) -> Tensor:
        return self.paint(self.cells(codes))


def memory_format(device: torch.device) -> torch.memory_format:
    """Channels-last is the faster, but on MPS PyTorch 2.13 then gives `BatchNorm2d` a wrong gradient."""
    return torch.contiguous_format if device.type == "mps" else torch.channels_last


def channels_last(network: nn.Module) -> nn.Module:
    """The network with its convolutions' weights in the memory format that `Painter` gives on the CPU."""
    return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


@parameters
class ImageNetwork(Network):
    """A network whose `_body` takes images of any representation. By itself it also takes a 4-D array of images.

    Parameters
    ----------
    cell_depth : int
        The length of the vector that an embedded cell learns.
    jitter : float or None
        In training, the standard deviation of the noise on an embedded number, as a share of its bins. None
        takes 0.12 at up to 500 rows, and less on more.
    cell_dropout : float
        In training, the share of features that are blanked in each row.
    """

    takes: ClassVar[str] = "images"

    cell_depth: Count = 4
    jitter: NonNegative | None = None
    cell_dropout: Share = 0.0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if getattr(X, "ndim", 2) != 4:
            return super().fit(X, y, sample_weight)
        check_parameters(self)
        return self._fit_alone(X.reshape(len(X), -1), y, GivenImages(shape=X.shape[1:]), sample_weight)

    def _read(self, X: Any) -> Rows:
        return super()._read(X.reshape(len(X), -1) if getattr(X, "ndim", 2) == 4 else X)

    def _body(self, channels: int, height: int, width: int) -> nn.Module:
        raise NotImplementedError

    def _train(self, training: TrainingSet) -> None:
        self.jitter_ = 0.12 * min(1, 500 / len(training.source)) ** 0.4 if self.jitter is None else self.jitter
        super()._train(training)

    def _largest_batch(self) -> int:
        assert isinstance(self.representation_, Images)
        return min(super()._largest_batch(), max(8, BATCH_PIXELS // self.representation_.pixels_[0].size))

    def _painter(self, members: int = 1) -> Painter:
        assert isinstance(self.representation_, Images)
        return Painter(self.representation_, self.cell_depth, self.jitter_, self.cell_dropout, members)

    def _build(self) -> nn.Module:
        painter = self._painter()
        return channels_last(nn.Sequential(painter, self._body(*painter.shape)))

    def _prepare(self, training: TrainingSet, inputs: Tensor) -> None:
        self.network_.to(memory_format=memory_format(inputs.device))  # type: ignore[call-overload]
        for layer in self.network_.modules():
            if isinstance(layer, Embedding):
                layer.centre_on(self._tensor(training.source, inputs.device))

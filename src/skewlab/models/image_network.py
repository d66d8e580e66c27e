"""The base of the networks that take images, and their first layers."""

from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from skewlab.data.parameters import Count, check_parameters, parameters
from skewlab.data.rows import Rows, TrainingSet
from skewlab.models.network import Network
from skewlab.representations.cells import GAP, BinnedCells
from skewlab.representations.given_images import GivenImages
from skewlab.representations.images import Images


class Embedding(nn.Module):
    """From each feature's place among its bins or categories to a learned vector: (rows, features, depth)."""

    places: Tensor
    stepped: Tensor
    centre: Tensor

    def __init__(self, cells: BinnedCells, depth: int) -> None:
        super().__init__()
        places = torch.arange(GAP, cells.lengths.max())
        numeric = torch.tensor([feature in cells.edges for feature in range(len(cells.lengths))])
        self.register_buffer("places", places, persistent=False)
        self.register_buffer("stepped", numeric[:, None] & (places != GAP), persistent=False)
        self.register_buffer("centre", torch.zeros(len(numeric), len(places)))
        self.weight = nn.Parameter(0.1 * torch.randn(len(numeric), len(places), depth))

    def expand(self, codes: Tensor) -> Tensor:
        """A piecewise-linear code for a number, and a one-hot code for a category or a gap."""
        beyond = codes[..., None] - self.places
        return torch.where(self.stepped, beyond.clamp(0, 1), beyond == 0)

    def centre_on(self, codes: Tensor) -> None:
        """Make the mean code of these rows zero."""
        parts = codes[:: max(1, len(codes) // 10_000)].split(256)
        self.centre.copy_(torch.stack([self.expand(part).sum(0) for part in parts]).sum(0) / sum(map(len, parts)))

    def forward(self, codes: Tensor) -> Tensor:
        return torch.einsum("bfv,fvd->bfd", self.expand(codes) - self.centre, self.weight)


class Painter(nn.Module):
    """From the features' codes to a batch of images, whose (channels, height, width) is `shape`."""

    pixels: Tensor

    def __init__(self, images: Images, depth: int) -> None:
        super().__init__()
        cells, (channels, height, width) = images.cells_, images.pixels_.shape
        self.embedding = Embedding(cells, depth) if isinstance(cells, BinnedCells) else nn.Unflatten(1, (-1, 1))
        self.shape = (channels * (depth if isinstance(cells, BinnedCells) else 1), height, width)
        self.register_buffer("pixels", torch.tensor(images.pixels_).permute(1, 2, 0).flatten(), persistent=False)

    def forward(self, codes: Tensor) -> Tensor:
        cells = functional.pad(self.embedding(codes), (0, 0, 0, 1))
        return cells[:, self.pixels].reshape(len(codes), *self.shape[1:], -1).permute(0, 3, 1, 2)


@parameters
class ImageNetwork(Network):
    """A network whose `_body` takes images of any representation. By itself it also takes a 4-D array of images.

    Parameters
    ----------
    cell_depth : int
        The length of the vector that an embedded cell learns.
    """

    takes: ClassVar[str] = "images"

    cell_depth: Count = 4

    def fit(self, X: Any, y: Any) -> Self:
        if getattr(X, "ndim", 2) != 4:
            return super().fit(X, y)
        check_parameters(self)
        return self._fit_alone(X.reshape(len(X), -1), y, GivenImages(shape=X.shape[1:]))

    def _read(self, X: Any) -> Rows:
        return super()._read(X.reshape(len(X), -1) if getattr(X, "ndim", 2) == 4 else X)

    def _body(self, channels: int, height: int, width: int) -> nn.Module:
        raise NotImplementedError

    def _build(self) -> nn.Module:
        assert isinstance(self.representation_, Images)
        painter = Painter(self.representation_, self.cell_depth)
        return nn.Sequential(painter, self._body(*painter.shape)).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def _prepare(self, training: TrainingSet, inputs: Tensor) -> None:
        for layer in self.network_.modules():
            if isinstance(layer, Embedding):
                layer.centre_on(self._tensor(training.source, inputs.device))

"""Struct_Class_Net."""

import math
from collections.abc import Sequence
from typing import ClassVar

from torch import nn

from skewlab.data.parameters import Count, Positive, Share, parameters
from skewlab.data.rows import TrainingSet
from skewlab.models.image_network import ImageNetwork
from skewlab.models.small_convolution import SmallConvolution
from skewlab.representations.base import Representation
from skewlab.representations.data_shuffle import DataShuffle

STRIDED = (3, 6)  # the convolutions that stand in for pooling


@parameters
class StructClassNet(ImageNetwork):
    """Seven 3 x 3 convolutions with batch norm and ReLU, global average pooling, dropout and one linear layer.

    Parameters
    ----------
    widths : sequence of int
        The channels of each convolution. The fourth and the seventh have stride 2.
    dropout : float
        The share of units dropped before the last layer.

    The other parameters are those of `ImageNetwork` and `Network`.

    References
    ----------
    Xu, Jiao, Zhang and Chen, Computer Engineering 49(2), 2023.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> StructClassNet(widths=[16] * 7, random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    usual_steps: ClassVar[int] = 150
    fewest_epochs: ClassVar[int] = 4
    most_epochs: ClassVar[int] = 20
    long_epoch: ClassVar[float] = 16  # batches; see `_default_epochs`

    widths: Sequence[Count] = (32, 32, 32, 64, 128, 256, 360)
    dropout: Share = 0.5
    cell_dropout: Share = 0.1
    learning_rate: Positive = 1e-2

    def default_representation(self) -> Representation:
        return DataShuffle()

    def _default_epochs(self, training: TrainingSet, batches: int) -> int:
        """Half as many long epochs if a row sampler repeats the rare class, which the network would soon memorise."""
        epochs = super()._default_epochs(training, batches)
        if training.sampler and training.classes == 2 and batches > self.long_epoch:
            return math.ceil(epochs / 2)
        return epochs

    def _body(self, channels: int, height: int, width: int) -> nn.Module:
        head = nn.Linear(self.widths[-1], self.class_count_)
        return nn.Sequential(*trunk(channels, self.widths, self.dropout), head)


def trunk(channels: int, widths: Sequence[int], dropout: float, members: int = 1) -> list[nn.Module]:
    """The layers from an image to one vector; for several members, side by side with no link between them."""
    layers: list[nn.Module] = []
    for index, width in enumerate(widths):
        convolution = SmallConvolution(channels, members * width, 2 if index in STRIDED else 1, members)
        channels = members * width
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
    return [*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(dropout)]

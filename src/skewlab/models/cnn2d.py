"""CNPM2D."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import ClassVar

from torch import nn

from skewlab.data.parameters import Count, Share, parameters
from skewlab.models.image_network import ImageNetwork
from skewlab.representations.base import Representation
from skewlab.representations.tsne_image import TSNEImage

KERNELS = (3, 5)
LAST_SIDE = 8  # about the most that the default pooling leaves for the fully connected layers


@parameters
class CNN2D(ImageNetwork):
    """Blocks of a convolution, batch norm, ReLU and max-pooling, then two fully connected layers.

    Parameters
    ----------
    widths : sequence of int
        The channels of each block. Their kernels are 3 x 3 and 5 x 5 in turn.
    pool : int or None
        The side of the pooling window; None takes 2, or more for an image with a side above 32.
    hidden : int
        The units of the first fully connected layer.
    dropout : float
        The share of units dropped before it.

    The other parameters are those of `ImageNetwork` and `Network`.

    References
    ----------
    Huang, Chen, Chen and Zeng, Journal of Hebei Normal University, 2023.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> CNN2D(random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    most_epochs: ClassVar[int] = 15
    least_steps: ClassVar[int] = 120

    widths: Sequence[Count] = (16, 32)
    pool: Count | None = None
    hidden: Count = 64
    dropout: Share = 0.5

    def default_representation(self) -> Representation:
        return TSNEImage()

    def _body(self, channels: int, height: int, width: int) -> nn.Module:
        pool = self.pool or max(2, math.ceil((max(height, width) / LAST_SIDE) ** (1 / len(self.widths))))
        layers: list[nn.Module] = []
        for after, kernel in zip(self.widths, cycle(KERNELS)):
            convolution = nn.Conv2d(channels, after, kernel, padding=kernel // 2, bias=False)
            # ReLU after the pooling gives the same values as before it, from fewer.
            layers += [convolution, nn.BatchNorm2d(after), nn.MaxPool2d(pool, ceil_mode=True), nn.ReLU()]
            channels, height, width = after, math.ceil(height / pool), math.ceil(width / pool)
        head = [nn.Flatten(), nn.Dropout(self.dropout), nn.Linear(channels * height * width, self.hidden), nn.ReLU()]
        return nn.Sequential(*layers, *head, nn.Linear(self.hidden, self.class_count_))

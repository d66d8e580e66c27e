"""CNPM1D."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

from torch import nn

from skewlab.data.parameters import Count, Share, parameters
from skewlab.models.network import Network


@parameters
class CNN1D(Network):
    """Blocks of a convolution of kernel 1, batch norm, LeakyReLU and dropout, then two fully connected layers.

    The blocks expand each z-score into several curves, the same for every feature, and the last layers combine them.

    Parameters
    ----------
    widths : sequence of int
        The channels of each block.
    hidden : int
        The units of the first fully connected layer.
    dropout : float
        The share of units dropped after each block.

    The parameters of training are those of `Network`.

    References
    ----------
    Huang, Chen, Chen and Zeng, Journal of Hebei Normal University, 2023.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> CNN1D(random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    usual_steps: ClassVar[int] = 600
    most_epochs: ClassVar[int] = 15
    least_steps: ClassVar[int] = 120

    widths: Sequence[Count] = (8,)
    hidden: Count = 64
    dropout: Share = 0.2

    def _build(self) -> nn.Module:
        layers: list[nn.Module] = [nn.Unflatten(1, (1, -1))]
        for before, after in pairwise([1, *self.widths]):
            layers += [nn.Conv1d(before, after, 1, bias=False), nn.BatchNorm1d(after), nn.LeakyReLU()]
            layers.append(nn.Dropout(self.dropout))
        head = [nn.Flatten(), nn.Linear(self.widths[-1] * self.width_, self.hidden), nn.LeakyReLU()]
        return nn.Sequential(*layers, *head, nn.Linear(self.hidden, self.class_count_))

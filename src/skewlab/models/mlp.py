"""A multilayer perceptron."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

from torch import nn

from skewlab.data.parameters import Count, Share, parameters
from skewlab.models.network import Network


@parameters
class MLP(Network):
    """Fully connected layers with ReLU and dropout.

    Parameters
    ----------
    widths : sequence of int
        The units of each hidden layer.
    dropout : float
        The share of units dropped after each.

    The parameters of training are those of `Network`.

    Examples
    --------
    >>> MLP(random_state=0).fit([[x] for x in range(80)], ["a"] * 50 + ["b"] * 30).predict([[1], [78]]).tolist()
    ['a', 'b']
    """

    usual_steps: ClassVar[int] = 1000

    widths: Sequence[Count] = (128, 128)
    dropout: Share = 0.1

    def _build(self) -> nn.Module:
        hidden = [
            layer
            for before, after in pairwise([self.width_, *self.widths])
            for layer in (nn.Linear(before, after), nn.ReLU(), nn.Dropout(self.dropout))
        ]
        return nn.Sequential(*hidden, nn.Linear(self.widths[-1], self.class_count_))

"""An ensemble of narrow Struct_Class_Nets."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from skewlab.data.parameters import Count, Share, parameters
from skewlab.data.partition import can_spare_validation
from skewlab.models.image_network import Painter, channels_last
from skewlab.models.struct_class_net import StructClassNet, trunk

ROWS_TO_HOLD_OUT = 20_000  # above this many rows, the validation rows are not missed in training


@parameters
class CompactNet(StructClassNet):
    """Narrow Struct_Class_Nets on embedded cells, each with its own permutations, trained as one batch and averaged.

    Its schedule is short, so it trains on all the rows, and holds some out to stop early only above 20,000.

    Parameters
    ----------
    members : int
        How many networks.
    shortcut : bool
        Whether each member's last layer also sees its cells directly.

    The other parameters are those of `StructClassNet`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> CompactNet(members=2, random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    usual_steps: ClassVar[int] = 240
    fewest_epochs: ClassVar[int] = 6
    long_epoch: ClassVar[float] = math.inf  # narrow networks keep all their epochs

    members: Count = 4
    shortcut: bool = True
    widths: Sequence[Count] = (16, 16, 16, 32, 32, 32, 64)
    dropout: Share = 0.2

    def holds_out(self, counts: np.ndarray) -> bool:
        return bool(counts.sum() > ROWS_TO_HOLD_OUT) and can_spare_validation(counts)

    def lighter_settings(self, rows: int) -> dict[str, Any]:
        return {"members": 1}

    def _build(self) -> nn.Module:
        painter = self._painter(self.members)
        layers = trunk(painter.shape[0], self.widths, self.dropout, self.members)
        return channels_last(Members(painter, layers, self.widths[-1], self.class_count_, self.shortcut))


class Members(nn.Module):
    """The members side by side: from the features' codes to logits of shape (rows, members, classes)."""

    def __init__(self, painter: Painter, layers: list[nn.Module], width: int, classes: int, shortcut: bool) -> None:
        super().__init__()
        self.painter, self.trunk = painter, nn.Sequential(*layers)
        self.head = nn.Conv1d(painter.members * width, painter.members * classes, 1, groups=painter.members)
        shape = (painter.features, painter.members, painter.depth, classes)
        self.shortcut = nn.Parameter(torch.zeros(shape).flatten(0, 1)) if shortcut else None

    def forward(self, codes: Tensor) -> Tensor:
        cells, members = self.painter.cells(codes), self.painter.members
        logits = self.head(self.trunk(self.painter.paint(cells))[..., None]).view(len(codes), members, -1)
        if self.shortcut is None:
            return logits
        by_member = cells.unflatten(1, (-1, members)), self.shortcut.unflatten(0, (-1, members))
        return logits + torch.einsum("bfmd,fmdk->bmk", *by_member)

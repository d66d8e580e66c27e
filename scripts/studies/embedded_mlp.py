"""`compact_net` without its image, for the study `ablation`."""

from torch import Tensor, nn

from skewlab.models import CompactNet
from skewlab.models.compact_net import Members
from skewlab.models.image_network import Painter

WIDTH = 64


class SideBySide(Painter):
    """Lays each member's cells in one row, in the order of the features."""

    def paint(self, cells: Tensor) -> Tensor:
        return cells.unflatten(1, (-1, self.members)).transpose(1, 2).reshape(len(cells), -1, 1)


class EmbeddedMLP(CompactNet):
    """The same embedding, members, shortcut and training, with two dense layers in place of the convolutions."""

    def _build(self) -> nn.Module:
        painter = SideBySide(self.representation_, self.cell_depth, self.jitter_, self.cell_dropout, self.members)
        layers, units = [], self.members * WIDTH
        for before in (self.members * painter.features * painter.depth, units):
            layers += [nn.Conv1d(before, units, 1, groups=self.members, bias=False), nn.BatchNorm1d(units), nn.ReLU()]
        return Members(
            painter, [*layers, nn.Flatten(), nn.Dropout(self.dropout)], WIDTH, self.class_count_, self.shortcut
        )

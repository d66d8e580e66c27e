"""A 3 x 3 convolution that skips its padding on tiny images."""

import torch
from torch import Tensor, nn
from torch.nn import functional

MOST_PIXELS = 9
FEWEST_WEIGHTS = 2**16


class SmallConvolution(nn.Conv2d):
    """`nn.Conv2d` with kernel 3, padding 1 and no bias.

    On a 3 x 3 image about half of the products are with padding. A wide layer in bfloat16 on the CPU is therefore
    computed as one matrix product for each pixel, over its real neighbours alone.
    """

    def __init__(self, before: int, after: int, stride: int, groups: int = 1) -> None:
        super().__init__(before, after, 3, stride, padding=1, groups=groups, bias=False)

    def forward(self, images: Tensor) -> Tensor:
        tiny = images.shape[2] * images.shape[3] <= MOST_PIXELS * self.stride[0] ** 2
        wide = self.groups == 1 and self.weight.numel() >= FEWEST_WEIGHTS
        if tiny and wide and images.is_cpu and images.dtype == torch.bfloat16:
            return self.by_pixel(images)
        return super().forward(images)

    def by_pixel(self, images: Tensor) -> Tensor:
        """The same result as `nn.Conv2d`."""
        cells, weight = images.permute(0, 2, 3, 1), self.weight.to(images.dtype).permute(0, 2, 3, 1)
        rows, columns = (self._windows(size) for size in images.shape[2:])
        pixels = [
            functional.linear(cells[:, ys, xs].flatten(1), weight[:, kys, kxs].flatten(1))
            for ys, kys in rows
            for xs, kxs in columns
        ]
        return torch.stack(pixels, 1).unflatten(1, (len(rows), len(columns))).permute(0, 3, 1, 2)

    def _windows(self, size: int) -> list[tuple[slice, slice]]:
        """For each output along one side: the pixels that the kernel covers, and the part of it that covers them."""
        return [
            (slice(max(at - 1, 0), at + 2), slice(int(at == 0), 3 - (at == size - 1)))
            for at in range(0, size, self.stride[0])
        ]

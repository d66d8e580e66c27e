"""A 3 x 3 convolution that skips its padding on tiny images."""

from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_PIXELS = 9
MIN_WEIGHTS = 2**16


class SmallConvolution(nn.Conv2d):
    """`nn.Conv2d` with kernel 3, padding 1 and no bias.

    On a 3 x 3 image about half of the products are with padding. A wide layer in bfloat16 on the CPU is therefore
    computed as one matrix product for each pixel, over its real neighbours alone.
    """

    def __init__(self, in_channels: int, out_channels: int, stride: int, groups: int = 1) -> None:
        super().__init__(in_channels, out_channels, 3, stride, padding=1, groups=groups, bias=False)

    def forward(self, images: Tensor) -> Tensor:
        tiny = images.shape[2] * images.shape[3] <= MAX_PIXELS * self.stride[0] ** 2
        wide = self.groups == 1 and self.weight.numel() >= MIN_WEIGHTS
        if tiny and wide and images.is_cpu and images.dtype == torch.bfloat16:
            return self.by_pixel(images)
        return super().forward(images)

    def by_pixel(self, images: Tensor) -> Tensor:
        """The same result as `nn.Conv2d`."""
        height, width = images.shape[2:]
        # Not slices, since the gradient of each would be a tensor of the whole size.
        cells = images.permute(0, 2, 3, 1).flatten(1, 2).unbind(1)
        taps = self.weight.to(images.dtype).permute(0, 2, 3, 1).flatten(1, 2).unbind(1)
        rows, columns = self._windows(height), self._windows(width)
        pixels = []
        for window in product(rows, columns):
            covered = list(product(*window))
            inputs = torch.cat([cells[y * width + x] for (y, _), (x, _) in covered], 1)
            weights = torch.cat([taps[3 * tap_y + tap_x] for (_, tap_y), (_, tap_x) in covered], 1)
            pixels.append(functional.linear(inputs, weights))
        return torch.stack(pixels, 1).unflatten(1, (len(rows), len(columns))).permute(0, 3, 1, 2)

    def _windows(self, size: int) -> list[list[tuple[int, int]]]:
        """For each output along one side: each pixel that the kernel covers, with its index in the kernel."""
        return [
            [(centre + tap - 1, tap) for tap in range(3) if 0 <= centre + tap - 1 < size]
            for centre in range(0, size, self.stride[0])
        ]

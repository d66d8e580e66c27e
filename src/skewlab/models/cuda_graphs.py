"""Replay a training step as a CUDA graph. These networks are so small that launching kernels is most of a step."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

Step = Callable[[Tensor, float | Tensor], tuple[Tensor, ...]]
"""From a batch's row indices and the learning rate to some results."""


class ReplayedStep:
    """A step that is run once for each size of batch, then recorded, and from then on replayed.

    The step must launch the same kernels every time, and never wait for the device.
    """

    def __init__(self, step: Step, device: torch.device) -> None:
        self._step, self._stream = step, _recording_stream(device)
        self._rate = torch.zeros((), device=device)
        self._pool = torch.cuda.graph_pool_handle()
        self._batches: dict[int, Tensor] = {}
        self._graphs: dict[int, tuple[torch.cuda.CUDAGraph, tuple[Tensor, ...]]] = {}

    def __call__(self, batch: Tensor, rate: float | Tensor) -> tuple[Tensor, ...]:
        size = len(batch)
        self._rate.fill_(rate)
        if size not in self._batches:  # cuDNN and cuBLAS set themselves up in a first run, which cannot be recorded
            self._batches[size] = batch.clone()
            return self._run(size)
        if size not in self._graphs:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
                self._graphs[size] = graph, self._step(self._batches[size], self._rate)
        graph, results = self._graphs[size]
        self._batches[size].copy_(batch)
        graph.replay()
        return tuple(result.clone() for result in results)

    def _run(self, size: int) -> tuple[Tensor, ...]:
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):
            results = self._step(self._batches[size], self._rate)
        torch.cuda.synchronize()
        return results


@cache
def _recording_stream(device: torch.device) -> torch.cuda.Stream:
    """One for all fits, because cuBLAS keeps a workspace for each stream that it has seen."""
    return torch.cuda.Stream(device)

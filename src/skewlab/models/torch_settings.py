"""Change PyTorch's global state for a block, and put it back."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

import torch
from torch.backends import cudnn


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Make PyTorch repeatable on a device."""
    gpus = [] if device.type == "cpu" else [device]
    with ExitStack() as stack:
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
            # `cudnn.flags` would raise once the user has set `fp32_precision`.
            stack.enter_context(_changed(cudnn, "deterministic", True))
            stack.enter_context(_changed(cudnn, "benchmark", False))
        stack.enter_context(torch.random.fork_rng(gpus, device_type=device.type if gpus else "cuda"))
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.get_device_module(device).manual_seed(seed)
        yield


def full_float32(device: torch.device) -> AbstractContextManager[None]:
    """Keep CUDA's convolutions from rounding to TF32, so that a model scores as it will on the CPU."""
    return _changed(cudnn.conv, "fp32_precision", "ieee") if device.type == "cuda" else nullcontext()  # type: ignore[attr-defined]


@contextmanager
def _changed(settings: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(settings, name)
    setattr(settings, name, value)
    try:
        yield
    finally:
        setattr(settings, name, before)

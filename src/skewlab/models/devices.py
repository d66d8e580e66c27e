"""Choose the device."""

import re
import shutil

from skewlab.data.errors import Refusal


def resolve_device(name: str | None) -> str:
    """The device that `auto` (or None) means here, or the named one if it exists."""
    if name == "cpu":
        return name
    if not re.fullmatch(r"auto|mps|cuda(:\d+)?", name := str(name or "auto")):
        raise Refusal(f'"{name}" is no device. Set device to auto, cpu, cuda, cuda:1 or mps.')
    import torch

    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    found = int(torch.backends.mps.is_available()) if name == "mps" else torch.cuda.device_count()
    if int(name.partition(":")[2] or 0) >= found:
        raise Refusal(f"device={name} is not there: PyTorch {torch.__version__} finds {found} such. Set device=cpu.")
    return name


def resolve_cuda(name: str | None) -> str:
    """As `resolve_device`, for a library that knows only CUDA; without its driver, PyTorch is not even imported."""
    if name in (None, "auto") and not shutil.which("nvidia-smi"):
        return "cpu"
    return device if (device := resolve_device(name)).startswith("cuda") else "cpu"

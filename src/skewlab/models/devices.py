"""Choose the device. PyTorch is imported only when the answer needs it."""

import re
import warnings
from functools import cache

from skewlab.data.errors import Refusal


def check_device_name(name: object) -> None:
    """Refuse what names no device on any machine."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", str(name)):
        raise Refusal(f'"{name}" is no device. Set device to auto, cpu, cuda, cuda:1 or mps.')


def resolve_device(name: str | None) -> str:
    """The first device that works for `auto` (or None), and otherwise the named one, which must work."""
    name = str(name or "auto")
    check_device_name(name)
    if name == "cpu":
        return name
    if name == "auto":
        return next((device for device in ["cuda", *_gpus()[1:], "mps"] if not device_fault(device)), "cpu")
    if fault := device_fault(name):
        raise Refusal(f"device={name} {fault}. Set device=cpu.")
    return name


def working_gpus() -> list[str]:
    """Each CUDA device on which PyTorch can compute."""
    return [gpu for gpu in _gpus() if not device_fault(gpu)]


def device_fault(name: str) -> str:
    """Why PyTorch cannot compute on a GPU, or nothing if it can."""
    import torch

    found = int(torch.backends.mps.is_available()) if name == "mps" else torch.cuda.device_count()
    if int(name.partition(":")[2] or 0) >= found:
        return f"is not there: of such GPUs, PyTorch {torch.__version__} finds {found or 'none'}"
    return _trial_fault(name)


def describe_device(name: str) -> str:
    """A working device with its make, such as `cuda (NVIDIA H100)`."""
    if not name.startswith("cuda") or device_fault(name):
        return name
    import torch

    return f"{name} ({torch.cuda.get_device_name(name)})"


def _gpus() -> list[str]:
    import torch

    return [f"cuda:{index}" for index in range(torch.cuda.device_count())]


@cache
def _trial_fault(name: str) -> str:
    """PyTorch also lists a card that its build has no code for, or whose memory is full. Only a kernel shows that."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            torch.ones(1, device=name).item()
    except RuntimeError as error:
        return f"does not work with PyTorch {torch.__version__} ({str(error).strip().splitlines()[0]})"
    return ""

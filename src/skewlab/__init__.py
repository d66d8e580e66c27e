"""Classify tables in which one class is rare."""

import importlib
from typing import Any

__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """Import a part when it is first asked for, because the libraries behind them take seconds to load."""
    if name in ("models", "pipeline", "representations", "resamplers"):
        return importlib.import_module(f"skewlab.{name}")
    if name == "load":
        return importlib.import_module("skewlab.pipeline.saving").load
    raise AttributeError(f"module 'skewlab' has no attribute {name!r}")

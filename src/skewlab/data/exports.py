"""Offer a package's classes by name, importing only the module that is asked for."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


@cache
def classes_of(package: str) -> dict[str, str]:
    """The module of each public class in a package, read from the source so that nothing heavy is imported."""
    (folder,) = importlib.import_module(package).__path__
    return {
        name: f"{package}.{path.stem}"
        for path in sorted(Path(folder).glob("*.py"))
        for name in re.findall(r"^class ([A-Z]\w*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    }


def lazy_exports(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`."""

    def find(name: str) -> Any:
        if name not in classes_of(package):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(classes_of(package)[name]), name)

    return find, lambda: sorted(classes_of(package))

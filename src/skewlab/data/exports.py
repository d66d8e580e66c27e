"""Offer a package's classes by name, importing only the module that is asked for."""

import importlib
import re
from collections.abc import Callable, Sequence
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


def find_class(name: str, packages: Sequence[str]) -> type:
    """The class of that name in the first of the packages that has one."""
    for package in packages:
        if name in classes_of(package):
            return getattr(importlib.import_module(classes_of(package)[name]), name)
    raise AttributeError(f"module {packages[0]!r} has no attribute {name!r}")


def lazy_exports(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`."""
    return lambda name: find_class(name, [package]), lambda: sorted(classes_of(package))

"""Where skewlab finds its configs and their classes, keeps its cache and puts its results."""

import ast
import itertools
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path


def config_folder() -> Path:
    """The checkout's `configs/`, or its copy inside an installed package."""
    package = Path(__file__).resolve().parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parents[1] / "configs"


def module_of(option: Mapping[str, Any]) -> str:
    """The module that defines an option's `_target_`, found without importing it.

    A class that its package of skewlab does not export is in the module that is named after the option.
    """
    module, _, name = str(option.get("_target_", "")).rpartition(".")
    if exports := _exports(module):
        return f"{module}.{exports.get(name, option['name'])}"
    return module


@cache
def _exports(package: str) -> dict[str, str]:
    """The module of each name in the `__init__.pyi` of a package of skewlab; nothing for any other module."""
    stub = Path(__file__).parents[2].joinpath(*package.split("."), "__init__.pyi")
    if not package.startswith("skewlab.") or not stub.is_file():
        return {}
    imports = [node for node in ast.parse(stub.read_bytes()).body if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names}


def cache_folder() -> Path:
    """The folder of downloads and finished folds; `SKEWLAB_CACHE` moves it."""
    return Path(os.environ.get("SKEWLAB_CACHE") or user_cache_path("skewlab")).expanduser().resolve()


def new_folder(parent: Path = Path("outputs")) -> Path:
    """Make a folder that is named after this moment."""
    moment = time.strftime("%Y-%m-%d_%H-%M-%S")
    for number in itertools.count(1):
        folder = parent / (moment if number == 1 else f"{moment}_{number}")
        with suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    return folder

"""Where skewlab finds its configs, keeps its cache and puts its results."""

import itertools
import os
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def config_folder() -> Path:
    """The checkout's `configs/`, or its copy inside an installed package."""
    package = Path(__file__).resolve().parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parents[1] / "configs"


def cache_folder() -> Path:
    """The folder of downloads and finished folds; `SKEWLAB_CACHE` moves it."""
    return Path(os.environ.get("SKEWLAB_CACHE") or user_cache_path("skewlab")).expanduser().resolve()


def new_folder(parent: Path = Path("outputs")) -> Path:
    """Make a folder that is named after this moment."""
    moment = time.strftime("%Y-%m-%d_%H-%M-%S")
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := parent / (moment if number == 1 else f"{moment}_{number}")).mkdir(parents=True)
            break
    return folder

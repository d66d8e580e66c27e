"""Where skewlab finds its configs and keeps its cache."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def config_folder() -> Path:
    """The checkout's `configs/`, or its copy inside an installed package."""
    package = Path(__file__).resolve().parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parents[1] / "configs"


def cache_folder() -> Path:
    """The folder of downloads and finished folds; `SKEWLAB_CACHE` moves it."""
    return Path(os.environ.get("SKEWLAB_CACHE") or user_cache_path("skewlab")).expanduser().resolve()

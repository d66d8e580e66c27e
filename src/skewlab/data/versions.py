"""The versions of the code that results depend on."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

import skewlab

LIBRARIES = ["numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "xgboost", "lightgbm", "catboost", "torch"]


@cache
def library_versions() -> dict[str, str]:
    """The versions of skewlab, of Python and of those libraries that are installed."""
    versions = {"skewlab": skewlab.__version__, "python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):  # an environment for scoring has only what its model needs
            versions[name] = version(name)
    return versions

"""The versions of the code that results depend on."""

import platform
from functools import cache
from importlib.metadata import version

import skewlab

LIBRARIES = ["numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn", "xgboost", "torch"]


@cache
def library_versions() -> dict[str, str]:
    """Of skewlab, Python and the libraries that compute."""
    own = {"skewlab": skewlab.__version__, "python": platform.python_version()}
    return own | {name: version(name) for name in LIBRARIES}

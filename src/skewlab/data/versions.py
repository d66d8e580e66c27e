"""The versions of the code that results depend on."""

import platform
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec

import skewlab

LIBRARIES = ["numpy", "scipy", "pandas", "sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "torch"]
USUAL_PACKAGES = {
    "hydra": ["hydra-core"],
    "imblearn": ["imbalanced-learn"],
    "sklearn": ["scikit-learn"],
    "xgboost": ["xgboost", "xgboost-cu13"],
    "yaml": ["pyyaml"],
}


def installed_package(module: str) -> tuple[str, str]:
    """The name and version of the package that provides a module, such as `xgboost-cpu` for `xgboost`."""
    usual = USUAL_PACKAGES.get(module, [module.replace("_", "-")])
    for package in usual:
        with suppress(PackageNotFoundError):
            return package, version(package)
    package = packages_distributions().get(module, usual)[0]  # last, because it reads every package's list of files
    return package.replace("_", "-"), version(package)


@cache
def library_versions() -> dict[str, str]:
    """The versions of skewlab, of Python and of those libraries that are installed."""
    installed = filter(find_spec, LIBRARIES)  # an environment for scoring has only what its model needs
    return {
        "skewlab": skewlab.__version__,
        "python": platform.python_version(),
        **dict(map(installed_package, installed)),
    }

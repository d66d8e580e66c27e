"""The packages that scoring with a saved model needs."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

import skewlab
from skewlab.data.versions import installed_package

REQUIREMENTS = "requirements.txt"
# `skewlab predict`, with what it imports only for an Excel file or for a word such as `dataset.skip=2`.
SCORING = ["skewlab.cli.main", "skewlab.cli.predict_command", "python_calamine", "hydra"]
_TOP_LEVEL_IMPORT = re.compile(r"^(?:from|import) ([\w.]+)", re.MULTILINE)


def requirements(modules: Iterable[str]) -> str:
    """A file for pip that pins what a model needs, given the modules that its parts come from."""
    libraries = {module.partition(".")[0] for module in _with_imports(["skewlab", *SCORING, *modules])}
    libraries -= {"skewlab", *sys.stdlib_module_names}
    packages = sorted(map(installed_package, libraries))
    pins = [f"{package}=={version.partition('+')[0]}" for package, version in packages]  # an index has no `2.13.0+cpu`
    header = f"# Install these, and then skewlab {skewlab.__version__} with `pip install --no-deps`."
    return "\n".join([header, *pins, ""])


def _with_imports(modules: list[str]) -> set[str]:
    """These modules, and all that skewlab's own among them import when they are loaded."""
    found, waiting = set[str](), list(modules)
    while waiting:
        module = waiting.pop()
        if module.partition(".")[0] == "skewlab" and module not in found:
            path = Path(skewlab.__file__).parents[1].joinpath(*module.split("."))
            source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
            waiting += _TOP_LEVEL_IMPORT.findall(source.read_text(encoding="utf-8"))
        found.add(module)
    return found

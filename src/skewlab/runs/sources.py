"""The code behind a user's own method, which is part of the key of its results."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from skewlab.data.errors import Refusal

Sources = dict[str, list[Path] | list[str]]
"""For each top-level module, its files if it is the user's own, or its versions if it is a library."""

_IMPORTS_BY_NAME = re.compile(rb"import_module|__import__|spec_from_file_location|\bexec\(")


def sources_of(part: Mapping[str, Any]) -> Sources:
    """The modules that a group's config names, and those that the user's own among them import."""
    found: Sources = {}
    for target, folder in _targets(part, Path.cwd()):
        _add_module(target.partition(".")[0], folder, found)
    return found


def source_digest(part: Mapping[str, Any]) -> str:
    """What changes when the code behind a user's class does."""
    contents = {
        module: [one.read_bytes() if isinstance(one, Path) else one for one in found]
        for module, found in sorted(sources_of(part).items())
    }
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def check_no_clash(parts: Iterable[Mapping[str, Any]]) -> None:
    """Refuse two of the user's modules with one name, since Python would give both methods the first."""
    known: Sources = {}
    for part in {tuple(_targets(part, Path())): part for part in parts}.values():
        for module, files in sources_of(part).items():
            first = known.setdefault(module, files) if files else files
            if first != files:
                raise Refusal(f'Two modules are called "{module}": {first[0]} and {files[0]}. Rename one.')


def _targets(config: Mapping[str, Any], folder: Path) -> Iterator[tuple[str, Path]]:
    """Each `_target_` in a config, with the folder in which its module is looked for first."""
    if "_target_" in config and config.get("file"):
        folder = Path(config["file"]).parent
    for key, value in config.items():
        if key == "_target_":
            yield value, folder
        elif isinstance(value, Mapping):
            yield from _targets(value, folder)


def _add_module(module: str, folder: Path, found: Sources) -> None:
    """Enter a module in `found`, and if it is the user's own, all that it imports."""
    if module in found or module in sys.stdlib_module_names or module == "skewlab":
        return
    files = [*folder.glob(f"{module}.py"), *sorted((folder / module).rglob("*.py"))]
    spec = None if files else importlib.util.find_spec(module)
    if spec and spec.origin and not {"site-packages", "dist-packages"} & set(Path(spec.origin).parts):
        origin = Path(spec.origin)  # the user's own too, installed in place or found on the path
        files = sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]
    if not files:
        found[module] = [importlib.metadata.version(name) for name in _distributions().get(module, [])] if spec else []
        return
    found[module] = files
    for text in [file.read_bytes() for file in files if file.suffix == ".py"]:
        # Code that imports by name could mean any module beside it.
        siblings = [path.stem for path in files[0].parent.glob("*.py")] if _IMPORTS_BY_NAME.search(text) else []
        for name in [*_imported(text), *siblings]:
            _add_module(name.partition(".")[0], folder, found)


def _imported(text: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(text)
    except SyntaxError:  # a file that cannot be imported imports nothing
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (one.name for one in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


_distributions = cache(importlib.metadata.packages_distributions)

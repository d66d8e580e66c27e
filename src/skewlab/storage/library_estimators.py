"""Store libraries' estimators with skops, and let it build only listed classes with harmless settings."""

import importlib
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

from skewlab.data.errors import Refusal
from skewlab.storage.tree_checks import check_estimator, check_xgboost, parts_of
from skewlab.storage.trusted_types import ESTIMATORS, OTHERS

Node = dict[str, Any]

IMBLEARN_PACKAGES = ["combine", "ensemble", "over_sampling", "pipeline", "under_sampling"]
# The kinds of value that skops may build. `parts_of` must see all that any of them can hold, or it goes unchecked.
LOADERS = re.compile(
    "(?:Bytearray|Bytes|Cached|DefaultDict|Dict|Function|Json|List|Loss|NdArray|Object|RandomGenerator|RandomState|Set"
    "|Slice|SparseMatrix|Tree|Tuple|Type)Node"
)
FIRST_PROTOCOL = 2  # of skops; earlier ones name a function in another place
PATH_SETTING = re.compile(r"memory|.*(?:file|filename|path|dir)|(?:input|output)_model")
METHOD_SETTINGS = {  # with the values that they may have
    "response_method": "auto|predict_proba|decision_function",
    "importance_getter": r"auto|(?:[a-z]\w*\.)*(?:coef_|feature_importances_)",
}


def dump_estimators(estimators: list[Any]) -> bytes:
    """The content of a skops file, or a `Refusal` if `load_estimators` would not trust it."""
    for fault in _unsafe_settings(estimators):
        raise Refusal(f"A saved model cannot hold {fault}. Leave that setting out, or do not save the model.")
    content = bytes(_skops().dumps(estimators, compression=zipfile.ZIP_DEFLATED))
    nodes = _nodes(content)
    for name in _untrusted(content, nodes, _trusted(nodes)):
        raise Refusal(
            f"A saved model holds no code, so it cannot hold {name}. Use a model of skewlab, or a plain classifier or "
            "pipeline of scikit-learn, imbalanced-learn, XGBoost or LightGBM; or leave save=true out."
        )
    return content


def load_estimators(content: bytes, clear_paths: bool = False) -> list[Any]:
    """The estimators in a skops file, checked. `clear_paths` empties a setting that names a path, which is refused."""
    archive, nodes = zipfile.ZipFile(io.BytesIO(content)), _nodes(content)
    trusted = _trusted(nodes)
    for name in _untrusted(content, nodes, trusted):
        raise ValueError(f"it names {name}, which skewlab does not trust")
    for node in nodes:
        if node["__loader__"] in ("BytesNode", "BytearrayNode"):  # how an XGBClassifier holds its booster
            check_xgboost(archive.read(node["file"]))
    estimators: list[Any] = _skops().loads(content, trusted=trusted)
    for settings in _settings(estimators) if clear_paths else ():
        settings |= {key: None for key, value in settings.items() if _is_path(key, value)}
    for fault in _unsafe_settings(estimators):
        raise ValueError(f"it holds {fault}")
    check_estimator(estimators)
    return estimators


def libraries_in(content: bytes) -> set[str]:
    """The libraries besides scikit-learn whose classes a skops file names."""
    return _libraries(_nodes(content)) & {"imblearn", "lightgbm", "xgboost"}


def _libraries(nodes: list[Node]) -> set[str]:
    return {node["__module__"].partition(".")[0] for node in nodes}


def _skops() -> Any:
    """skops imports every module of scikit-learn, among them adapters that would import PyTorch and CuPy."""
    adapters = {f"sklearn.externals.array_api_compat.{name}" for name in ("cupy", "torch")} - set(sys.modules)
    sys.modules.update(dict.fromkeys(adapters))  # type: ignore[arg-type]
    try:
        return importlib.import_module("skops.io")
    finally:
        for name in adapters:
            sys.modules.pop(name, None)


def _trusted(nodes: list[Node]) -> list[str]:
    if "imblearn" not in _libraries(nodes):
        return OTHERS
    packages = [importlib.import_module(f"imblearn.{name}") for name in IMBLEARN_PACKAGES]
    exported = [getattr(package, name) for package in packages for name in package.__all__ if name in ESTIMATORS]
    return OTHERS + [f"{cls.__module__}.{cls.__name__}" for cls in exported]


def _untrusted(content: bytes, nodes: list[Node], trusted: list[str]) -> Iterator[str]:
    """What a skops file names that is not listed, or that is listed but would be called and not just filled in."""
    for node in nodes:
        name = f"{node['__module__']}.{node['__class__']}"
        if node["__loader__"] in ("ObjectNode", "TreeNode"):
            if name not in trusted and node["__class__"] not in ESTIMATORS:
                yield name
        elif name in trusted and name != "collections.OrderedDict":
            yield f"a call of {name}"
        elif not LOADERS.fullmatch(node["__loader__"]):
            yield name
    yield from sorted(set(_skops().get_untrusted_types(data=content)) - set(trusted))


def _nodes(content: bytes) -> list[Node]:
    """Each value that a skops file describes, with its type and the `__loader__` that would build it."""
    objects: list[dict[str, Any]] = []

    def keep(found: dict[str, Any]) -> dict[str, Any]:
        objects.append(found)
        return found

    schema = zipfile.ZipFile(io.BytesIO(content)).read("schema.json")
    if json.loads(schema, object_hook=keep)["protocol"] < FIRST_PROTOCOL:
        raise ValueError("its estimators are in a format that skewlab never wrote")
    return [node for node in objects if "__loader__" in node]


def _settings(estimators: list[Any]) -> Iterator[dict[Any, Any]]:
    """The attributes of each object, and each dict of further keywords."""
    for part, _ in parts_of(estimators):
        if isinstance(settings := part if isinstance(part, dict) else getattr(part, "__dict__", None), dict):
            yield settings


def _unsafe_settings(estimators: list[Any]) -> Iterator[str]:
    for settings in _settings(estimators):
        for key, value in settings.items():
            if _is_path(key, value):
                yield f"the setting {key}, which names a path"
            elif key in METHOD_SETTINGS and not re.fullmatch(METHOD_SETTINGS[key], str(value)):
                yield f"the setting {key}, which names a method to call"
            elif isinstance(value, type) and "dtype" not in str(key):
                yield f"the setting {key}, which names a class to call"


def _is_path(key: Any, value: Any) -> bool:
    return bool(PATH_SETTING.fullmatch(str(key))) and not isinstance(value, int | float | None)

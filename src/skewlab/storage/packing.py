"""A fitted pipeline as plain JSON and files that hold no code.

Arrays, weights and bare trees go to safetensors, boosters to their own formats, and libraries' estimators to skops. Of
skewlab's own objects only the name of the class is stored, with its parameters and its attributes that end in `_`.
"""

import dataclasses
import importlib
import inspect
import json
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from sklearn.base import BaseEstimator

from skewlab.storage.library_estimators import dump_estimators, libraries_in, load_estimators
from skewlab.storage.tree_checks import check_catboost, check_estimator, check_lightgbm, check_xgboost

ARRAYS = "arrays.safetensors"
ESTIMATORS = "estimators.skops"
PACKAGES = ("columns", "models", "pipeline", "representations", "resamplers")
MODULES = ("skewlab.data.schema", "skewlab.storage.old_blend")
NODE_FIELDS = {"left_child": np.int32, "right_child": np.int32, "feature": np.int32, "threshold": float}
TRAINING_ONLY = {"resampled_", "held_out_", "sample_"}  # the user's rows, which scoring does not need


class Packer:
    """Turns objects into JSON, and collects the `files` that the JSON points to and the `modules` that it needs."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self._arrays: dict[str, np.ndarray] = {}
        self._boosters: dict[str, bytes] = {}
        self._estimators: list[Any] = []

    def pack(self, value: Any) -> Any:
        """The JSON for a value."""
        library = type(value).__module__.partition(".")[0]
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, list):
            return [self.pack(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": self.pack(list(value))}
        if isinstance(value, dict):
            return {"dict": [[self.pack(key), self.pack(item)] for key, item in value.items()]}
        if isinstance(value, np.ndarray):
            if value.dtype.kind in "OU":
                return {"texts": value.tolist()}
            name = str(len(self._arrays))
            self._arrays[name] = np.array(value, order="C")
            return {"array": name}
        if isinstance(value, np.random.RandomState):  # a `random_state`, which plays no part in scoring
            return None
        if hasattr(value, "state_dict"):
            return {"weights": {name: self.pack(part.cpu().numpy()) for name, part in value.state_dict().items()}}
        self.modules.add(type(value).__module__)
        match library, type(value).__name__:
            case "skewlab", _:
                return self._pack_own(value)
            case "sklearn", "Tree":
                nodes = value.__getstate__()["nodes"]
                arrays = [value.value, *(nodes[field].astype(kind) for field, kind in NODE_FIELDS.items())]
                return {"tree": self.pack([value.n_features, *arrays])}
            case "xgboost", "Booster":
                return {"booster": self._add_booster("ubj", bytes(value.save_raw("ubj")))}
            case "lightgbm", "Booster":
                return {"lightgbm": self._add_booster("txt", value.model_to_string().encode())}
            case "catboost", "CatBoost":
                return {"catboost": self._add_booster("json", _catboost_json(value))}
        self.modules.add("skops")
        self._estimators.append(value)
        return {"estimator": len(self._estimators) - 1}

    def _add_booster(self, suffix: str, content: bytes) -> str:
        name = f"booster-{len(self._boosters)}.{suffix}"
        self._boosters[name] = content
        return name

    def _pack_own(self, value: Any) -> dict[str, Any]:
        state = {name: item for name, item in vars(value).items() if _is_state(type(value), name)}
        if callable(state.get("loss")):  # code, which plays no part in scoring
            state["loss"] = "own"
        state = {name: self.pack(item) for name, item in state.items()}
        return {"class": f"{type(value).__module__}.{type(value).__name__}", "state": state}

    @property
    def needs_files(self) -> bool:
        """Whether the JSON so far points to any file."""
        return bool(self._arrays or self._boosters or self._estimators)

    def files(self) -> dict[str, bytes]:
        """Each file's name and content."""
        files = {ARRAYS: safetensors.numpy.save(self._arrays), **self._boosters}
        if self._estimators:
            files[ESTIMATORS] = dump_estimators(self._estimators)
            self.modules |= libraries_in(files[ESTIMATORS])
        return files


class Unpacker:
    """Undoes `Packer`, given the content of its files and any folder. A network comes back on the CPU."""

    def __init__(self, files: dict[str, bytes], folder: Path | None = None, clear_paths: bool = False) -> None:
        self._files, self._folder, self._arrays = files, folder, safetensors.numpy.load(files[ARRAYS])
        if ESTIMATORS in files:
            self._estimators = load_estimators(files[ESTIMATORS], clear_paths)

    def unpack(self, packed: Any) -> Any:
        """The value for some JSON."""
        match packed:
            case list():
                return [self.unpack(item) for item in packed]
            case {"tuple": items}:
                return tuple(self.unpack(items))
            case {"dict": pairs}:
                return dict(self.unpack(pairs))
            case {"texts": texts}:
                return np.array(texts, dtype=object)
            case {"array": name}:
                return self._arrays[name]
            case {"weights": weights}:
                return {name: self.unpack(part) for name, part in weights.items()}
            case {"tree": parts}:
                return _tree(*self.unpack(parts))
            case {"booster": name}:
                import xgboost

                check_xgboost(self._files[name])
                return xgboost.Booster(model_file=bytearray(self._files[name]))
            case {"lightgbm": name}:
                import lightgbm

                check_lightgbm(self._files[name].decode())
                return lightgbm.Booster(model_str=self._files[name].decode())
            case {"catboost": name}:
                return _catboost_from_json(self._files[name], self._folder and self._folder / name)
            case {"estimator": index}:
                return self._estimators[index]
            case {"class": name, "state": state}:
                return self._object(name, state)
        return packed

    def _object(self, name: str, state: dict[str, Any]) -> Any:
        cls = _find_class(name)
        made: Any = object.__new__(cls)
        made.__dict__.update({key: self.unpack(value) for key, value in state.items() if _is_state(cls, key)})
        if "network_" in state:
            made.restore_network(made.network_)
        return made


def _tree(features: int, votes: np.ndarray, *fields: np.ndarray) -> Any:
    """A tree of scikit-learn with what it needs to score finite rows."""
    from sklearn.tree._tree import NODE_DTYPE, Tree

    nodes = np.zeros(len(votes), NODE_DTYPE)
    for field, values in zip(NODE_FIELDS, fields, strict=True):
        nodes[field] = values
    tree = Tree(features, np.array([votes.shape[2]], np.intp), 1)
    # The depth sizes the buffer of `decision_path`, so it is not taken from the file.
    tree.__setstate__({"max_depth": 0, "node_count": len(nodes), "nodes": nodes, "values": votes})
    check_estimator(tree)
    tree.max_depth = _depth(tree)
    return tree


def _depth(tree: Any) -> int:
    depth, nodes, children = -1, np.zeros(1, int), np.c_[tree.children_left, tree.children_right]
    while len(nodes):
        depth, nodes = depth + 1, children[nodes[children[nodes, 0] >= 0]].ravel()
    return depth


def _catboost_json(booster: Any) -> bytes:
    """CatBoost's JSON, which can be checked, with the last digits of the leaves that CatBoost leaves out."""
    with tempfile.TemporaryDirectory() as folder:
        booster.save_model(str(Path(folder, "booster")), format="json")
        model = json.loads(Path(folder, "booster").read_bytes())
    leaves = iter(booster.get_leaf_values().tolist())
    for tree in model["oblivious_trees"]:
        tree["leaf_values"] = [next(leaves) for _ in tree["leaf_values"]]
    return json.dumps(model).encode()


def _catboost_from_json(content: bytes, path: Path | None) -> Any:
    import catboost

    if path is None:  # it reads JSON only from a file
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "booster").write_bytes(content)
            return _catboost_from_json(content, Path(folder, "booster"))
    model = json.loads(content)
    check_catboost(model)
    booster = catboost.CatBoost().load_model(str(path), format="json")
    booster.set_leaf_values(np.concatenate([tree["leaf_values"] for tree in model["oblivious_trees"]]))  # to the digit
    return booster


def _find_class(path: str) -> type:
    """The class at a dotted path, which must be one that skewlab's own estimators are made of."""
    module, _, name = path.rpartition(".")
    if module.startswith(tuple(f"skewlab.{package}." for package in PACKAGES)) or module in MODULES:
        found = getattr(importlib.import_module(module), name)
        if found.__module__ == module and (issubclass(found, BaseEstimator) or dataclasses.is_dataclass(found)):
            return found
    raise ValueError(f"{path} is no class of skewlab")


def _is_state(cls: type, name: str) -> bool:
    is_fitted = name.endswith("_") and not name.startswith("_") and name not in TRAINING_ONLY
    return is_fitted or name in _parameters(cls)


@cache
def _parameters(cls: type) -> set[str]:
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return {*fields, *inspect.signature(cls).parameters}

"""A fitted pipeline as plain JSON and files that hold no code.

Arrays and weights go to safetensors, boosters to XGBoost's own format, and scikit-learn's estimators to skops. Of
skewlab's own objects only the name of the class is stored, with its parameters and its attributes that end in `_`.
"""

import dataclasses
import importlib
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from skewlab.data.errors import Refusal

ARRAYS = "arrays.safetensors"
ESTIMATORS = "estimators.skops"
PACKAGES = ("columns", "models", "pipeline", "representations", "resamplers")
TRAINING_ONLY = {"resampled_", "held_out_", "sample_"}  # the user's rows, which scoring does not need
# What skops may build beyond the scikit-learn estimators and NumPy values that it trusts by itself.
TRUSTED = [
    "imblearn.ensemble._forest.BalancedRandomForestClassifier",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.tree._tree.Tree",
]


class Packer:
    """Turns objects into JSON, and collects the `files` that the JSON points to."""

    def __init__(self) -> None:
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
            self._arrays[name := str(len(self._arrays))] = np.array(value, order="C")
            return {"array": name}
        if hasattr(value, "state_dict"):
            return {"weights": {name: self.pack(part.cpu().numpy()) for name, part in value.state_dict().items()}}
        if library == "xgboost":
            self._boosters[name := f"booster-{len(self._boosters)}.ubj"] = bytes(value.save_raw("ubj"))
            return {"booster": name}
        if library == "lightgbm":
            self._boosters[name := f"booster-{len(self._boosters)}.txt"] = value.model_to_string().encode()
            return {"lightgbm": name}
        if library == "catboost":
            with tempfile.TemporaryDirectory() as folder:  # CatBoost writes its own format only to a file
                path = Path(folder, f"booster-{len(self._boosters)}.cbm")
                value.save_model(str(path))
                self._boosters[path.name] = path.read_bytes()
            return {"catboost": path.name}
        if library in ("sklearn", "imblearn"):
            self._estimators.append(value)
            return {"estimator": len(self._estimators) - 1}
        if library != "skewlab":
            raise Refusal(f"A {type(value).__name__} cannot be saved without its code. Use one of skewlab's models.")
        state = {name: item for name, item in vars(value).items() if _is_state(type(value), name)}
        if callable(state.get("loss")):  # code, which plays no part in scoring
            state["loss"] = "own"
        state = {name: self.pack(item) for name, item in state.items()}
        return {"class": f"{type(value).__module__}.{type(value).__name__}", "state": state}

    def files(self) -> dict[str, bytes]:
        """Each file's name and content."""
        files = {ARRAYS: safetensors.numpy.save(self._arrays), **self._boosters}
        if self._estimators:
            import skops.io

            files[ESTIMATORS] = skops.io.dumps(self._estimators, compression=8)
        return files


class Unpacker:
    """Undoes `Packer`, given its files. A network comes back on the CPU."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files, self._arrays = files, safetensors.numpy.load(files[ARRAYS])
        if ESTIMATORS in files:
            import skops.io

            self._estimators = skops.io.loads(files[ESTIMATORS], trusted=TRUSTED)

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
            case {"booster": name}:
                import xgboost

                return xgboost.Booster(model_file=bytearray(self._files[name]))
            case {"lightgbm": name}:
                import lightgbm

                return lightgbm.Booster(model_str=self._files[name].decode())
            case {"catboost": name}:
                import catboost

                return catboost.CatBoost().load_model(blob=self._files[name])
            case {"estimator": place}:
                return self._estimators[place]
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


def _find_class(path: str) -> type:
    """The class at a dotted path, which must be one that skewlab's own estimators are made of."""
    module, _, name = path.rpartition(".")
    if module.startswith(tuple(f"skewlab.{package}." for package in PACKAGES)):
        found = getattr(importlib.import_module(module), name)
        if isinstance(found, type) and found.__module__ == module:
            return found
    raise ValueError(f"{path} is no class of skewlab")


def _is_state(cls: type, name: str) -> bool:
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return name in fields or (name.endswith("_") and not name.startswith("_") and name not in TRAINING_ONLY)

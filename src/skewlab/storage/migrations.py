"""Bring the JSON of a saved model from an earlier format to today's."""

import importlib
from collections.abc import Callable
from typing import Any

from skewlab.data.schema import Schema
from skewlab.storage.old_models import update_model
from skewlab.storage.packing import Packer, Unpacker

# Version 1 named a class without its module. Those that no package exports are listed here.
VERSION_1_CLASSES = {
    "Calibration": "skewlab.pipeline.calibration.Calibration",
    "Profile": "skewlab.pipeline.drift.profile.Profile",
    "ScaledCells": "skewlab.representations.cells.ScaledCells",
    "BinnedCells": "skewlab.representations.cells.BinnedCells",
    "GivenImages": "skewlab.representations.given_images.GivenImages",
    "Coder": "skewlab.columns.coding.OrdinalCoder",
    "Vectoriser": "skewlab.columns.vectors.OneHotScaler",
}
MOVED_AFTER_VERSION_2 = {
    "skewlab.pipeline.blend.Blend": "skewlab.pipeline.blend.model.Blend",
    "skewlab.pipeline.drift.Profile": "skewlab.pipeline.drift.profile.Profile",
}
EXPORTING_PACKAGES = ("skewlab.pipeline", "skewlab.models", "skewlab.representations", "skewlab.resamplers")


def from_version_1(packed: Any) -> Any:
    """The same pipeline in the format of version 2."""

    def update(name: str, state: dict[str, Any]) -> str:
        if "representation_" in state:  # a model
            state["features_"] = None
        if name == "Blend" and "models_" in state:  # one bag, whose members' probabilities are averaged
            state |= {"models_": [[model] for model in state["models_"]], "pools_logits_": False, "sparse_": None}
        if name == "SkewClassifier":  # its coder, not its model's features, kept each date within the span of training
            coder = state["coder_"]["state"]
            kept = list(range(len(coder["names"])))
            features = {"kept": kept, "spans": coder["dates"], "encoders": [], "widths": []}
            state["model_"]["state"]["features_"] = {"class": "skewlab.columns.features.Features", "state": features}
            coder["dates"], coder["texts"] = [column for column, _ in coder["dates"]["dict"]], []
        return _class_path(name)

    return _each_object(packed, update)


def from_version_2(packed: Any, unpacker: Unpacker) -> Any:
    """The same pipeline in the format of version 3, but for trees, which are already unpacked."""

    def update(path: str, state: dict[str, Any]) -> str:
        update_model(path.rpartition(".")[2], state, unpacker)
        match path.rpartition(".")[2]:
            case "ExtraTrees" if "estimator_" in state:
                state["trees_"] = [one.tree_ for one in unpacker.unpack(state.pop("estimator_")).estimators_]
            case "ThirdPartyModel":
                state |= {"named": None, "positive": None, "named_": None}
            case "TfIdf":
                state["longest"] = 5000
            case "SkewClassifier":
                schema, positive = unpacker.unpack(state["schema_"]), state["positive_"]
                classes = unpacker.unpack(state["classes_"]).tolist()
                if positive is not None and classes[1 - positive] in ("rest", "others", f"not {classes[positive]}"):
                    schema["joined"] = None  # the labels that it stands for were not recorded
                state["schema_"] = Packer().pack(Schema(**schema))
            case "Blend":
                for member in (member for bags in state.get("models_", ()) for member in bags):
                    if member["class"].endswith(".LightGBM"):
                        member["state"]["n_jobs"] = 1
        return MOVED_AFTER_VERSION_2.get(path, path)

    return _each_object(packed, update)


def _each_object(packed: Any, update: Callable[[str, dict[str, Any]], str]) -> Any:
    """Let `update` change the state of each object, the inner ones first, and give the name of its class."""
    if isinstance(packed, list):
        return [_each_object(item, update) for item in packed]
    if not isinstance(packed, dict):
        return packed
    migrated = {key: _each_object(value, update) for key, value in packed.items()}
    if migrated.keys() == {"class", "state"}:
        migrated["class"] = update(migrated["class"], migrated["state"])
    return migrated


def _class_path(name: str) -> str:
    if name in VERSION_1_CLASSES:
        return VERSION_1_CLASSES[name]
    for package in map(importlib.import_module, EXPORTING_PACKAGES):
        if name in package.__all__:
            return f"{getattr(package, name).__module__}.{name}"
    return name

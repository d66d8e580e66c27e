"""Bring the JSON of a saved model from an earlier format to today's."""

import importlib
from typing import Any

# Version 1 named a class without its module. Those that no package exports are listed here.
VERSION_1_CLASSES = {
    "Calibration": "skewlab.pipeline.calibration.Calibration",
    "Profile": "skewlab.pipeline.drift.Profile",
    "ScaledCells": "skewlab.representations.cells.ScaledCells",
    "BinnedCells": "skewlab.representations.cells.BinnedCells",
    "GivenImages": "skewlab.representations.given_images.GivenImages",
    "Coder": "skewlab.columns.coding.OrdinalCoder",
    "Vectoriser": "skewlab.columns.vectors.OneHotScaler",
}
EXPORTING_PACKAGES = ("skewlab.pipeline", "skewlab.models", "skewlab.representations", "skewlab.resamplers")


def from_version_1(packed: Any) -> Any:
    """The same pipeline in the format of version 2."""
    if isinstance(packed, list):
        return [from_version_1(item) for item in packed]
    if not isinstance(packed, dict):
        return packed
    migrated = {key: from_version_1(value) for key, value in packed.items()}
    if migrated.keys() == {"class", "state"}:
        _update_state(migrated["class"], migrated["state"])
        migrated["class"] = _class_path(migrated["class"])
    return migrated


def _update_state(name: str, state: dict[str, Any]) -> None:
    if "representation_" in state:  # a model
        state["features_"] = None
    if name == "Blend" and "models_" in state:  # one bag, whose members' probabilities are averaged
        state |= {"models_": [[model] for model in state["models_"]], "pools_logits_": False, "sparse_": None}
    if name == "SkewClassifier":  # its coder, not its model's features, kept each date within the span of training
        coder = state["coder_"]["state"]
        features = {"kept": list(range(len(coder["names"]))), "spans": coder["dates"], "encoders": [], "widths": []}
        state["model_"]["state"]["features_"] = {"class": "skewlab.columns.features.Features", "state": features}
        coder["dates"], coder["texts"] = [column for column, _ in coder["dates"]["dict"]], []


def _class_path(name: str) -> str:
    if name in VERSION_1_CLASSES:
        return VERSION_1_CLASSES[name]
    for package in map(importlib.import_module, EXPORTING_PACKAGES):
        if name in package.__all__:
            return f"{getattr(package, name).__module__}.{name}"
    return name

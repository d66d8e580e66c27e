"""Bring the JSON of a saved model from an earlier format to today's."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from skewlab.columns.unknown_values import StandIns
from skewlab.data.schema import Schema
from skewlab.pipeline.drift.profile import count_singletons
from skewlab.storage.packing import Unpacker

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


def migrated(manifest: dict[str, Any], files: dict[str, bytes], folder: Path | None) -> tuple[Any, Unpacker]:
    """A model's pipeline in today's format, and what unpacks it."""
    packed, version = manifest["pipeline"], manifest["format_version"]
    unpacker = Unpacker(files, folder, clear_paths=version < 3)  # which played no part in scoring
    packed = _from_version_1(packed) if version < 2 else packed
    return _from_version_2(packed, unpacker) if version < 3 else packed, unpacker


def _from_version_1(packed: Any) -> Any:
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


def _from_version_2(packed: Any, unpacker: Unpacker) -> Any:
    """The same pipeline in the format of version 3, with some parts already unpacked."""

    def update(path: str, state: dict[str, Any]) -> str:
        match path.rpartition(".")[2]:
            case "ExtraTrees" if "estimator_" in state:
                state["trees_"] = [one.tree_ for one in unpacker.unpack(state.pop("estimator_")).estimators_]
            case "KNN" if "estimator_" in state and "points_" not in state:
                search = unpacker.unpack(state["estimator_"])
                state["points_"], state["labels_"] = search._fit_X, search._y
            case "SVM" if "estimator_" in state:
                machine = unpacker.unpack(state["estimator_"])
                machine.gamma = float(machine._gamma)  # the number that "scale" stood for
            case "ThirdPartyModel":
                state |= {"named": None, "positive": None, "named_": None}
            case "TfIdf":
                state["longest"] = 5000
            case "SkewClassifier":
                classes = unpacker.unpack(state["classes_"]).tolist()
                state["schema_"] = _schema(unpacker.unpack(state["schema_"]), classes, state["positive_"])
                rows = int(unpacker.unpack(state["profile_"]["state"]["counts"])[0].sum())
                state |= {"class_names_": list(map(str, classes)), "calibration_rows_": rows // 5}  # seldom fewer
                state |= {"importances_": state.get("importances_"), "rule_": state["decision"]}
                _fill_profile(state["profile_"]["state"], unpacker.unpack(state["coder_"]).levels, unpacker)
            case "Features":  # it scored unknown values as missing, so they stand in for no column
                state["stand_ins"] = StandIns(np.zeros((1, 1)), np.zeros(1, bool), np.zeros(1, bool))
            case "Blend":
                if not state.pop("pools_logits_", True):
                    return "skewlab.storage.old_blend.ProbabilityBlend"
                for member in (member for bags in state.get("models_", ()) for member in bags):
                    if member["class"].endswith(".LightGBM"):
                        member["state"]["n_jobs"] = 1
        return MOVED_AFTER_VERSION_2.get(path, path)

    return _each_object(packed, update)


def _schema(old: dict[str, Any], classes: list[Any], positive: int | None) -> Schema:
    for spec in old["columns"]:
        if spec["type"] == "date":  # moments were read in UTC, and no date stood for "none"
            spec |= {"zone": 0, "real_days": None}
        if "words_are_missing" in spec:  # `>20` was such a word
            spec["bounds_are_missing"] = True
    if positive is not None and classes[1 - positive] in ("rest", "others", f"not {classes[positive]}"):
        old["joined"] = None  # the labels that it stands for were not recorded
    return Schema(**old)


def _fill_profile(state: dict[str, Any], levels: np.ndarray, unpacker: Unpacker) -> None:
    """Version 1 had no means, and its categories shared ten bins, so that any of them may have had a single row."""
    state.setdefault("means", np.full(len(levels), np.nan))
    state["design_effects"] = unpacker.unpack(state.get("design_effects") or np.ones(len(levels)))
    columns = zip(
        levels.tolist(), *unpacker.unpack([state["edges"], state["counts"]]), state["design_effects"], strict=True
    )
    state["singletons"] = [
        level if len(edges) - 2 < level else count_singletons(counts, effect)
        for level, edges, counts, effect in columns
    ]


def _each_object(packed: Any, update: Callable[[str, dict[str, Any]], str]) -> Any:
    """Let `update` change the state of each object, the inner ones first, and give the name of its class."""
    if isinstance(packed, list):
        return [_each_object(item, update) for item in packed]
    if not isinstance(packed, dict):
        return packed
    updated = {key: _each_object(value, update) for key, value in packed.items()}
    if updated.keys() == {"class", "state"}:
        updated["class"] = update(updated["class"], updated["state"])
    return updated


def _class_path(name: str) -> str:
    if name in VERSION_1_CLASSES:
        return VERSION_1_CLASSES[name]
    for package in map(importlib.import_module, EXPORTING_PACKAGES):
        if name in package.__all__:
            return f"{getattr(package, name).__module__}.{name}"
    return name

"""Find damaged trees in a saved model, and raise `ValueError`.

The libraries follow a tree's indices in compiled code without checking them, so a bad one would crash the process or
never reach a leaf.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

_LEAF = -1
_XGBOOST_TYPES = {b"l": ">i4", b"L": ">i8"}
_XGBOOST_PARENT = 2**31 - 1  # the bits that hold a parent's index


def check_estimator(estimator: Any) -> None:
    """Check every tree inside an estimator."""
    for value, features in parts_of(estimator):
        match type(value).__module__.partition(".")[0], type(value).__name__:
            case "sklearn", "Tree":
                _require(0 < value.node_count <= value.capacity)
                _check_nodes(value.children_left, value.children_right, value.feature, min(features, value.n_features))
            case "sklearn", "TreePredictor":
                nodes, is_leaf = value.nodes, value.nodes["is_leaf"].astype(bool)
                left, right = (np.where(is_leaf, _LEAF, nodes[side].astype(int)) for side in ("left", "right"))
                _check_nodes(left, right, nodes["feature_idx"], features)
                _require(_within(nodes["bitset_idx"][nodes["is_categorical"] > 0], len(value.raw_left_cat_bitsets)))
            case "sklearn", "KDTree" | "BallTree":
                rows, order, nodes, bounds = value.get_arrays()
                ends = np.r_[nodes["idx_start"], nodes["idx_end"]]
                _require(_within(order, len(rows)) and _within(ends, len(order) + 1))
                _require(bounds.shape[1:] == (len(nodes), rows.shape[1]) and nodes["is_leaf"][len(nodes) // 2 :].all())
            case "lightgbm", "Booster":
                check_lightgbm(value.model_to_string())


def parts_of(estimator: Any) -> Iterator[tuple[Any, float]]:
    """Every object inside an estimator, once, with the number of columns of the estimator around it."""
    waiting, seen = [(estimator, math.inf)], set()
    while waiting:
        value, features = waiting.pop()
        if id(value) not in seen:
            seen.add(id(value))
            yield value, features
            waiting += [(part, getattr(value, "n_features_in_", features)) for part in _parts(value)]


def check_xgboost(content: bytes) -> None:
    """Check a booster in XGBoost's binary JSON. It is read here, because XGBoost follows the indices while it loads."""
    features = min(map(int, re.findall(rb"num_featureSL.{8}(\d+)", content, re.DOTALL)), default=0)
    names = [b"left_children", b"right_children", b"split_indices", b"parents"]
    for left, right, feature, parents in zip(*(_xgboost_arrays(content, name) for name in names), strict=True):
        _check_nodes(left, right, feature, features)
        _require(_within(parents[1:] & _XGBOOST_PARENT, len(left)))


def check_lightgbm(text: str) -> None:
    """Check a booster in LightGBM's text format, which numbers splits from 0 and leaves from -1 down."""
    header, *trees = text.partition("end of trees")[0].split("\nTree=")
    features = int(_lightgbm_fields(header)["max_feature_idx"]) + 1
    for tree in map(_lightgbm_fields, trees):
        names = ["left_child", "right_child", "split_feature", "decision_type"]
        left, right, feature, decision = (np.array(tree[name].split(), int) for name in names)
        splits, leaves = len(left), np.full(int(tree["num_leaves"]), _LEAF)
        _require(len(leaves) == len(tree["leaf_value"].split()) == splits + 1)
        left, right = (np.r_[np.where(side < 0, splits + ~side, side), leaves] for side in (left, right))
        _check_nodes(left, right, np.r_[feature, leaves], features)
        _require(_within(np.array(tree["threshold"].split(), float)[decision % 2 == 1], int(tree["num_cat"])))


def check_catboost(model: dict[str, Any]) -> None:
    """Check a booster in CatBoost's JSON, whose symmetric trees take their splits from one list."""
    features = [feature for kind in model["features_info"].values() for feature in kind]
    splits = sum(len(feature.get("borders") or feature.get("values") or ()) for feature in features)
    outputs = len(model["scale_and_bias"][1])
    for tree in model["oblivious_trees"]:
        chosen = np.array([split["split_index"] for split in tree["splits"] or ()])
        _require(_within(chosen, splits) and len(tree["leaf_values"]) == outputs * 2 ** len(chosen))


def _check_nodes(left: np.ndarray, right: np.ndarray, feature: np.ndarray, features: float) -> None:
    """With one parent at most for each node and none for the root, every path from the root ends at a leaf."""
    is_split = left != _LEAF
    children = np.concatenate([left[is_split], right[is_split]])
    _require(len(left) > 0 and _within(children - 1, len(left) - 1) and _within(feature[is_split], features))
    _require(np.bincount(children).max(initial=0) <= 1)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value.values(), getattr(value, "default_factory", None)]
    if isinstance(value, np.ndarray):
        return list(value.flat) if value.dtype == object else []
    if isinstance(value, list | tuple | set):
        return list(value)
    return [] if isinstance(value, type) else list(getattr(value, "__dict__", {}).values())


def _xgboost_arrays(content: bytes, name: bytes) -> list[np.ndarray]:
    """Each tree's array of one name: the key is followed by the type of the items, their count, and the items."""
    headers = re.finditer(name + rb"\[\$([lL])#L(.{8})", content, re.DOTALL)
    return [np.frombuffer(content, _XGBOOST_TYPES[at[1]], int.from_bytes(at[2]), at.end()) for at in headers]


def _lightgbm_fields(text: str) -> dict[str, str]:
    return dict(line.split("=", 1) for line in text.splitlines() if "=" in line)


def _within(indices: np.ndarray, count: float) -> bool:
    return bool(((indices >= 0) & (indices < count)).all())


def _require(is_sound: Any) -> None:
    if not is_sound:
        raise ValueError("a tree has a bad index")

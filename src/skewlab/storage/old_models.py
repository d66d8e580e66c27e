"""Give the models of earlier formats the attributes that scoring now needs."""

from typing import Any

from skewlab.storage.packing import Unpacker


def update_model(name: str, state: dict[str, Any], unpacker: Unpacker) -> None:
    """Complete the state of a model of format 1, which release 0.3.0 may have saved again as format 2."""
    match name:
        case "KNN" if "estimator_" in state and "points_" not in state:
            search = unpacker.unpack(state["estimator_"])
            state["points_"], state["labels_"] = search._fit_X, search._y
        case "SVM" if "estimator_" in state:
            machine = unpacker.unpack(state["estimator_"])
            machine.gamma = float(machine._gamma)  # the number that "scale" stood for
        case "SkewClassifier":
            state["class_names_"] = [str(name) for name in unpacker.unpack(state["classes_"]).tolist()]
            rows = unpacker.unpack(state["profile_"]["state"]["counts"])[0].sum()
            state["calibration_rows_"] = int(rows) // 5  # they were not recorded, and were seldom fewer
            state.setdefault("importances_", None)

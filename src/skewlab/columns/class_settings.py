"""Settings that refer to classes, such as `class_weight={"fraud": 20}`, and the labels that third-party code sees."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from skewlab.columns.labels import label_key, match_labels, truth_of
from skewlab.data.class_settings import Subset
from skewlab.data.errors import Refusal, did_you_mean

# These take labels of any type. XGBoost, a user's own class and imbalanced-learn's undersamplers, some of which index
# by the label, are given classes numbered from 0, with their settings translated.
TAKE_ANY_LABELS = ("sklearn", "imblearn", "lightgbm", "catboost")


def class_index(name: Any, classes: np.ndarray, setting: str) -> int:
    """The index of the class that a setting names. A file's labels are text, where YAML reads `1` and `yes` as not."""
    names = classes.tolist()
    if name in names:
        return int(names.index(name))
    (index,) = match_labels([str(name)], [str(one) for one in names])
    if index is None:
        advice = did_you_mean(str(name), names)
        raise Refusal(f"{setting} names the class {name!r}, which is not present in the training rows. {advice}")
    return index


def strategy_for(strategy: Any, classes: np.ndarray, seen: np.ndarray, subset: Subset | None, codes: np.ndarray) -> Any:
    """A `sampling_strategy` for a sampler that sees the labels `seen` in place of `classes`, on rows with `codes`."""
    if callable(strategy):
        return partial(_called, strategy, classes, seen)
    if isinstance(strategy, list):
        return [seen.item(class_index(name, classes, "sampling_strategy")) for name in strategy]
    if not isinstance(strategy, dict):
        return strategy
    counts = {class_index(name, classes, "sampling_strategy"): count for name, count in strategy.items()}
    if subset:
        present = np.bincount(codes, minlength=len(classes)).tolist()
        counts = {label: subset.scaled(count, label, present[label]) for label, count in counts.items()}
    return {seen.item(label): count for label, count in counts.items()}


def prepare_labels(
    estimator: Any, classes: np.ndarray, subset: Subset | None, codes: np.ndarray, positive: int | None = None
) -> np.ndarray:
    """The label that a third-party estimator is to see for each class. Its settings are changed in place to match."""
    parts = list(nested_estimators(estimator))
    seen = _as_labels(classes) if all(map(_takes_any_labels, parts)) else np.arange(len(classes))
    if seen.dtype.kind == "U" and any(isinstance(getattr(part, "scoring", None), str) for part in parts):
        seen = np.arange(len(classes))  # scoring="f1" needs a class 1, and without one a search picks blindly
    are_names = not any(_is_code(str(name)) for name in classes)
    if positive == 0 and are_names and _means_last_class(estimator):
        seen = np.array([1, 0])  # or the alphabet would say whose risk rises
    for part in parts:
        for setting, value in list(getattr(part, "__dict__", {}).items()):
            if setting == "sampling_strategy":
                setattr(part, setting, strategy_for(value, classes, seen, subset, codes))
            elif setting in ("class_weight", "class_weights") and isinstance(value, dict):
                weights = {seen.item(class_index(name, classes, setting)): weight for name, weight in value.items()}
                setattr(part, setting, weights)
            elif setting in ("pos_label", "constant") and value is not None and _takes_any_labels(part):
                setattr(part, setting, seen.item(class_index(value, classes, setting)))
    return seen


def codes_of(labels: Any, seen: np.ndarray) -> np.ndarray:
    """The index in `seen` of each label."""
    labels, order = np.asarray(labels).ravel(), np.argsort(seen)
    codes = order[np.searchsorted(seen[order], labels).clip(max=len(seen) - 1)]
    if (seen[codes] != labels).any():
        raise ValueError("fit_resample must return only labels that it was given")
    return codes


def nested_estimators(value: Any) -> Iterator[Any]:
    """An estimator and those in its settings, such as the steps of a pipeline."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from nested_estimators(item)
    elif not isinstance(value, type) and (hasattr(value, "fit") or hasattr(value, "fit_resample")):
        yield value
        yield from nested_estimators(getattr(value, "__dict__", {}))


def nested_settings(estimator: Any) -> Iterator[tuple[str, Any]]:
    """The name and value of each parameter that is not None, of an estimator and of those inside it."""
    for part in nested_estimators(estimator):
        settings = part.get_params(deep=False) if hasattr(part, "get_params") else {}
        yield from ((name, value) for name, value in settings.items() if value is not None)


def _is_code(name: str) -> bool:
    """Whether a class is a number, or a word for true or false."""
    return isinstance(label_key(name), float) or (len(name) > 1 and truth_of(name) is not None)


def _means_last_class(estimator: Any) -> bool:
    """Whether a setting refers to the class that sorts last, as the positive one."""
    return any(name.startswith(("monoton", "scale_pos")) for name, _ in nested_settings(estimator))


def _takes_any_labels(estimator: Any) -> bool:
    module = type(estimator).__module__
    return module.partition(".")[0] in TAKE_ANY_LABELS and not module.startswith("imblearn.under_sampling")


def _as_labels(classes: np.ndarray) -> np.ndarray:
    """The classes as the user would pass them: whole numbers that a file held as text are numbers again."""
    names = classes.tolist()
    whole = [isinstance(name, str) and name.removeprefix("-").isdecimal() for name in names]
    if not any(whole):
        return np.array(names)
    if all(whole) and len(set(map(int, names))) == len(names):
        return np.array(list(map(int, names)))
    return np.arange(len(names))  # scikit-learn cannot find the weight of a class "7" among words


def _called(strategy: Callable[[Any], Any], classes: np.ndarray, seen: np.ndarray, labels: Any) -> Any:
    codes = codes_of(labels, seen)
    return strategy_for(strategy(classes[codes]), classes, seen, None, codes)

"""From a config's `_target_` to the object that it names, be it skewlab's or the user's own."""

import importlib
import importlib.metadata
import importlib.util
import inspect
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal
from skewlab.evaluation.config import RunConfig
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.tuning import Tuning
from skewlab.runs.paths import module_of

NOT_PARAMETERS = ("name", "file", "search", "_target_")
SET_BY_RUN = ("random_state", "device", "n_jobs")


def target_class(part: Mapping[str, Any]) -> Any:
    """The class of a group's config. A module beside the config's own `file` is found first."""
    module, name = module_of(part), str(part.get("_target_", "")).rpartition(".")[2]
    where = part.get("file") or part["name"]
    if not module:
        raise Refusal(f"{where} names no class. Add a line such as `_target_: my_file.MyClass`.")
    folder = str(Path(part["file"]).parent) if part.get("file") else None
    if folder and folder not in sys.path:
        sys.path.insert(0, folder)
        importlib.invalidate_caches()
    try:
        found = importlib.import_module(module)
        beside = Path(part["file"]).with_name(f"{module}.py") if part.get("file") else None
        if beside and beside.is_file() and Path(getattr(found, "__file__", None) or "").resolve() != beside.resolve():
            raise ImportError(f"another module is called {module} too, so rename {beside}")
        return getattr(found, name)
    except Exception as error:  # the user's module may raise anything
        raise Refusal(f"{where}: cannot import {part['_target_']} ({type(error).__name__}: {error}).") from error


def constructor_defaults(cls: type) -> dict[str, Any]:
    """The parameters that a config may set, with the defaults that YAML can hold."""
    defaults = {
        name: list(parameter.default) if isinstance(parameter.default, tuple) else parameter.default
        for name, parameter in inspect.signature(cls).parameters.items()
        if name not in (*SET_BY_RUN, *NOT_PARAMETERS)
    }
    return {name: value for name, value in defaults.items() if isinstance(value, str | int | float | list | None)}


def keywords_passed_on(cls: type) -> set[str] | None:
    """The parameters of a class's bases if its constructor takes `**kwargs`; None if it takes only what it names."""
    if all(parameter.kind is not parameter.VAR_KEYWORD for parameter in inspect.signature(cls).parameters.values()):
        return None
    return {name for base in getattr(cls, "__mro__", ()) for name in inspect.signature(base.__init__).parameters}


def is_third_party(part: Mapping[str, Any]) -> bool:
    """Whether a group's config names a class that is not skewlab's."""
    return not part["_target_"].startswith("skewlab.")


def holds_third_party_code(part: Mapping[str, Any]) -> bool:
    """Whether a group's config or one of its arguments, such as a loss, names code that is not skewlab's."""
    nested = [value for value in part.values() if isinstance(value, Mapping) and "_target_" in value]
    return is_third_party(part) or any(map(holds_third_party_code, nested))


def locate_own_loss(model: dict[str, Any], config_dir: Path | None) -> None:
    """Turn a network's `loss: my_file.my_loss` into a nested target, with the file that holds it if it is at hand."""
    loss = model.get("loss")
    if is_third_party(model) or not isinstance(loss, str) or "." not in loss:
        return
    folders = [Path(model["file"]).parent if "file" in model else None, config_dir, Path()]
    files = [folder.resolve() / f"{loss.partition('.')[0]}.py" for folder in folders if folder]
    model["loss"] = {"_target_": loss, "file": next((str(file) for file in files if file.is_file()), None)}


def build(part: Mapping[str, Any], seed: int | None = None) -> Any:
    """The object of a group's config. The user's own class gets the seed if it takes one and the config gives none."""
    cls, arguments = target_class(part), {key: value for key, value in part.items() if key not in NOT_PARAMETERS}
    for key, value in arguments.items():
        if isinstance(value, Mapping) and "_target_" in value:
            arguments[key] = build({"name": key, "file": part.get("file"), **value}, seed)
    if part.get("name") == "loss" and inspect.isfunction(cls):
        return partial(cls, **arguments)
    if is_third_party(part):
        seed_key = next((name for name in ("random_state", "seed") if name in inspect.signature(cls).parameters), None)
        if seed_key and arguments.get(seed_key) is None:
            arguments[seed_key] = seed
    try:
        return cls(**arguments)
    except TypeError as error:
        raise Refusal(f"{part.get('file') or part['name']} does not fit {cls.__name__}: {error}.") from error


def build_pipeline(config: RunConfig, dataset: Dataset, with_rule: bool = True) -> SkewClassifier:
    """The unfitted pipeline of a run. It takes copied rows as the groups that the split found.

    A fold's is built without the rule, which is applied to its predictions, so that another rule needs no new fit.
    """
    methods, rule = config.methods, config.rule
    space = {f"{group}.{name}": own for group in methods for name, own in methods[group].get("search", {}).items()}
    return SkewClassifier(
        **{group: build(part, config.seed) for group, part in methods.items()},
        positive=dataset.positive,
        decision=rule if with_rule else None,
        thresholds=config.thresholds or rule.rule != "f1",
        derive_features=not dataset.published,  # a benchmark stays comparable with published figures
        tuning=Tuning(space=space, metric=config.metric, **config.tune) if config.is_tuned else None,
        duplicates="ignore",
        device=config.device,
        random_state=config.seed,
    )

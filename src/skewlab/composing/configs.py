"""From the command line's choices to the resolved config of each run."""

import copy
import itertools
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from skewlab.composing.options import GROUPS, find_option, load_option, option_names, root_config
from skewlab.composing.overrides import PATHS, Choices
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.config import METHOD_GROUPS, RunConfig
from skewlab.evaluation.identity import RunIdentity, Setting
from skewlab.files.formats import dataset_files, file_stem
from skewlab.files.options import USER_KEYS
from skewlab.models.devices import check_device_name
from skewlab.runs.methods import (
    NOT_PARAMETERS,
    constructor_defaults,
    keywords_passed_on,
    locate_own_loss,
    target_class,
)
from skewlab.runs.own_scores import check_sweep_keys
from skewlab.runs.plan import Run

OF_WHOLE_SWEEP = ("out", "save", "metric", "scores", "names", "reference", "page", "fresh", "device", "executor")
NOT_IN_VARIANT = {*OF_WHOLE_SWEEP, "seed", "label", "by", *PATHS}
NOT_SET = object()
STARTED = datetime.now()
MAX_RUNS = 100_000

Slot = tuple[dict[str, Any], str]
"""The dict of a config that holds a key, and the key's name there."""


def compose_runs(grids: Sequence[Choices], config_dir: Path | None = None) -> list[Run]:
    """A run for each combination of each grid, without repeats.

    A setting such as `model.max_depth` goes to the runs whose model has it, and is refused only if none does.
    """
    runs, used, known = dict[Any, Run](), set[str](), set[str]()
    declared = _declared_keys(grids, config_dir)
    for grid in grids:
        for key, values in grid.items():
            if len(values) > 1 and key.partition(".")[0] in OF_WHOLE_SWEEP:
                raise Refusal(f"{key} is the same for a whole sweep. Give it one value.")
        for choice in _combinations(grid):
            run, settable = _compose(choice, config_dir, "file" in grid.get("dataset", []), declared)
            used |= settable & set(choice)
            known |= settable
            files = [getattr(run.config, group).get(key) for group in GROUPS for key in ("file", "path")]
            runs.setdefault((run.identity, json.dumps(files)), run)
    unused = [key for grid in grids for key in grid if key not in used and key not in GROUPS]
    if unused:
        raise Refusal(_why_unused(unused[0], known))
    _check_keys(list(runs.values()))
    _name_files(list(runs.values()))
    return list(runs.values())


def _why_unused(key: str, known: set[str]) -> str:
    """The message for a key that no run takes, given the keys that some run has."""
    group, _, name = key.partition(".")
    if group == "split":
        splits = [split for split in option_names(group) if name in option_defaults(group, split)[0]]
        if splits:
            return f"{key} belongs to another kind of split. Set split={' or split='.join(splits)} too."
    if key.startswith("hydra"):
        return f"skewlab does not use {key}. Set out for the folder, and executor for where the folds run."
    if key in known:
        return f"{key} is set only on lines whose {group} has no such key. Move it to a line that has."
    siblings = sorted(other for other in known if other.startswith(f"{group}."))
    return f'There is no key "{key}". {did_you_mean(key, siblings or [*sorted(known), *GROUPS, "experiment"])}'


def _declared_keys(grids: Sequence[Choices], config_dir: Path | None) -> set[str]:
    """The keys that some method of a sweep has by name."""
    options = {(group, option) for grid in grids for group in METHOD_GROUPS for option in grid.get(group, [])}
    return {f"{group}.{name}" for group, option in options for name in option_defaults(group, option, config_dir)[0]}


def _is_extra_keyword(part: dict[str, Any], name: str, declared: bool) -> bool:
    """Whether a key goes to a class's `**kwargs`. One that is `declared` by another method must be a base class's."""
    inherited = keywords_passed_on(target_class(part))
    if inherited is None or not name.isidentifier() or name in NOT_PARAMETERS:
        return False
    return name in inherited or not declared


def _combinations(grid: Choices) -> Iterator[dict[str, Any]]:
    if paths := [path for path in grid.get("dataset.path", []) if path]:
        files = [str(file) for path in paths for file in dataset_files(path)]
        grid = {"dataset": ["file"], **grid, "dataset.path": files}
    count = math.prod(map(len, grid.values()))
    if not 1 <= count <= MAX_RUNS:
        raise Refusal(f"That is a sweep of {count:,} runs. Give from 1 to {MAX_RUNS:,}.")
    keys = sorted(grid, key=lambda key: not key.startswith("dataset"))
    return (dict(zip(keys, values, strict=True)) for values in itertools.product(*(grid[key] for key in keys)))


@cache
def option_defaults(group: str, option: str, config_dir: Path | None = None) -> tuple[dict[str, Any], dict[str, str]]:
    """`load_option`, with each key that the user may set at its default."""
    config, others = load_option(group, find_option(group, option, config_dir))
    defaults = USER_KEYS if group == "dataset" else constructor_defaults(target_class(config))
    return config | {key: value for key, value in defaults.items() if key not in config}, others


def _compose(
    choice: dict[str, Any], config_dir: Path | None, beside_file: bool, declared: set[str]
) -> tuple[Run, set[str]]:
    keys, options = root_config()
    options = options | option_defaults("model", choice.get("model", options["model"]), config_dir)[1] | choice
    is_catalogue = {"sources", "scikit_learn"} & set(option_defaults("dataset", options["dataset"], config_dir)[0])
    if "split" not in choice and not is_catalogue:
        options["split"] = "auto"
    config = {group: dict(option_defaults(group, options[group], config_dir)[0]) for group in GROUPS}
    config |= copy.deepcopy(keys)
    config["names"] = {key.removeprefix("names."): None for key in choice if key.startswith("names.")}
    if choice.get("dataset.path") and is_catalogue:
        if not beside_file:
            raise Refusal(f"dataset={options['dataset']} has files of its own. To read dataset.path, set dataset=file.")
        choice = {key: value for key, value in choice.items() if key not in ("dataset.path", "dataset.target")}
    settable = dict(_settable(config))
    for key in choice.keys() - settable.keys():
        group, _, name = key.partition(".")
        if group in METHOD_GROUPS and _is_extra_keyword(config[group], name, key in declared):
            config[group][name] = NOT_SET
            settable[key] = (config[group], name)
    changed, defaults = _apply(choice, settable)
    for holder, name in (slot for key, slot in settable.items() if not key.startswith("dataset.")):
        if isinstance(holder[name], str) and "${" in holder[name]:
            holder[name] = _resolved(config, holder[name])
    locate_own_loss(config["model"], config_dir)
    names = {group: config[group]["name"] for group in GROUPS if group != "executor"}
    if type(config["seed"]) is not int or not 0 <= config["seed"] < 2**31:
        raise Refusal(f"seed is {config['seed']!r}. Set it to a whole number from 0 to {2**31 - 1}.")
    identity = RunIdentity(**names, settings=tuple(sorted(changed, key=str)), seed=config["seed"])
    return Run(RunConfig(**config), identity, defaults=defaults, default_split="split" not in choice), set(settable)


def _apply(choice: dict[str, Any], settable: dict[str, Slot]) -> tuple[list[Setting], dict[str, Any]]:
    """Put the chosen values in the config. Give the settings of the run's identity, and the numbers' defaults."""
    changed, defaults, is_tuned = [], {}, choice.get("tune.trials")
    for key, value in choice.items():
        if key not in settable:
            continue
        holder, name = settable[key]
        is_pinned = is_tuned and name in holder.get("search", ())  # what the user has set is not tuned
        affects_scores = NOT_IN_VARIANT.isdisjoint([key, key.partition(".")[0]]) or (is_tuned and key == "metric")
        if is_pinned or (affects_scores and value != holder[name]):
            changed.append(Setting(key, as_text(value)))
            if isinstance(value, int | float) and holder[name] is not NOT_SET:
                defaults[key] = holder[name]
        if is_pinned:
            holder["search"] = {other: space for other, space in holder["search"].items() if other != name}
        holder[name] = value
    return changed, defaults


def _settable(config: dict[str, Any]) -> Iterator[tuple[str, Slot]]:
    """Each key that may be set, and where its value lies."""
    for key, value in config.items():
        if not isinstance(value, dict):
            yield key, (config, key)
            continue
        for name in USER_KEYS if key == "dataset" else value:
            if name not in NOT_PARAMETERS:
                yield f"{key}.{name}", (value, name)


def _resolved(config: dict[str, Any], text: str) -> Any:
    """A value with `${seed}`, `${model}` or `${now:%H-%M}` filled in."""
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    OmegaConf.register_new_resolver("now", STARTED.strftime, replace=True)
    named = re.sub(rf"\$\{{({'|'.join(GROUPS)})\}}", r"${\1.name}", text)
    try:
        return OmegaConf.create({**config, "value": named})["value"]
    except OmegaConfBaseException as error:
        raise Refusal(f"Cannot fill in {text}: {str(error).splitlines()[0]}") from error


def as_text(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, dict) and value.keys() == {"_target_", "file"}:  # the user's own loss, from a stored config
        return str(value["_target_"])
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(as_text, value)) + "]"
    return value if isinstance(value, str) else json.dumps(value)


def _check_keys(runs: list[Run]) -> None:
    for run in runs:
        config = vars(run.config)
        trials = config["tune"]["trials"]
        if type(trials) is not int or trials < 0:
            raise Refusal(f"tune.trials is {trials!r}. Set it to a whole number of at least 0.")
        for key in ("save", "thresholds", "page", "fresh"):
            if not isinstance(config[key], bool):
                raise Refusal(f"{key} is {config[key]!r}. Set {key}=true or {key}=false.")
    check_sweep_keys(runs)
    check_device_name(runs[0].config.device)


def _name_files(runs: list[Run]) -> None:
    """Name each file's runs after it, or after its path where two files have one name."""
    own = [run for run in runs if run.config.dataset["name"] == "file" and run.config.dataset["path"]]
    stems = {path: file_stem(Path(path)) for path in dict.fromkeys(run.config.dataset["path"] for run in own)}
    taken = Counter([*stems.values(), *{run.identity.dataset for run in runs}])
    for run in own:
        path = run.config.dataset["path"]
        name = path if taken[stems[path]] > 1 and stems[path] != "file" else stems[path]
        run.identity = replace(run.identity, dataset=name)
    for identity, count in Counter(run.identity for run in runs).items():
        if count > 1:
            raise Refusal(f"Two runs are both called {identity}, and differ only in a file. Run them apart.")

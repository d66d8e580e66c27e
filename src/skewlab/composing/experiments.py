"""From the command line's words, and an experiment's or a stored config's lines, to grids of choices."""

import shlex
from pathlib import Path
from typing import Any

from skewlab.composing.configs import option_defaults
from skewlab.composing.options import GROUPS, find_option, read_yaml, root_config
from skewlab.composing.overrides import Choices, choices_of_config, read_overrides
from skewlab.data.errors import Refusal, did_you_mean

NOT_KEYS = ("description", "common", "data", "sweep", "runs")


def read_grids(typed: Choices, config: Path | None = None, config_dir: Path | None = None) -> list[Choices]:
    """The grids that a command means: its `typed` choices, over each line of its experiment or stored config."""
    typed = dict(typed)
    experiments = [find_option("experiment", name, config_dir) for name in typed.pop("experiment", []) if name]
    grids = [grid for path in [*([config] if config else []), *experiments] for grid in _grids(path, typed, config_dir)]
    if "reference" not in typed and {"model", "resampler"} & set(typed):  # the file's reference may be replaced
        named = [name for grid in grids for group in ("model", "resampler") for name in grid.get(group, [])]
        grids = [grid if grid.get("reference", [None])[0] in named else grid | {"reference": [None]} for grid in grids]
    return grids or [typed]


def _grids(path: Path, typed: Choices, config_dir: Path | None) -> list[Choices]:
    content, known = read_yaml(path), [*NOT_KEYS, *GROUPS, *root_config()[0]]
    for key in content:
        if key.partition(".")[0] not in known:
            raise Refusal(f'There is no key "{key}", which {path} has. {did_you_mean(key, known)}')
    common = choices_of_config({key: content[key] for key in content if key not in NOT_KEYS})
    common |= _lines([content.get("common", "")], f"{path}: common")[0]
    data = _lines(content.get("data", []), f"{path}: data")
    methods = [*map(choices_of_config, content.get("runs", [])), *_lines(content.get("sweep", []), f"{path}: sweep")]
    return [
        _overridden(common | line | method, words, config_dir)
        for line, words in _chosen(data, typed)
        for method in methods or [{}]
    ]


def _lines(lines: Any, where: str) -> list[Choices]:
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise Refusal(
            f"{where} must hold words such as model=knn. Start each line of data and sweep with `- `, and put quotes "
            "around a whole line that has `: ` in it."
        )
    found = []
    for line in lines:
        try:
            found.append(read_overrides(shlex.split(line), sweep=True))
        except Refusal as refusal:
            raise Refusal(f"{where}, line `{line}`: {refusal}") from refusal
        except ValueError as error:
            raise Refusal(f'{where}, line `{line}`: a quote is not closed. Write as in a shell: "Bob\'s".') from error
    return found


def _chosen(data: list[Choices], typed: Choices) -> list[tuple[Choices, Choices]]:
    """The lines of data to run, each with the typed words for it.

    A data set that the user names takes its own lines, and the first line if it has none.
    """
    names = typed.get("dataset", ["file"] if "dataset.path" in typed else [])
    if not data or not names:
        return [(line, typed) for line in data or [{}]]
    chosen = []
    for name in names:
        own = [line | {"dataset": [name]} for line in data if name in line.get("dataset", [])]
        chosen += [(line, typed | {"dataset": [name]}) for line in own or data[:1]]
    return chosen


def _overridden(given: Choices, typed: Choices, config_dir: Path | None) -> Choices:
    """Settings that were meant for an option do not pass to the one that the user names in its place."""
    replaced = [group for group in GROUPS if group in typed and typed[group] != given.get(group, typed[group])]
    kept = {key: values for key, values in given.items() if key.partition(".")[0] not in replaced} | typed
    for group in ("representation", "resampler"):
        if "model" in replaced and group not in kept:  # the new model names its own, which may lack a setting
            named = [option_defaults("model", model, config_dir)[1] for model in typed["model"]]
            options = [(root_config()[1] | others)[group] for others in named]
            keys = {f"{group}.{key}" for option in options for key in option_defaults(group, option, config_dir)[0]}
            kept = {key: kept[key] for key in kept if not key.startswith(f"{group}.") or key in keys or key in typed}
    return kept


def fit_choices(typed: Choices, has_config: bool = False) -> Choices:
    """The choices of `fit`, which is a run that saves its model: the blend, unless an experiment names others."""
    model = {} if has_config or "experiment" in typed else {"model": ["blend"]}
    return {"dataset": ["file"], "save": [True], **model, **typed}

"""Read `key=value` words. Hydra's grammar reads the values, except those that are the user's own text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from skewlab.composing.options import GROUPS, option_names
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.options import USER_KEYS
from skewlab.pipeline.decision import Decision
from skewlab.runs.methods import NOT_PARAMETERS

Choices = dict[str, list[Any]]
"""For each key, the values to sweep over."""

LISTS = [f"dataset.{key}" for key, default in USER_KEYS.items() if default == []] + [
    "scores",
    "by",
    "dataset.rename",
    "rename",
]
NUMBERS_OR_COLUMNS = ["decision.miss_cost", "decision.false_alarm_cost"]
WHOLE_TEXT = [
    "out",
    "reference",
    "label",
    "dataset.target",
    "dataset.sheet",
    "dataset.separator",
    "dataset.decimal",
    "split.column",
]
PATHS = ["dataset.path", "split.path"]
READING = [
    f"dataset.{key}" for key in ("sheet", "header", "skip", "separator", "decimal", "date_order", "missing", "rename")
]
SWEPT_TEXT = [*GROUPS, "experiment", "dataset.positive", *PATHS]


def read_overrides(words: Sequence[str], sweep: bool) -> Choices:
    """The values of each key. The last word for a key wins; several values need `sweep`."""
    choices = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals or not key.lstrip("+"):
            remedy = f"Set dataset.path={word}" if Path(word).exists() else "Put quotes around a value that has spaces"
            raise Refusal(f'"{word}" is not of the form key=value. {remedy}.')
        key = key.lstrip("+")
        choices[key] = _values(key, text, sweep)
        if len(choices[key]) > 1 and not sweep:
            raise Refusal(f"{word} has several values. To sweep over them, add -m.")
    return choices


def read_keywords(keywords: Mapping[str, Any]) -> Choices:
    """The same for Python's keywords: `seed=1`, `split__column="At"`, `decision={"rule": "gmean"}`, `drop="Phone"`.

    A list of a group's options is a sweep, and a key of `dataset` needs no prefix.
    """
    choices: Choices = {}
    for name, value in keywords.items():
        key = f"dataset.{name}" if name in USER_KEYS else name.replace("__", ".")
        value = vars(value) if isinstance(value, Decision) else fspath(value) if isinstance(value, PathLike) else value
        if isinstance(value, Mapping) and "." not in key:
            nested = {key if part == "name" and key in GROUPS else f"{key}.{part}": value[part] for part in value}
            choices |= read_keywords(nested)
        elif key in (*GROUPS, "experiment"):
            choices[key] = list(value) if isinstance(value, list | tuple) else [value]
            if not all(isinstance(option, str) for option in choices[key]):
                raise Refusal(
                    f"{key} takes the name of an option, or a YAML file. Give an estimator to SkewClassifier."
                )
        elif key in LISTS:
            choices[key] = _values(key, value, False) if isinstance(value, str) else [list(map(str, _listed(value)))]
        else:
            choices[key] = [np.asarray(value).tolist() if isinstance(value, np.generic | tuple) else value]
    return choices


def reading_options(choices: Choices, command: str, also: Sequence[str] = ()) -> dict[str, Any]:
    """The keys of `READING` and `also`, without `dataset.`, for a command that reads new rows for a saved model."""
    keys = [*READING, *also]
    options = {key.removeprefix("dataset."): values[0] for key, values in choices.items()}
    for key in options.keys() - {key.removeprefix("dataset.") for key in keys}:
        raise Refusal(f'{command} has no key "{key}". {did_you_mean(f"dataset.{key}", keys)}')
    return options


def choices_of_config(config: Mapping[str, Any]) -> Choices:
    """The overrides that give a stored config again."""
    choices = {}
    for key, value in config.items():
        if not isinstance(value, dict):
            choices[key] = [value]
            continue
        if key in GROUPS:
            choices[key] = [value.get("file") or value.get("name")]
        tuned = value.get("search", ()) if config.get("tune", {}).get("trials") else ()
        settable = USER_KEYS if key == "dataset" else set(value) - {*NOT_PARAMETERS, *tuned}
        choices |= {f"{key}.{name}": [item] for name, item in value.items() if name in settable}
    return {key: values for key, values in choices.items() if key != "out"}


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, Iterable) else [value]


def _values(key: str, text: str, sweep: bool) -> list[Any]:
    if text == "null" and key not in GROUPS:
        return [[] if key in LISTS else None]
    if key in LISTS:
        items = text[1:-1] if text[:1] + text[-1:] == "[]" else text
        return [[_unquoted(item.strip()) for item in _unquoted(items).split(",") if item.strip()]]
    names_column = key in NUMBERS_OR_COLUMNS and not re.fullmatch(r"(range|choice)\(.*|[-+\d.,_ ][-+\d.,_ eE]*", text)
    if key in WHOLE_TEXT or key.startswith("names.") or names_column:
        return [_unquoted(text)]
    if key in SWEPT_TEXT and not text.startswith(("glob(", "choice(")):
        whole = (not sweep and key not in GROUPS) or _unquoted(text) != text or (key in PATHS and Path(text).exists())
        return [_unquoted(text)] if whole else list(dict.fromkeys(_unquoted(one.strip()) for one in text.split(",")))
    if re.fullmatch(r"true|false|0|[1-9][0-9]*", text):  # the usual values, without the wait for Hydra's parser
        return [json.loads(text)]
    return _parsed_by_hydra(key, text)


def _parsed_by_hydra(key: str, text: str) -> list[Any]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.core.override_parser.types import Glob
    from hydra.errors import HydraException

    try:
        override = OverridesParser.create().parse_override(f"key={text}")
        pattern = override.value()
        if isinstance(pattern, Glob):
            return [name for name in pattern.filter(option_names(key)) if name != "file"]
        return list(override.sweep_iterator()) if override.is_sweep_override() else [override.value()]
    except HydraException as error:
        raise Refusal(
            f'Cannot read the value in "{key}={text}". Give a number, a word, or a list such as [1,2].'
        ) from error


def _unquoted(text: str) -> str:
    """Without the second pair of quotes that people who know Hydra put around text."""
    is_quoted = re.fullmatch(r"'[^']*'|\"[^\"]*\"", text)
    return text[1:-1] if is_quoted else text

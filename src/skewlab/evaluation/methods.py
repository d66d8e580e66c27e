"""Tell methods and tasks apart, and give each a short name."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class Task(NamedTuple):
    """A data set under one protocol. Only methods on the same task are compared fold by fold."""

    dataset: str
    split: str
    settings: tuple[str, ...]


class Method(NamedTuple):
    """What is compared. Its seeds count as further repeats."""

    representation: str
    resampler: str
    model: str
    settings: tuple[str, ...]


def identify(run: Mapping[Any, Any]) -> tuple[Task, Method]:
    """The task and the method of a run, given its values of `RUN_COLUMNS`."""
    settings = sorted(filter(None, re.split(r"\s+(?=[\w.+~]+=)", run["variant"] or "")))
    of_task = tuple(setting for setting in settings if setting.startswith(("dataset.", "split.")))
    of_method = tuple(setting for setting in settings if setting not in of_task)
    return (
        Task(run["dataset"], run["split"], of_task),
        Method(run["representation"], run["resampler"], run["model"], of_method),
    )


def task_name(task: Task, tasks: Iterable[Task]) -> str:
    """The data set's name, with what sets this task apart from others on the same data set."""
    siblings = [other for other in tasks if other.dataset == task.dataset]
    split = [task.split] if any(other.split != task.split for other in siblings) else []
    return _named(task.dataset, split + _own(task.settings, [other.settings for other in siblings]))


def method_name(method: Method, methods: Sequence[Method]) -> str:
    """A name such as `knn+smote`, with what sets it apart from the other methods."""
    settings = _own(method.settings, [other.settings for other in methods])
    return _named(f"{_model(method, methods)}+{method.resampler}", settings)


def sides(method: Method, methods: Sequence[Method]) -> dict[str, str]:
    """A method's name in two halves, under the keys `resampler` and `model`."""
    settings = _own(method.settings, [other.settings for other in methods])
    of_resampler = [setting for setting in settings if setting.startswith("resampler.")]
    of_model = [setting for setting in settings if setting not in of_resampler]
    return {"resampler": _named(method.resampler, of_resampler), "model": _named(_model(method, methods), of_model)}


def _model(method: Method, methods: Sequence[Method]) -> str:
    varies = any(other.model == method.model and other.representation != method.representation for other in methods)
    return f"{method.model} on {method.representation}" if varies else method.model


def _own(settings: tuple[str, ...], everyones: list[tuple[str, ...]]) -> list[str]:
    return [setting for setting in settings if not all(setting in others for others in everyones)]


def _named(name: str, extras: list[str]) -> str:
    return f"{name} ({' '.join(extras)})" if extras else name

"""Tell methods and tasks apart, and give each a short name."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.identity import RunIdentity

Names = Mapping[str, str]
"""The display name of a data set, a resampler, a model or a `model+resampler`."""

NO_NAMES: Names = {}
NO_THRESHOLDS = "thresholds=false"


class Task(NamedTuple):
    """A data set under one protocol. Only methods on the same task are compared fold by fold."""

    dataset: str
    split: str
    settings: tuple[str, ...]


class Method(NamedTuple):
    """What is compared. Its seeds count as further repeats, and in its name the user's `label` stands for settings."""

    representation: str
    resampler: str
    model: str
    settings: tuple[str, ...]
    label: str = ""


def identify(run: Mapping[Any, Any]) -> tuple[Task, Method]:
    """The task and the method of a run, given its identity or a row of its results."""
    identity = run if isinstance(run, RunIdentity) else RunIdentity.from_row(run)
    of_task = [setting for setting in identity.settings if setting.key.startswith(("dataset.", "split."))]
    of_method = [setting for setting in identity.settings if setting not in of_task]
    return (
        Task(identity.dataset, identity.split, tuple(map(str, of_task))),
        Method(identity.representation, identity.resampler, identity.model, tuple(map(str, of_method))),
    )


def task_name(task: Task, tasks: Iterable[Task], names: Names = NO_NAMES) -> str:
    """The data set's name, with what sets this task apart from others on the same data set."""
    siblings = [other for other in tasks if other.dataset == task.dataset]
    split = [task.split] if any(other.split != task.split for other in siblings) else []
    return _named(names.get(task.dataset, task.dataset), split + _distinctive(task.settings, siblings))


def method_name(method: Method, methods: Sequence[Method], names: Names = NO_NAMES) -> str:
    """A name such as `knn+smote`, with what sets it apart from the other methods."""
    words = {word for side in ("model", "resampler") for word in _qualifiers(method, methods, side)}
    ordered = sorted(words, key=lambda word: (word != method.label, word))
    whole = names.get(f"{method.model}+{method.resampler}")
    if whole:
        return _named(_with_representation(whole, method, methods), ordered)
    halves = _halves(method, methods, names)
    return _named(f"{halves['model']}+{halves['resampler']}", ordered)


def sides(method: Method, methods: Sequence[Method], names: Names = NO_NAMES) -> dict[str, str]:
    """A method's name in two halves, under the keys `resampler` and `model`."""
    halves = _halves(method, methods, names)
    return {side: _named(name, _qualifiers(method, methods, side)) for side, name in halves.items()}


def check_names(names: Names, identities: Sequence[RunIdentity], typed: Collection[str]) -> None:
    """Refuse a display name that would make two things look alike, or one `typed` for something that was not run."""
    kinds = [{run[column] for run in identities} for column in ("dataset", "resampler", "model")]
    kinds.append({f"{run.model}+{run.resampler}" for run in identities})
    known = sorted(set().union(*kinds))
    for key, name in names.items():
        if key in typed and key not in known:
            raise Refusal(f'"{key}" is given a display name, but no run has it. {did_you_mean(key, known)}')
        if not isinstance(name, str) or not name.strip():
            raise Refusal(f'The display name of "{key}" is {name!r}. Give it some text.')
    for kind in kinds:
        for name, uses in Counter(names.get(key, key) for key in kind).items():
            if uses > 1:
                raise Refusal(f'Two methods or data sets would both be shown as "{name}". Give each its own name.')


def _halves(method: Method, methods: Sequence[Method], names: Names) -> dict[str, str]:
    model = _with_representation(names.get(method.model, method.model), method, methods)
    return {"resampler": names.get(method.resampler, method.resampler), "model": model}


def _qualifiers(method: Method, methods: Sequence[Method], side: str) -> list[str]:
    """What sets a method's resampler, or the rest of it, apart."""
    own = [
        one for one in _distinctive(method.settings, methods) if one.startswith("resampler.") == (side == "resampler")
    ]
    if NO_THRESHOLDS in own:  # it changes no score that both have
        others = tuple(setting for setting in method.settings if setting != NO_THRESHOLDS)
        if all(other[:4] != (*method[:3], others) for other in methods):
            own.remove(NO_THRESHOLDS)
    if not (own and method.label):
        return own
    namesakes = [other for other in methods if getattr(other, side) == getattr(method, side)]
    varying = _distinctive(own, [other for other in namesakes if other.label == method.label])
    unlabelled = {setting for other in namesakes if not other.label for setting in other.settings}
    return [method.label, *(setting for setting in own if setting in varying or setting in unlabelled)]


def _with_representation(name: str, method: Method, methods: Sequence[Method]) -> str:
    varies = any(other.model == method.model and other.representation != method.representation for other in methods)
    return f"{name} on {method.representation}" if varies else name


def _distinctive(settings: Sequence[str], everyone: Sequence[Task | Method]) -> list[str]:
    """The settings that not everyone has."""
    return [setting for setting in settings if not all(setting in other.settings for other in everyone)]


def _named(name: str, extras: list[str]) -> str:
    return f"{name} ({' '.join(extras)})" if extras else name

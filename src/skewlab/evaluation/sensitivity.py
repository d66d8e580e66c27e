"""Find the numbers that a sweep varies, and line up the cells that differ in one of them alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from skewlab.evaluation.grid import Cell, Grid
from skewlab.evaluation.methods import Method, Task, method_name, task_name

Value = float | None


@dataclass
class Sensitivity:
    """The cells along one key.

    Attributes
    ----------
    curves
        By the names that task and method have without the key, and then by its value, in rising order. None is `null`.
    defaults
        For each method, the key's default, whether or not that was run; absent if the results do not tell.
    """

    curves: dict[tuple[str, str], dict[Value, Cell]] = field(default_factory=dict)
    defaults: dict[str, Value] = field(default_factory=dict)


def sensitivities(grid: Grid) -> dict[str, Sensitivity]:
    """For each key that has several numeric values with all else the same, the cells along it."""
    parts: list[Task | Method] = [*grid.tasks.values(), *grid.methods.values()]
    keys = dict.fromkeys(setting.partition("=")[0] for part in parts for setting in part.settings)
    found = {key: _along(grid, key) for key in keys}
    return {key: sensitivity for key, sensitivity in found.items() if sensitivity.curves}


def _along(grid: Grid, key: str) -> Sensitivity:
    lines: dict[tuple[Task, Method], dict[Value, Cell]] = defaultdict(dict)
    defaults: dict[Method, Any] = {}
    for (task_key, method_key), cell in grid.cells.items():
        if not cell.finished or not cell.runs:
            continue
        run = cell.runs[0]
        value = run.config.setting(key, default="")
        if not _is_number_or_null(value):
            continue
        task, method = grid.tasks[task_key], grid.methods[method_key]
        task = task._replace(settings=_without(task.settings, key))
        method = method._replace(settings=_without(method.settings, key), label="")
        lines[task, method][value] = cell
        if key not in dict(run.identity.settings):
            defaults[method] = value
        elif key in run.details.get("defaults", {}):
            defaults[method] = run.details["defaults"][key]
    lines = {line: cells for line, cells in lines.items() if len(cells) > 1}
    tasks, methods = [task for task, _ in lines], list(dict.fromkeys(method for _, method in lines))
    names, found = {method: method_name(method, methods, grid.names) for method in methods}, Sensitivity()
    for (task, method), cells in lines.items():
        order = sorted(cells, key=lambda value: (value is not None, value))
        found.curves[task_name(task, tasks, grid.names), names[method]] = {value: cells[value] for value in order}
        if method in defaults and _is_number_or_null(defaults[method]):
            found.defaults[names[method]] = defaults[method]
    return found


def _is_number_or_null(value: Any) -> bool:
    return value is None or type(value) in (int, float)


def _without(settings: tuple[str, ...], key: str) -> tuple[str, ...]:
    return tuple(setting for setting in settings if not setting.startswith(f"{key}="))

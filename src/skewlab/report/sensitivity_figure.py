"""The metric against a number that a sweep varies."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from skewlab.data.words import sentences
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.sensitivity import Sensitivity, Value
from skewlab.report.canvas import FAINT, INK, Chart, Sheet, color, short
from skewlab.report.wording import SCORE_NAMES

MOST_TASKS = 11
MOST_TICKS = 7
LOG_SCALE = 30  # the ratio of the largest value to the smallest, from which the axis is logarithmic

Panel = dict[str, dict[Value, float]]
"""For each method, the mean score at each value."""


def sensitivity_chart(grid: Grid, key: str, sensitivity: Sensitivity) -> Chart:
    """A line for each method, in a panel for each data set and one for their mean."""
    by_task: dict[str, Panel] = defaultdict(dict)
    for (task, method), cells in sensitivity.curves.items():
        by_task[task][method] = {value: cell.mean[grid.metric] for value, cell in cells.items()}
    methods = list(dict.fromkeys(method for _, method in sensitivity.curves))
    panels = dict(by_task) if len(by_task) <= MOST_TASKS else {}
    if len(by_task) > 1:
        panels = {"Mean of the data sets": _mean(list(by_task.values()), methods), **panels}
    defaults = list(dict.fromkeys(sensitivity.defaults.values()))
    numbers = [default for default in defaults if default is not None]
    has_null = any(None in cells for cells in sensitivity.curves.values())
    legend = {short(method, 60): Line2D([], [], color=color(number)) for number, method in enumerate(methods)}
    if numbers:
        legend[f"default: {', '.join(f'{number:g}' for number in numbers)}"] = Line2D([], [], color=INK, ls="--", lw=1)
    if has_null:
        legend["default: null" if None in defaults else "null"] = Line2D([], [], color=FAINT, ls=":")
    sheet = Sheet(len(panels), 3, (2.4 if len(panels) > 1 else 4.2, 2), keys=list(legend))
    for axes, (title, panel) in zip(sheet.panels, panels.items(), strict=True):
        sheet.label(axes, title, short(key), short(SCORE_NAMES[grid.metric]))
        _draw(axes, panel, methods, numbers)
    sheet.legend(list(legend.values()))
    caption = sentences(
        f"Mean {SCORE_NAMES[grid.metric]} over the test folds against {key}.",
        "The dashed line is the default." if numbers else "",
        "A dotted line is the score with null." if has_null else "",
        "The default is null, which was not run." if None in defaults and not has_null else "",
    )
    return Chart("sensitivity", caption, sheet.figure)


def _mean(panels: list[Panel], methods: list[str]) -> Panel:
    """Each method's mean over its data sets, at the values that all of those have."""
    means = {}
    for method in methods:
        lines = [panel[method] for panel in panels if method in panel]
        shared = [value for value in lines[0] if all(value in line for line in lines)]
        means[method] = {value: float(np.mean([line[value] for line in lines])) for value in shared}
    return means


def _draw(axes: Axes, panel: Panel, methods: list[str], defaults: list[float]) -> None:
    shown = set(defaults)
    for method, line in panel.items():
        points = {value: score for value, score in line.items() if value is not None}
        shade = color(methods.index(method))
        axes.plot(list(points), list(points.values()), color=shade, marker="o", markersize=3)
        if None in line:
            axes.axhline(line[None], color=shade, linestyle=":")
        shown |= set(points)
    for default in defaults:
        axes.axvline(default, color=INK, linestyle="--", linewidth=1)
    if shown and 0 < LOG_SCALE * min(shown) <= max(shown):
        axes.set_xscale("log")
        axes.minorticks_off()
    ticks = sorted(shown)[:: 1 + len(shown) // (MOST_TICKS + 1)]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])

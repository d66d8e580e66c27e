"""What the page shows of each data set."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from skewlab.evaluation.comparisons import NO_RESAMPLER, choose_reference
from skewlab.evaluation.curves import confusion
from skewlab.evaluation.grid import Cell, Grid
from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.ranking import against_leader
from skewlab.pipeline.predictions import Predictions
from skewlab.report import fit_figures, score_figures
from skewlab.report.analysis import Analysis
from skewlab.report.answer import on_task
from skewlab.report.canvas import COLORS, Chart
from skewlab.report.caveats import against_chance
from skewlab.report.importance import how_to_drop, mean_importance, standing_out
from skewlab.report.table import Entry, Table

# With more tasks than this, a section starts closed, and shows each kind of detail for its best method alone.
FEW_TASKS = 3
MOST_DETAILED = 6
MOST_CLASSES_FOR_ALL = 6
MOST_CLASSES_DRAWN = 30


@dataclass
class Section:
    """One task's part of the page. Methods come best first."""

    task: str
    about: dict[str, Any]
    verdict: list[str]
    best: str
    classes: list[str]
    decision: list[str]
    facts: Table
    matrices: dict[str, np.ndarray] = field(default_factory=dict)
    charts: dict[str, Chart] = field(default_factory=dict)
    drop: str = ""


def section(analysis: Analysis, task: str) -> Section:
    """Gather and draw what is known of one task. A page that leads with a rule has only that confusion matrix."""
    grid, by_rule = analysis.grid, analysis.own_model.outcomes if analysis.own_model else None
    row, about = grid.row(task), grid.dataset(task)
    order = dict.fromkeys([*against_leader(grid, task).index, *row])
    cells = {method: row[method] for method in order if row[method].finished}
    best = next(iter(cells), "")
    # What the flags catch is no achievement if the model does not beat chance.
    report = analysis.decisions(task, best) if best and not grid.no_better_than_chance(task) else None
    classes = [name for cell in cells.values() for tested in cell.tested for name in tested.classes]
    made = Section(
        task,
        about,
        [*against_chance(grid, [task]), *on_task(grid, task)],
        best,
        list(dict.fromkeys(classes)),
        report.in_use() if report and report.outcomes.calibrated else [],
        _facts(cells),
    )
    charts = [*_from_predictions(grid, cells, made, by_rule), *_from_fits(grid, cells, made)]
    made.charts = {chart.name: chart for chart in charts}
    return made


def _from_predictions(grid: Grid, cells: dict[str, Cell], made: Section, by_rule: Outcomes | None) -> Iterator[Chart]:
    tables = {method: cell.tested for method, cell in cells.items() if cell.tested}
    if not tables:
        return
    drawn = list(tables)[: len(COLORS)]
    # A method keeps its color from one data set to the next, as long as there are enough colors.
    palette = list(grid.methods) if len(grid.methods) <= len(COLORS) else drawn
    colors = [palette.index(method) for method in drawn]
    chart = score_figures.curves({method: tables[method] for method in drawn}, colors)
    if len(drawn) < len(tables):
        chart.caption += f" The best {len(drawn)} of {len(tables)} methods are drawn."
    yield chart
    if by_rule:
        if len(made.classes) <= MOST_CLASSES_DRAWN:
            yield score_figures.confusion_matrix("The decision rule", by_rule.confusion(), by_rule.classes)
        return
    counted = list(tables) if len(made.classes) <= MOST_CLASSES_FOR_ALL else drawn[:1]
    made.matrices = {method: sum(map(_own_confusion, tables[method]), np.array(0)) for method in counted}
    if len(made.classes) <= MOST_CLASSES_DRAWN:
        yield score_figures.confusion_matrix(drawn[0], made.matrices[drawn[0]], made.classes)


def _own_confusion(tested: Predictions) -> np.ndarray:
    return confusion(tested.labels, tested.decisions["own"], len(tested.classes))


def _from_fits(grid: Grid, cells: dict[str, Cell], made: Section) -> Iterator[Chart]:
    for method in _recorded(cells, "importance", most=1):
        importances = mean_importance(cells[method].folds)
        if len(importances):
            if column := standing_out(importances):
                made.drop = how_to_drop(cells[method].runs[0], column)
            yield fit_figures.importance(method, importances)
    labelled = {method: cell for method, cell in cells.items() if grid.methods[method].label}
    side, name, _ = choose_reference(grid)
    references = {method: cell for method, cell in cells.items() if getattr(grid.methods[method], side) == name}
    drawers = {
        "history": fit_figures.training,
        "images": fit_figures.images,
        "projection": fit_figures.projection,
        "class_weights": fit_figures.class_weights,
        "losses": fit_figures.losses,
    }
    for key, draw in drawers.items():
        best = _recorded(cells, key, most=MOST_DETAILED if len(grid.tasks) <= FEW_TASKS else 1)
        if recorded := _recorded(references, key, most=1) | best | _recorded(labelled, key, most=1):
            yield draw(recorded)


def _recorded(cells: dict[str, Cell], key: str, most: int) -> fit_figures.Recorded:
    """What the folds recorded under a key, for the best few methods that have it."""
    found: fit_figures.Recorded = {}
    for method, cell in cells.items():
        values = [_losses(fold) if key == "losses" else fold.get(key) for fold in cell.folds]
        if any(values) and len(found) < most:
            found[method] = [value for value in values if value]
    return found


def _losses(fold: dict[str, Any]) -> dict[str, list[float]]:
    series: dict[str, Any] = {}
    for part in ("resampler", "model"):
        if losses := (fold.get(part) or {}).get("losses"):
            series |= losses if isinstance(losses, dict) else {part: losses}
    return {name: values for name, values in series.items() if isinstance(values, list) and values}


def _facts(cells: dict[str, Cell]) -> Table:
    rows = []
    for method, cell in cells.items():
        facts = defaultdict(list)
        for fold in cell.folds:
            recorded = {part: fold.get(part) for part in ("resampler", "model")}
            if cell.identity["resampler"] != NO_RESAMPLER:
                recorded["rows after resampling"] = fold.get("resampled_counts")
            for name, value in _scalars(recorded):
                facts[name].append(value)
        rows += [[Entry(method), Entry(name), Entry(_over_folds(values))] for name, values in facts.items()]
    caption = "Numbers that differ between the folds are given as their mean and range."
    return Table("What the methods recorded", caption, ["Method", "Name", "Value"], rows, labels=3)


def _scalars(facts: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in facts.items():
        if name == "losses" or value is None:
            continue
        if isinstance(value, dict):
            yield from _scalars(value, f"{prefix}{name} / ")
        elif not isinstance(value, list):
            yield f"{prefix}{name}", value
        elif 0 < len(value) <= 8:
            yield f"{prefix}{name}", ", ".join(map(_plain, value))


def _over_folds(values: list[Any]) -> str:
    distinct = list(dict.fromkeys(map(_plain, values)))
    if len(distinct) > 1 and all(type(value) in (int, float) or isinstance(value, np.number) for value in values):
        return f"{_plain(np.mean(values))} ({_plain(min(values))} to {_plain(max(values))})"
    return "; ".join([*distinct[:3], "…"] if len(distinct) > 3 else distinct)


def _plain(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.0f}"
    return f"{value:,}" if type(value) is int else str(value)

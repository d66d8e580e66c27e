"""The self-contained page, and its figures as PDF."""

from collections import defaultdict

from skewlab.data.words import count, listing
from skewlab.evaluation.grid import Grid
from skewlab.files.writing import Files
from skewlab.report import score_figures
from skewlab.report.analysis import Analysis
from skewlab.report.answer import opening
from skewlab.report.canvas import Chart, add_heading, house_style, pdf
from skewlab.report.decision import DecisionReport
from skewlab.report.decision_figures import decision_charts
from skewlab.report.descriptive import dataset_table, times_table
from skewlab.report.main_table import main_table
from skewlab.report.model_check import ModelCheck
from skewlab.report.overview import overview
from skewlab.report.rendering import render
from skewlab.report.sections import FEW_TASKS, Section, section
from skewlab.report.sensitivity_figure import sensitivity_chart
from skewlab.report.significance import friedman_table, rank_table, threshold_tables
from skewlab.report.summary import MAIN_SCORES, interval_table, runs_table
from skewlab.report.table import Entry, Table, number
from skewlab.report.wording import score_name

MOST_NOTES = 200


def page_files(analysis: Analysis, figures: bool = True) -> dict[str, str | bytes]:
    """`report.html` and, with `figures`, the files of `figures/`, by name."""
    grid = analysis.grid
    with house_style():
        lead = overview(analysis)
        sections = [section(analysis, task) for task in grid.tasks]
        boxes, diagrams = _box_plots(grid), _diagrams(analysis)
        curves = [sensitivity_chart(grid, key, found) for key, found in analysis.sensitivities.items()]
        if len(curves) > 1:
            for page_number, chart in enumerate(curves, 1):
                chart.page = page_number
        files = _by_file([*(lead.charts if lead else []), *boxes, *diagrams, *curves], sections)
        page = render(
            "page.html",
            overview=lead,
            grouped=[] if lead else _grouped(analysis),
            title=listing(list(dict.fromkeys(task for task, _ in grid.cells)), 4),
            size=f"{count(len(grid.tasks), 'data set')}, {count(len(grid.methods), 'method')}",
            metric=score_name(grid, grid.metric),
            answer=opening(analysis),
            scores=_score_tables(analysis),
            descriptive=[dataset_table(grid), times_table(grid)] if analysis.is_sweep else [],
            boxes=boxes,
            diagrams=diagrams,
            sensitivities=curves,
            tests=_test_tables(analysis),
            notes=_notes(grid),
            sections=sections,
            few_tasks=len(sections) <= FEW_TASKS,
            compared=len(grid.methods) > 1,
            about=grid.about,
        )
        return {"report.html": page, **{file: pdf(charts) for file, charts in files.items() if figures}}


def evaluation_files(check: ModelCheck, command: str) -> Files:
    """The same of an evaluation."""
    with house_style():
        charts = decision_charts(check.report)
        values = {"title": check.source, "check": check, "report": check.report, "charts": charts, "command": command}
        return {"report.html": render("evaluation.html", **values), **{chart.file: pdf([chart]) for chart in charts}}


def _grouped(analysis: Analysis) -> list[tuple[str, DecisionReport]]:
    """The best method on each task that has groups, with a heading."""
    grouped = analysis.decisions_with("groups").items()
    return [(f"{method} on {task}", found) for (task, method), found in grouped if method == analysis.grid.leader(task)]


def _by_file(overall: list[Chart], sections: list[Section]) -> dict[str, list[Chart]]:
    """The pages of each PDF; where there are several data sets, their charts get a page number and a heading."""
    files = defaultdict(list)
    for chart in overall:
        files[chart.file].append(chart)
    for one in sections:
        for chart in one.charts.values():
            files[chart.file].append(chart)
            if len(sections) > 1:
                chart.page = len(files[chart.file])
                add_heading(chart, one.task)
    return files


def _box_plots(grid: Grid) -> list[Chart]:
    if len(grid.methods) < 2 or not grid.scores:
        return []
    if len(grid.tasks) > 1:
        files = {"box_plots": grid.metric} | ({"box_plots_gmean": "gmean"} if grid.metric == "f1" else {})
        return [score_figures.box_plots(grid, name, [(task, files[name]) for task in grid.tasks]) for name in files]
    scores = [score for score in dict.fromkeys([grid.metric, *MAIN_SCORES]) if score in grid.scores]
    return [score_figures.box_plots(grid, "box_plots", [(task, score) for task in grid.tasks for score in scores[:6]])]


def _diagrams(analysis: Analysis) -> list[Chart]:
    """A critical-difference diagram for each group of methods."""
    metric, charts = analysis.grid.metric, []
    for within, ranking in analysis.rankings.get(metric, {}).items():
        if ranking.critical_difference > 0:
            charts.append(score_figures.critical_difference(ranking, metric, within, analysis.groups[within].members))
            if len(analysis.groups) > 1:
                charts[-1].page = len(charts)
                add_heading(charts[-1], within)
    return charts


def _score_tables(analysis: Analysis) -> dict[str, list[Table]]:
    """The tables that are `open` on the page, and those that are `folded` away."""
    grid = analysis.grid
    if not grid.scores or (len(grid.methods) == 1 and len(grid.tasks) > 1):
        return {"open": [runs_table(grid)], "folded": []}
    if len(grid.tasks) > 1:
        first, *others = analysis.score_tables.values()
        return {"open": [first], "folded": others}
    if len(grid.cells) == 1:
        every = _without_labels(interval_table(grid), 2)
        if analysis.own_model:
            every.title = "The scores that papers report"
            return {"open": [main_table(analysis)], "folded": [every]}
        return {"open": [every], "folded": []}
    every = _without_labels(runs_table(grid, analysis.scores), 1)
    every.title = "All scores"
    return {"open": [_without_labels(runs_table(grid), 1)], "folded": [every, _without_labels(interval_table(grid), 1)]}


def _test_tables(analysis: Analysis) -> dict[str, list[Table]]:
    grid = analysis.grid
    if len(grid.methods) < 2 or not grid.scores:
        return {"open": [], "thresholds": [], "folded": []}
    first, *others = analysis.test_tables.values()
    friedman = friedman_table(grid, analysis.groups, analysis.rankings)
    return {
        "open": rank_table(grid, analysis.groups, analysis.rankings[grid.metric], grid.metric) + first,
        "thresholds": threshold_tables(grid, analysis.threshold_comparisons),
        "folded": friedman + [table for tables in others for table in tables],
    }


def _without_labels(table: Table, labels: int) -> Table:
    """A table without its first columns, where those say the same in every row."""
    rows = [row[labels:] for row in table.rows]
    return Table(table.title, table.caption, table.header[labels:], rows, table.labels - labels)


def _notes(grid: Grid) -> Table:
    notes = [(*key, *note, folds) for key, cell in grid.cells.items() for note, folds in cell.notes.items()]
    notes.sort(key=lambda note: note[2] == "ok")
    rows = [
        [*map(Entry, words), Entry("") if words[2] == "skipped" else number(folds, "d")]
        for *words, folds in notes[:MOST_NOTES]
    ]
    caption = ""
    if len(notes) > MOST_NOTES:
        caption = f"The first {MOST_NOTES} of {len(notes):,} notes; results.csv has them all."
    return Table("Notes on folds", caption, ["Data set", "Method", "Status", "Note", "Folds"], rows, labels=4)

"""The top of the page for one model on a user's own table: the decision first, for a reader who is no statistician."""

from dataclasses import dataclass

from skewlab.data.words import listing, sentences
from skewlab.report.analysis import Analysis
from skewlab.report.canvas import Chart
from skewlab.report.caveats import caveats
from skewlab.report.decision import DecisionReport
from skewlab.report.decision_figures import decision_charts
from skewlab.report.importance import mean_importance


@dataclass
class Overview:
    """The sentences, figures and tables that lead the page."""

    report: DecisionReport
    is_useful: bool
    sentences: list[str]
    charts: list[Chart]


def overview(analysis: Analysis) -> Overview | None:
    """None for a page that compares methods, is about a data set of the catalogue, or has no decision rule."""
    grid, report = analysis.grid, analysis.own_model
    if not report:
        return None
    (((task, _), cell),) = grid.cells.items()
    is_useful = not grid.no_better_than_chance(task)
    if is_useful:
        importance = mean_importance(cell.folds)
        columns = list(importance.index[importance > 0][:3])
        main = f"The most important {'columns are' if len(columns) > 1 else 'column is'} {listing(columns)}."
        said = [*report.in_use(), report.cost_sentence(), main if columns else ""]
    else:
        warning = "This model does not beat chance, so do not act on what it flags."
        said = [warning, sentences(report.instruction(), *report.against_chance()), report.cost_sentence()]
    said += [*report.gap_sentences(), *caveats(grid)]
    return Overview(report, is_useful, list(filter(None, said)), decision_charts(report))

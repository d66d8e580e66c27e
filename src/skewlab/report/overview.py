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
    grid = analysis.grid
    if len(grid.cells) > 1 or not grid.scores:
        return None
    (((task, method), cell),) = grid.cells.items()
    report = analysis.decisions(task, method)
    if not cell.runs or not cell.runs[0].config.get("dataset", {}).get("path"):
        return None
    if not report or not report.outcomes.calibrated:
        return None
    is_useful = not grid.no_better_than_chance(task)
    first, *others = report.against_chance()
    if is_useful:
        lift = cell.runs[0].details.get("decision", {}).get("lift", "")
        importance = mean_importance(cell.folds)
        columns = list(importance.index[importance > 0][:3])
        main = f"The model leans most on {listing(columns)}." if columns else ""
        said = [sentences(report.instruction(), first), sentences(*others, lift), report.cost_sentence(), main]
    else:
        warning = "This model does not beat chance, so do not act on what it flags."
        said = [warning, sentences(report.instruction(), first, *others), report.cost_sentence()]
    said += [*report.gap_sentences(), *caveats(grid)]
    return Overview(report, is_useful, list(filter(None, said)), decision_charts(report))

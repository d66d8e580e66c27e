"""The table that the terminal and `summary.md` give. For a model of the user's own table, its rule's figures."""

from skewlab.data.words import sentences
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.promise import OF_RANKING, PROMISED
from skewlab.report.analysis import Analysis
from skewlab.report.decision import DecisionReport, with_interval
from skewlab.report.summary import runs_table
from skewlab.report.table import Entry, Table
from skewlab.report.wording import SCORE_NAMES, macro_note, protocol


def main_table(analysis: Analysis) -> Table:
    """Models that are saved for the user's own table do not use the threshold of 0.5, so its scores are left out."""
    grid, report = analysis.grid, analysis.own_model
    if report:
        return _rule_table(grid, report)
    is_for_use = all(run.config.save and run.config.has_own_table for cell in grid.cells.values() for run in cell.runs)
    return runs_table(grid, without=["f1", "gmean"] if is_for_use else [])


def _rule_table(grid: Grid, report: DecisionReport) -> Table:
    means, own = grid.estimates(*next(iter(grid.cells))).intervals, list(grid.about.get("own_scores", ()))
    scores = report.outcomes.intervals | {name: means[name] for name in [*OF_RANKING, *own] if name in means}
    scores |= {name: score for name, score in report.promise.expected.items() if name not in report.promise.revised}
    shown = [name for name in [*PROMISED, *own] if name in scores]
    rows = [[Entry(SCORE_NAMES[name]), *map(Entry, with_interval(name, scores[name]))] for name in shown]
    header, promised = ["Score", "Value", "95% interval"], report.promise.expected
    if report.promise.revised:
        header = ["Score", "Test folds", "95% interval", "Saved model", "95% interval"]
        for name, row in zip(shown, rows, strict=True):
            row += map(Entry, with_interval(name, promised[name]) if name in report.promise.revised else ("", ""))
    caption = sentences(
        "On the test rows. AUC and PR-AUC are means over the folds, and like the Brier score use no threshold.",
        report.threshold_note(),
        macro_note(grid, shown),
        protocol(grid),
    )
    return Table("Scores", caption, header, rows)

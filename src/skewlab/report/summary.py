"""The tables of scores."""

import numpy as np
import pandas as pd

from skewlab.evaluation.grid import Cell, Grid, sign
from skewlab.evaluation.paired import corrected_t
from skewlab.evaluation.ranking import Ranking
from skewlab.evaluation.record import RUN_COLUMNS, SCORES, Record
from skewlab.report.table import Entry, Table, number
from skewlab.report.wording import SCORE_NAMES, count, legend, listing, marks, protocol, sentences

MAIN_SCORES = ["f1", "gmean", "auc", "pr_auc", "f1_tuned", "gmean_tuned"]


def summarise(record: Record) -> pd.DataFrame:
    """What `summary.csv` holds: a row for each run, with its seeds pooled and listed in `seed`.

    `folds` counts the finished folds and `failed` the others; `status` is `failed` if any fold did.
    """
    return summary_frame(Grid(record))


def summary_frame(grid: Grid) -> pd.DataFrame:
    """`summarise`, from a grid."""
    rows = [
        {
            **cell.identity,
            "seed": " ".join(map(str, cell.seeds)),
            "status": "skipped" if cell.skipped else "failed" if cell.failed else "ok",
            "folds": len(cell.finished),
            "failed": len(cell.failed),
            "fell_back": cell.fell_back,
            "mark": marks(cell),
            **{f"{score}_mean": cell.mean[score] for score in SCORES},
            **{f"{score}_std": cell.std[score] for score in SCORES},
        }
        for cell in grid.cells.values()
    ]
    scores = [f"{score}_{moment}" for score in SCORES for moment in ("mean", "std")]
    return pd.DataFrame(rows, columns=[*RUN_COLUMNS, "status", "folds", "failed", "fell_back", "mark", *scores])


def runs_table(grid: Grid, scores: list[str] | None = None) -> Table:
    """A row for each run and a column for each score; by default the metric and the main scores."""
    scores = scores or [score for score in dict.fromkeys([grid.metric, *MAIN_SCORES]) if score in grid.scores]
    scores = scores or [grid.metric]
    best = {score: grid.best(score) for score in scores}
    tasks = list(dict.fromkeys(task for task, _ in grid.cells))
    rows = [
        [Entry(task), Entry(method), *(_entry(cell, score, (task, method) in best[score]) for score in scores)]
        for task in tasks
        for method, cell in grid.row(task).items()
    ]
    header = ["Data set", "Method", *(SCORE_NAMES[score] for score in scores)]
    return Table("Scores", _caption(grid, "Mean", rows), header, rows, labels=2)


def score_table(grid: Grid, score: str, ranking: Ranking) -> Table:
    """One score as papers print it: data sets down, methods across, mean rank below."""
    best = grid.best(score)
    rows = [
        [Entry(task), *(_entry(grid.cells.get((task, name)), score, (task, name) in best) for name in grid.methods)]
        for task in grid.tasks
    ]
    ranks, remark = {}, ""
    if len(ranking.by_task) > 1:
        ranks["Mean rank"] = ranking.by_task
        if ranking.families < len(ranking.tasks):
            ranks[f"Mean rank, {count(ranking.families, 'family', 'families')}"] = ranking.by_family
        if gaps := [task for task in grid.tasks if task not in ranking.tasks]:
            remark = f"The ranks leave out {listing(gaps)}, where not every method can be compared."
    footer = [
        [Entry(label), *(number(of.get(name, np.nan), ".2f", of.get(name) == of.min()) for name in grid.methods)]
        for label, of in ranks.items()
    ]
    name = SCORE_NAMES[score]
    caption = _caption(grid, f"{name}{' (lower is better)' * (sign(score) < 0)}: mean", rows)
    return Table(name, sentences(caption, remark), ["Data set", *grid.methods], rows, footer=footer)


def intervals(grid: Grid, task: str, score: str) -> dict[str, tuple[float, float]]:
    """Each method's 95% interval, cut to the score's range; none where there is one fold, or all folds agree."""
    folds = grid.folds[task]
    estimate = corrected_t(folds.scores[score], folds.test_share)
    bounds = np.clip([estimate.low, estimate.high], -1 if score == "mcc" else 0, 1).T
    return {method: (low, high) for method, (low, high) in zip(grid.methods, bounds, strict=True) if low < high}


def interval_table(grid: Grid) -> Table:
    """Every score of every run with its interval."""
    rows = []
    for task in grid.tasks:
        bounds = {score: intervals(grid, task, score) for score in grid.scores}
        for method, cell in grid.row(task).items():
            for score in filter(cell.defined.get, grid.scores):
                names = map(Entry, [task, method, SCORE_NAMES[score]])
                rows.append([*names, _entry(cell, score), *map(number, bounds[score].get(method, (np.nan, np.nan)))])
    caption = sentences(
        _caption(grid, "Mean", rows),
        "The 95% intervals allow for folds sharing their training rows; they need two folds whose scores differ.",
    )
    return Table("Intervals", caption, ["Data set", "Method", "Score", "Mean", "95% low", "95% high"], rows, labels=3)


def _entry(cell: Cell | None, score: str, bold: bool = False) -> Entry:
    if cell is None:
        return Entry("not run")
    if not cell.finished:
        return Entry("skipped" if cell.skipped else "failed")
    if not cell.defined[score]:
        return Entry("n/a")
    return Entry(f"{cell.mean[score]:.3f}", cell.mean[score], cell.std[score], marks(cell, score), bold)


def _caption(grid: Grid, opening: str, rows: list[list[Entry]]) -> str:
    entries = [entry for row in rows for entry in row]
    spread = " ± standard deviation" * any(entry.spread_text for entry in entries)
    best = "; the best on each data set in bold" * any(entry.bold for entry in entries)
    return sentences(
        f"{opening}{spread} over the test folds{best}.",
        protocol(grid, grid.tasks),
        legend(entry.mark for entry in entries),
    )

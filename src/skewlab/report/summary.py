"""The tables of scores."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from skewlab.data.words import count, listing, sentences
from skewlab.evaluation.comparisons import ALL, choose_reference
from skewlab.evaluation.grid import Cell, Grid
from skewlab.evaluation.ranking import Ranking, rank
from skewlab.evaluation.record import RUN_COLUMNS, Record
from skewlab.report.table import Entry, Table, number
from skewlab.report.wording import SCORE_NAMES, legend, macro_note, marks, protocol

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
            **{f"{score}_mean": cell.mean[score] for score in grid.all_scores},
            **{f"{score}_std": cell.std[score] for score in grid.all_scores},
        }
        for cell in grid.cells.values()
    ]
    scores = [f"{score}_{moment}" for score in grid.all_scores for moment in ("mean", "std")]
    return pd.DataFrame(rows, columns=[*RUN_COLUMNS, "status", "folds", "failed", "fell_back", "mark", *scores])


def runs_table(grid: Grid, scores: list[str] | None = None, without: Sequence[str] = ()) -> Table:
    """A row for each run and a column for each score; by default the metric, the main and the user's own scores."""
    own, main = grid.about.get("own_scores", {}), [score for score in MAIN_SCORES if score not in without]
    scores = scores or [score for score in dict.fromkeys([grid.metric, *main, *own]) if score in grid.scores]
    scores = scores or [grid.metric]
    best = {score: grid.best(score) for score in scores}
    tasks = list(dict.fromkeys(task for task, _ in grid.cells))
    rows = [
        [Entry(task), Entry(method), *(_entry(cell, score, (task, method) in best[score]) for score in scores)]
        for task in tasks
        for method, cell in grid.row(task).items()
    ]
    header = ["Data set", "Method", *(SCORE_NAMES[score] for score in scores)]
    return Table("Scores", _caption(grid, "Mean", rows, scores), header, rows, labels=2)


def score_table(grid: Grid, score: str, rankings: dict[str, Ranking]) -> Table:
    """One score as papers print it: data sets down, methods across, and mean ranks below, also of each group."""
    best = grid.best(score)
    rows = [
        [Entry(task), *(_entry(grid.cells.get((task, name)), score, (task, name) in best) for name in grid.methods)]
        for task in grid.tasks
    ]
    overall = rank(grid, score)
    scopes = {"Mean rank": [overall]}
    if len(rankings) > 1:
        shared = "model" if choose_reference(grid).side == "resampler" else "resampler"
        scopes[f"Mean rank within {shared}"] = [ranking for within, ranking in rankings.items() if within != ALL]
    footer, remark = [], ""
    for label, scope in scopes.items():
        if ranked := [ranking for ranking in scope if len(ranking.by_task) > 1]:
            footer.append(_rank_row(grid, label, [ranking.by_task for ranking in ranked]))
            if overall.families < len(overall.tasks):
                by_family = f"{label}, {count(overall.families, 'family', 'families')}"
                footer.append(_rank_row(grid, by_family, [ranking.by_family for ranking in ranked]))
    left_out = [task for task in grid.tasks if task not in overall.tasks]
    if footer and left_out:
        remark = f"The ranks leave out {listing(left_out)}, where not every method can be compared."
    name = SCORE_NAMES[score]
    direction = " (lower is better)" if grid.sign(score) < 0 else ""
    caption = _caption(grid, f"{name}{direction}: mean", rows, [score])
    return Table(name, sentences(caption, remark), ["Data set", *grid.methods], rows, footer=footer)


def interval_table(grid: Grid) -> Table:
    """Every score of every run, with its interval and the level of chance."""
    rows = []
    for task in grid.tasks:
        for method, cell in grid.row(task).items():
            estimates = grid.estimates(task, method)
            for score in filter(cell.defined.get, grid.scores):
                figures = [*estimates.bounds(score), estimates.chance.get(score, np.nan)]
                rows.append(
                    [*map(Entry, [task, method, SCORE_NAMES[score]]), _entry(cell, score), *map(number, figures)]
                )
    caption = sentences(
        _caption(grid, "Mean", rows, grid.scores),
        "The 95% intervals come from resampling the test rows, by group or block of time where the split has them.",
        "Chance is the score of guessing without the features.",
    )
    header = ["Data set", "Method", "Score", "Mean", "95% low", "95% high", "Chance"]
    return Table("Intervals", caption, header, rows, labels=3)


def _rank_row(grid: Grid, label: str, groups: list[pd.Series]) -> list[Entry]:
    entries: dict[Hashable, Entry] = {}
    for ranks in groups:
        lowest = ranks.iloc[0]
        entries |= {method: number(value, ".2f", value == lowest) for method, value in ranks.items()}
    return [Entry(label), *(entries.get(method, Entry("n/a")) for method in grid.methods)]


def _entry(cell: Cell | None, score: str, bold: bool = False) -> Entry:
    if cell is None:
        return Entry("not run")
    if not cell.finished:
        return Entry("skipped" if cell.skipped else "failed")
    if not cell.defined[score]:
        return Entry("n/a")
    return Entry(f"{cell.mean[score]:.3f}", cell.mean[score], cell.std[score], marks(cell, score), bold)


def _caption(grid: Grid, opening: str, rows: list[list[Entry]], scores: list[str]) -> str:
    entries = [entry for row in rows for entry in row]
    spread = " ± standard deviation" if any(entry.spread_text for entry in entries) else ""
    best = "; the best on each data set in bold" if any(entry.bold for entry in entries) else ""
    return sentences(
        f"{opening}{spread} over the test folds{best}.",
        macro_note(grid, scores),
        protocol(grid),
        legend(entry.mark for entry in entries),
    )

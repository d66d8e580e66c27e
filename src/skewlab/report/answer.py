"""The result in plain sentences."""

import numpy as np

from skewlab.evaluation.comparisons import NO_RESAMPLER, Comparison, Pair, choose_reference, compare, pairs_with
from skewlab.evaluation.grid import Grid, sign
from skewlab.evaluation.paired import FEWEST_FAMILIES, LEVEL
from skewlab.evaluation.ranking import Ranking, against_leader, rank
from skewlab.evaluation.record import Record
from skewlab.report.analysis import Analysis
from skewlab.report.summary import intervals
from skewlab.report.wording import SCORE_NAMES, count, listing, sentences

MOST_TASKS_NAMED = 5
FEW_FOLDS = 5


def answer(record: Record) -> list[str]:
    """The best method, those that cannot be told from it, whether resampling beat moving the threshold, and caveats."""
    return opening(Analysis(record))


def opening(analysis: Analysis) -> list[str]:
    """`answer`, from an analysis."""
    grid = analysis.grid
    if not grid.scores:
        return ["No fold finished, so there are no scores.", *_caveats(grid)]
    verdict = on_task(grid, next(iter(grid.tasks))) if len(grid.tasks) == 1 else _across_tasks(analysis)
    return list(filter(None, [*verdict, _thresholds(analysis), *_caveats(grid)]))


def on_task(grid: Grid, task: str) -> list[str]:
    """The best method on one task, and those that cannot be told from it."""
    p = against_leader(grid, task)
    name = SCORE_NAMES[grid.metric]
    if p.empty:
        return [f"On {task}, no method has a {name} over all the folds."]
    best, rivals = p.index[0], p.iloc[1:]
    mean = f"{grid.cells[task, best].mean[grid.metric]:.3f}"
    if bounds := intervals(grid, task, grid.metric).get(best):
        mean += f" (95% interval {bounds[0]:.3f} to {bounds[1]:.3f})"
    if rivals.empty:
        return [f"On {task}, {best} has a mean {name} of {mean}."]
    leading = grid.best(grid.metric)
    leaders = [method for method in p.index if (task, method) in leading]
    rivals = rivals.drop(leaders[1:])
    lead = f"{best} has the best" if len(leaders) == 1 else f"{listing(leaders)} share the best"
    said = [f"On {task}, {lead} {name}: {mean}."]
    said += _told_apart(list(rivals.index[rivals >= LEVEL]), list(rivals.index[rivals < LEVEL]), len(leaders))
    repeatable = len(grid.tasks) == 1 and grid.tasks[task].split in ("cv", "holdout")
    if repeatable and (rivals >= LEVEL).any() and grid.folds[task].finished.shape[1] <= FEW_FOLDS:
        said.append("With so few folds only a large lead is significant; a larger split.repeats finds smaller ones.")
    if untested := list(rivals.index[rivals.isna()]):
        said.append(
            f"There is too little data for a test against {listing(untested)}: "
            "it needs two shared folds, as split=cv gives with the same seed."
        )
    return said


def _told_apart(close: list[str], worse: list[str], leaders: int, tests: str = "The tests") -> list[str]:
    alike = f"{tests} cannot tell {'it' if leaders == 1 else 'them'} from {listing(close, 12)}"
    if close and worse:
        verb = "is" if len(worse) == 1 else "are"
        return [f"{alike}.", f"Significantly worse {verb} {listing(worse)}."]
    if close:
        return [f"{alike}: the lead may be chance."]
    return [f"The lead over {listing(worse)} is significant at the {LEVEL} level."] if worse else []


def _across_tasks(analysis: Analysis) -> list[str]:
    grid = analysis.grid
    ranking = rank(grid, grid.metric)
    ranks, name = ranking.by_family, SCORE_NAMES[grid.metric]
    each = [sentences(*on_task(grid, task)) for task in grid.tasks] if len(grid.tasks) <= MOST_TASKS_NAMED else []
    if len(ranks) < 2:
        if each or not ranking.tasks:
            return each or [f"No method has a {name} over all the folds of a data set."]
        means = sign(grid.metric) * grid.merits(grid.metric)[ranks.index[0]].dropna()
        return [
            f"Over {count(len(means), 'data set')}, {ranks.index[0]} has a mean {name} of {means.mean():.3f}, "
            f"from {means.min():.3f} on {means.idxmin()} to {means.max():.3f} on {means.idxmax()}.",
            "The other methods have results on too few of these to be compared with it." * (len(grid.methods) > 1),
        ]
    leaders = list(ranks.index[ranks == ranks.iloc[0]])
    lead = f"{leaders[0]} has the best" if len(leaders) == 1 else f"{listing(leaders)} share the best"
    scope = count(len(ranking.tasks), "data set")
    if ranking.families < len(ranking.tasks):
        scope += f" ({count(ranking.families, 'family', 'families')}, each counted once)"
    said = [f"Over {scope}, {lead} mean rank in {name}: {ranks.iloc[0]:.2f} among {len(ranks)} methods."]
    if ranking.families < FEWEST_FAMILIES:
        said += [f"That is too few for a test across data sets, which needs {FEWEST_FAMILIES} unrelated ones.", *each]
    else:
        said += [*_rank_verdict(grid, ranking, leaders), _against_reference(analysis)]
    if unranked := [method for method in grid.methods if method not in ranks]:
        said.append(f"Not ranked, for lack of results on many data sets: {listing(unranked)}.")
    if gaps := [task for task in grid.tasks if task not in ranking.tasks]:
        said.append(f"The ranks leave out {listing(gaps)}, where not every method can be compared.")
    return said


def _rank_verdict(grid: Grid, ranking: Ranking, leaders: list[str]) -> list[str]:
    behind = ranking.by_family.drop(leaders) - ranking.by_family.iloc[0]
    if len(ranking.by_family) == 2:
        first, second = ranking.by_family.index
        duel = compare(grid, [Pair(first, second, "", first, second)], grid.metric, grid.metric)[0]
        worse = list(behind.index) if duel.p < LEVEL and duel.first_leads else []
        tests = "The test"
    else:
        worse = list(behind.index[behind > ranking.critical_difference]) if ranking.p < LEVEL else []
        tests = "A test of all methods at once"
    return _told_apart([method for method in behind.index if method not in worse], worse, len(leaders), tests)


def _against_reference(analysis: Analysis) -> str:
    grid = analysis.grid
    if len(grid.methods) < 3:
        return ""
    tested = [one for one in analysis.comparisons if one.score == grid.metric and not one.task and not np.isnan(one.p)]
    won, lost = (
        [one.pair.second for one in tested if one.significant and one.first_leads == leads] for leads in (True, False)
    )
    outcomes = [f"better than {listing(won)}" * bool(won), f"worse than {listing(lost)}" * bool(lost)]
    outcome = "significantly " + ", and ".join(filter(None, outcomes)) if won or lost else "not told apart from any"
    side, name, _ = choose_reference(grid)
    return f"In the sharper tests of one against one, the reference {side} ({name}) is {outcome}." * bool(tested)


def _thresholds(analysis: Analysis) -> str:
    grid = analysis.grid
    if len(grid.methods) == 1 or all(method.resampler == NO_RESAMPLER for method in grid.methods.values()):
        return _threshold_gain(grid)
    if not pairs_with(grid, "resampler", NO_RESAMPLER):
        return "To learn whether resampling beats moving the threshold, run the same model with resampler=none too."
    if not analysis.threshold_comparisons:
        return "Whether resampling beats moving the threshold is not known: there are no tuned scores of that model."
    tested = [one for one in analysis.threshold_comparisons if not np.isnan(one.p)]
    if not tested:
        return "There is too little data to test whether any resampler beat moving the threshold."
    won = [one for one in tested if one.significant and not one.first_leads]
    alone = _winners(grid, [one for one in won if not one.score.endswith("_tuned")])
    together = _winners(grid, [one for one in won if one.score.endswith("_tuned")])
    return sentences(
        f"Resampling beat moving the threshold {alone}."
        if alone
        else "No resampler was significantly better than moving the threshold of the same model, in F1 or G-mean.",
        f"With its own threshold moved too, it did {together}." * bool(together and not alone),
    )


def _winners(grid: Grid, won: list[Comparison]) -> str:
    by_score: dict[str, list[str]] = {}
    for one in won:
        where = f" on {one.task}" if one.task and len(grid.tasks) > 1 else ""
        by_score.setdefault(one.score.removesuffix("_tuned"), []).append(one.pair.second + where)
    return ", and ".join(f"in {SCORE_NAMES[score]} with {listing(names, 4)}" for score, names in by_score.items())


def _threshold_gain(grid: Grid) -> str:
    if len(grid.cells) > 1:
        return ""
    (cell,) = grid.cells.values()
    moves = [
        f"{SCORE_NAMES[score]} from {cell.mean[score]:.3f} to {cell.mean[score + '_tuned']:.3f}"
        for score in ("f1", "gmean")
        if cell.defined[score] and cell.defined[score + "_tuned"]
    ]
    return f"Moving the threshold for each score takes {listing(moves)}." * bool(moves)


def _caveats(grid: Grid) -> list[str]:
    said = []
    if grid.metric != (asked := grid.about["metric"]):
        said.append(f"{SCORE_NAMES[asked]} is undefined in every fold, so {SCORE_NAMES[grid.metric]} takes its place.")
    troubles = {
        "Folds failed in {}.": lambda cell: cell.failed,
        "The sampler fell back or did nothing in some folds of {}.": lambda cell: cell.fell_back,
        "Skipped: {}.": lambda cell: cell.skipped,
    }
    for words, applies in troubles.items():
        where = [(task, method) for (task, method), cell in grid.cells.items() if applies(cell)]
        if names := [method + f" on {task}" * (len(grid.tasks) > 1) for task, method in where]:
            said.append(words.format(listing(names, 3)))
    flagged = [
        name
        for name, about in grid.about["datasets"].items()
        if any(finding["serious"] for finding in (about.get("audit") or {}).get("findings", []))
    ]
    if flagged:
        said.append(f"The audit of {listing(flagged)} has a serious finding: read it before relying on these scores.")
    return said

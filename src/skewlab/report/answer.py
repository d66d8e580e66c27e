"""The result in plain sentences."""

import numpy as np

from skewlab.data.words import count, listing, sentences
from skewlab.evaluation.comparisons import NO_RESAMPLER, Comparison, Pair, choose_reference, compare, pairs_with
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.paired import FEWEST_FAMILIES, LEVEL
from skewlab.evaluation.ranking import Ranking, against_leader, rank
from skewlab.evaluation.record import Record
from skewlab.report.analysis import Analysis
from skewlab.report.caveats import against_chance, caveats
from skewlab.report.importance import main_columns
from skewlab.report.wording import score_name

MOST_TASKS_NAMED = 5
FEW_FOLDS = 5


def answer(record: Record) -> list[str]:
    """The best method, those that cannot be told from it, whether resampling beat moving the threshold, and caveats."""
    return opening(Analysis(record))


def opening(analysis: Analysis) -> list[str]:
    """`answer`, from an analysis."""
    grid = analysis.grid
    if not grid.scores:
        return ["No fold finished, so there are no scores.", *caveats(grid)]
    verdict = on_task(grid, next(iter(grid.tasks))) if len(grid.tasks) == 1 else _across_tasks(analysis)
    return list(
        filter(
            None,
            [*against_chance(grid, grid.tasks), *verdict, _thresholds(analysis), *_in_use(analysis), *caveats(grid)],
        )
    )


def in_full(analysis: Analysis) -> list[str]:
    """`answer`; and of a single run that beats chance, what its rule does and the columns that matter most."""
    grid, said = analysis.grid, opening(analysis)
    for (task, method), cell in grid.cells.items():
        if any(run.saved for run in cell.runs) and grid.estimates(task, method).no_better_than_chance():
            said.append(f"The saved model of {method} on {task} does not beat chance: do not act on what it flags.")
        elif not analysis.is_sweep and cell.tested and not grid.no_better_than_chance(task):
            report = analysis.decisions(task, method)
            said += report.in_use() if report and report.outcomes.calibrated else []
            said += main_columns(cell.runs[0])
    return said


def _in_use(analysis: Analysis) -> list[str]:
    """The total costs, and the gaps between groups. Of many methods, those of the best on each of a few tasks."""
    grid = analysis.grid
    priced, grouped = analysis.decisions_with("costs"), analysis.decisions_with("groups")
    tasks = list(grid.tasks)[:MOST_TASKS_NAMED] if priced or grouped else []
    leaders = [(task, grid.leader(task)) for task in tasks]
    costed = priced if len(priced) <= MOST_TASKS_NAMED else [key for key in leaders if key in priced]
    said = [(key, priced[key].cost_sentence()) for key in costed]
    said += [(key, sentence) for key in leaders if key in grouped for sentence in grouped[key].gap_sentences()]
    return [f"{method} on {task}: {text}" if len(grid.cells) > 1 else text for (task, method), text in said]


def on_task(grid: Grid, task: str) -> list[str]:
    """The best method on one task, and those that cannot be told from it."""
    p = against_leader(grid, task)
    name = score_name(grid, grid.metric, [task])
    if p.empty:
        return [f"On {task}, no method has a {name} over all the folds."]
    best, rivals = p.index[0], p.iloc[1:]
    mean = _mean_in_context(grid, task, best)
    if rivals.empty:
        return [f"On {task}, {best} has a mean {name} of {mean}."]
    leading = grid.best(grid.metric)
    leaders = [method for method in p.index if (task, method) in leading]
    rivals = rivals.drop(leaders[1:])
    said = [f"On {task}, {_lead(leaders)} {name}: {mean}."]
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


def _mean_in_context(grid: Grid, task: str, method: str) -> str:
    estimates, context = grid.estimates(task, method), []
    low, high = estimates.bounds(grid.metric)
    if low < high:
        context.append(f"95% interval {low:.3f} to {high:.3f}")
    if grid.metric in estimates.chance:
        context.append(f"chance gives {estimates.chance[grid.metric]:.3f}")
    mean = f"{grid.cells[task, method].mean[grid.metric]:.3f}"
    return f"{mean} ({'; '.join(context)})" if context else mean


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
    ranks, name = ranking.by_family, score_name(grid, grid.metric)
    each = [sentences(*on_task(grid, task)) for task in grid.tasks] if len(grid.tasks) <= MOST_TASKS_NAMED else []
    if len(ranks) < 2:
        if each or not ranking.tasks:
            return each or [f"No method has a {name} over all the folds of a data set."]
        means = grid.sign(grid.metric) * grid.merits(grid.metric)[ranks.index[0]].dropna()
        return [
            f"Over {count(len(means), 'data set')}, {ranks.index[0]} has a mean {name} of {means.mean():.3f}, "
            f"from {means.min():.3f} on {means.idxmin()} to {means.max():.3f} on {means.idxmax()}.",
            "The other methods have results on too few of these to be compared with it."
            if len(grid.methods) > 1
            else "",
        ]
    scope = count(len(ranking.tasks), "data set")
    if ranking.families < len(ranking.tasks):
        scope += f" ({count(ranking.families, 'family', 'families')}, each counted once)"
    said = [
        f"Over {scope}, {_lead(ranking.leaders)} mean rank in {name}: {ranks.iloc[0]:.2f} among {len(ranks)} methods."
    ]
    if ranking.families < FEWEST_FAMILIES:
        said += [f"That is too few for a test across data sets, which needs {FEWEST_FAMILIES} unrelated ones.", *each]
    else:
        for within, own in analysis.rankings[grid.metric].items():
            members = analysis.groups[within].members
            if len(members) == len(grid.methods):
                said += _rank_verdict(grid, own, {method: method for method in members}, "all methods at once")
            elif len(own.by_family) > 1 and own.families >= FEWEST_FAMILIES:
                said.append(_within_group(grid, within, own, members))
        said.append(_against_reference(analysis))
    if unranked := [method for method in grid.methods if method not in ranks]:
        said.append(f"Not ranked, for lack of results on many data sets: {listing(unranked)}.")
    if left_out := [task for task in grid.tasks if task not in ranking.tasks]:
        said.append(f"The ranks leave out {listing(left_out)}, where not every method can be compared.")
    return said


def _lead(leaders: list[str]) -> str:
    return f"{listing(leaders)} {'has' if len(leaders) == 1 else 'share'} the best"


def _within_group(grid: Grid, within: str, ranking: Ranking, names: dict[str, str]) -> str:
    lead = _lead([names[method] for method in ranking.leaders])
    friedman = "" if np.isnan(ranking.p) else f" (Friedman's p = {ranking.p:.2g})"
    return sentences(
        f"With {within}, {lead} mean rank: {ranking.by_family.iloc[0]:.2f} among {len(ranking.by_family)}{friedman}.",
        *_rank_verdict(grid, ranking, names, "these"),
    )


def _rank_verdict(grid: Grid, ranking: Ranking, names: dict[str, str], tested: str) -> list[str]:
    leaders = ranking.leaders
    behind = ranking.by_family.drop(leaders) - ranking.by_family.iloc[0]
    if len(ranking.by_family) == 2:
        first, second = ranking.by_family.index
        duel = compare(grid, [Pair(first, second, "", first, second)], grid.metric, grid.metric)[0]
        worse = list(behind.index) if duel.p < LEVEL and duel.first_leads else []
        tests = "The test"
    else:
        worse = list(behind.index[behind > ranking.critical_difference]) if ranking.p < LEVEL else []
        tests = f"A test of {tested}"
    close = [names[method] for method in behind.index if method not in worse]
    return _told_apart(close, [names[method] for method in worse], len(leaders), tests)


def _against_reference(analysis: Analysis) -> str:
    grid = analysis.grid
    if len(grid.methods) < 3:
        return ""
    tested = [one for one in analysis.comparisons if one.score == grid.metric and not one.task and not np.isnan(one.p)]
    won, lost = (
        [one.pair.second for one in tested if one.significant and one.first_leads == leads] for leads in (True, False)
    )
    outcomes = [f"{word} than {listing(names)}" for word, names in [("better", won), ("worse", lost)] if names]
    outcome = "significantly " + ", and ".join(outcomes) if outcomes else "not told apart from any"
    side, name, _ = choose_reference(grid)
    name = grid.names.get(name, name)
    return f"In the sharper tests of one against one, the reference {side} ({name}) is {outcome}." if tested else ""


def _thresholds(analysis: Analysis) -> str:
    grid = analysis.grid
    if len(grid.methods) == 1 or all(method.resampler == NO_RESAMPLER for method in grid.methods.values()):
        return "" if analysis.own_model else _threshold_gain(grid)
    if not pairs_with(grid, "resampler", NO_RESAMPLER):
        return "To learn whether resampling beats moving the threshold, run the same model with resampler=none too."
    if not analysis.threshold_comparisons:
        return "Whether resampling beats moving the threshold is not known: there are no tuned scores, or folds failed."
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
        f"With its own threshold moved too, it did {together}." if together and not alone else "",
    )


def _winners(grid: Grid, won: list[Comparison]) -> str:
    by_score: dict[str, list[str]] = {}
    for one in won:
        where = f" on {one.task}" if one.task and len(grid.tasks) > 1 else ""
        by_score.setdefault(one.score.removesuffix("_tuned"), []).append(one.pair.second + where)
    return ", and ".join(f"in {score_name(grid, score)} with {listing(names, 4)}" for score, names in by_score.items())


def _threshold_gain(grid: Grid) -> str:
    if len(grid.cells) > 1:
        return ""
    (cell,) = grid.cells.values()
    moves = [
        f"{score_name(grid, score)} from {cell.mean[score]:.3f} to {cell.mean[score + '_tuned']:.3f}"
        for score in ("f1", "gmean")
        if cell.defined[score] and cell.defined[score + "_tuned"]
    ]
    return f"Moving the threshold for each score takes {listing(moves)}." if moves else ""

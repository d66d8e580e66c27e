"""What the answer warns of: a model that does not beat chance, a missed target, and trouble in the folds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import expit, logit

from skewlab.data.words import listing
from skewlab.evaluation.grid import Cell, Grid
from skewlab.report.findings import described
from skewlab.report.targets import missed_targets
from skewlab.report.wording import SCORE_NAMES, cell_name, macro_note, score_name

MAX_AUDITS_QUOTED = 3


def against_chance(grid: Grid, tasks: Iterable[str]) -> list[str]:
    """Where even the best method does not beat chance, in its ranking of the rows or else in the metric."""
    leaders = {task: grid.leader(task) for task in tasks if grid.leader(task)}
    useless = [task for task in leaders if grid.no_better_than_chance(task)]
    behind = [task for task in leaders if task not in useless and _not_above_chance(grid, task, leaders[task])]
    said = []
    if useless:
        who = _the_best(grid, useless, leaders)
        said.append(
            f"On {listing(useless)}, {who} does not beat chance: it ranks the test rows not significantly better than "
            "a random order. Do not rely on its predictions."
        )
    if behind:
        name = score_name(grid, grid.metric, behind)
        said.append(f"On {listing(behind)}, {_the_best(grid, behind, leaders)} does not beat chance in {name}.")
    return said


def caveats(grid: Grid) -> list[str]:
    """The sentences that end the answer."""
    said = missed_targets(grid)
    asked = grid.about["metric"]
    if grid.metric != asked:
        said.append(f"{SCORE_NAMES[asked]} is undefined in every fold, so {SCORE_NAMES[grid.metric]} takes its place.")
    if note := macro_note(grid, [grid.metric]):
        said.append(note)
    troubles = {
        "Folds failed in {}.": lambda cell: cell.failed,
        "The sampler fell back or did nothing in some folds of {}.": lambda cell: (
            cell.fell_back and not _untouched(cell)
        ),
        "Skipped: {}.": lambda cell: cell.skipped,
    }
    for words, applies in troubles.items():
        if names := [cell_name(grid, *key) for key, cell in grid.cells.items() if applies(cell)]:
            said.append(words.format(listing(names, 3)))
    untouched = {key: _untouched(cell) for key, cell in grid.cells.items() if _untouched(cell)}
    if untouched:
        names = [f"{cell_name(grid, *key)} (class {listing(classes, 3)})" for key, classes in untouched.items()]
        said.append(
            f"The resampler left a rare class untouched in some folds of {listing(names, 3)}. It may handle only two "
            "classes, so these scores may not do it justice."
        )
    return said + _audit(grid)


def _audit(grid: Grid) -> list[str]:
    """What the audit changed, and where it found something serious that was not dealt with."""
    changed, flagged = {}, []
    for name, about in grid.about["datasets"].items():
        serious = [finding for finding in (about.get("audit") or {}).get("findings", []) if finding["serious"]]
        if handled := [finding for finding in serious if finding.get("handled")]:
            changed[name] = _what_was_done(grid, name, handled)
        if len(handled) < len(serious):
            flagged.append(name)
    if len(grid.about["datasets"]) == 1:
        said = [text for texts in changed.values() for text in texts]
    elif len(changed) <= MAX_AUDITS_QUOTED:
        said = [f"In {name}: {' '.join(texts)}" for name, texts in changed.items()]
    else:
        said = [f"The audit changed the split or the columns of {listing(list(changed))}: see the findings of each."]
    if flagged:
        said.append(f"The audit of {listing(flagged)} has a serious finding: read it before relying on these scores.")
    return said


def _what_was_done(grid: Grid, dataset: str, findings: list[dict[str, Any]]) -> list[str]:
    """The findings, and what random folds would claim: the best method's PR-AUC, raised as much as the forest's is."""
    tasks = [name for name, task in grid.tasks.items() if task.dataset == dataset]
    best = grid.leader(tasks[0]) if len(tasks) == 1 else None
    measured = [finding for finding in findings if finding.get("forest")]
    if not best or not measured or not grid.cells[tasks[0], best].defined["pr_auc"]:
        return [finding["text"] for finding in findings]
    # Copies stay together under split=cv too, so their figures count only if nothing else was found.
    loose, strict = ([one for one in measured if one["kind"] != "copies"] or measured)[-1]["forest"]
    own = grid.cells[tasks[0], best].mean["pr_auc"]
    own_logit, loose_logit, strict_logit = logit(np.clip([own, loose, strict], 1e-4, 1 - 1e-4))
    claimed = expit(own_logit + loose_logit - strict_logit)
    return [
        *(described(one, with_forest=False).text for one in findings),
        f"{best} has a PR-AUC of {own:.2f} under this split; random folds would claim roughly {claimed:.2f}.",
    ]


def _untouched(cell: Cell) -> list[str]:
    """The small classes to which the resampler added nothing in some fold."""
    names = (name for fold in cell.folds for name in fold.get("resampler", {}).get("untouched", ()))
    return [f'"{name}"' for name in dict.fromkeys(names)]


def _the_best(grid: Grid, tasks: list[str], leaders: dict[str, str]) -> str:
    if len(grid.methods) == 1:
        return leaders[tasks[0]]
    return f"even the best method, {leaders[tasks[0]]}," if len(tasks) == 1 else "even the best method"


def _not_above_chance(grid: Grid, task: str, method: str) -> bool:
    chance = grid.estimates(task, method).chance.get(grid.metric)
    return chance is not None and grid.sign(grid.metric) * (grid.cells[task, method].mean[grid.metric] - chance) <= 0

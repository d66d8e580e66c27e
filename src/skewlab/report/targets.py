"""Where a least recall or precision was missed."""

from skewlab.data.words import listing
from skewlab.evaluation.grid import Cell, Grid
from skewlab.report.wording import cell_name

UNREACHABLE = "No threshold gave"


def missed_targets(grid: Grid) -> list[str]:
    """Where `decision.at_least` did not hold on the test rows, or the held-out rows gave no threshold for it."""
    missed: dict[str, list[str]] = {}
    for key, cell in grid.cells.items():
        decision = (cell.runs[0].config.get("decision") or {}) if cell.runs else {}
        reached = _reached(cell, decision["rule"]) if decision.get("at_least") else None
        if reached is None:
            continue
        aim = f"A {decision['rule']} of at least {100 * decision['at_least']:g}%"
        unreachable = any(UNREACHABLE in note for _, note in cell.notes)
        if reached < decision["at_least"]:
            verdict = "cannot be reached" if unreachable else "was not reached on the test rows"
        elif unreachable:
            verdict = "cannot be reached with confidence on some folds' training rows, though it held on the test rows"
        else:
            continue
        missed.setdefault(f"{aim} {verdict}", []).append(f"{cell_name(grid, *key)} gives {reached:.1%}")
    return [f"{verdict}: {listing(names, 3)}." for verdict, names in missed.items()]


def _reached(cell: Cell, rule: str) -> float | None:
    """The rule's recall or precision on all the test rows; None if it was not applied."""
    reports = [run.details["decision"] for run in cell.runs if run.details.get("decision")]
    if not reports:
        return None
    if rule == "recall":
        return float(sum(report["recall"] for report in reports) / len(reports))
    right, flagged = (sum(report[key] for report in reports) for key in ("right_per_1000", "flagged_per_1000"))
    return float(right / flagged) if flagged else 0.0

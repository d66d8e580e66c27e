"""Where a least recall or precision was missed."""

from skewlab.data.words import listing
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.outcomes import Outcomes
from skewlab.pipeline.predictions import Predictions
from skewlab.report.wording import cell_name


def missed_targets(grid: Grid) -> list[str]:
    """Where `decision.at_least` did not hold on the test rows, or the held-out rows gave no threshold for it."""
    missed: dict[str, list[str]] = {}
    for key, cell in grid.cells.items():
        if not cell.tested or not (rule := cell.tested[0].rule).at_least:
            continue
        # Each fold's own threshold has seen no test row, as the saved one has.
        pooled = Predictions.concat(cell.tested)
        outcomes = Outcomes(pooled.with_decisions(saved=pooled.decide()))
        reached = outcomes.recall if rule.rule == "recall" else outcomes.precision
        unreachable = not all(fold.get("reached", True) for fold in cell.folds)
        if not reached >= rule.at_least:
            verdict = "cannot be reached" if unreachable else "was not reached on the test rows"
        elif unreachable:
            verdict = "cannot be reached with confidence on some folds' training rows, though it held on the test rows"
        else:
            continue
        result = f"gives {reached:.1%} at each fold's own threshold" if outcomes.flagged.any() else "flags no row"
        missed.setdefault(f"{rule.describe().capitalize()} {verdict}", []).append(f"{cell_name(grid, *key)} {result}")
    return [f"{verdict}: {listing(names, 3)}." for verdict, names in missed.items()]

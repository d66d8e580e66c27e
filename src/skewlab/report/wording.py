"""The names of the scores, the marks on cells, and the words for a protocol."""

from collections.abc import Iterable, Sequence
from typing import Any

from skewlab.evaluation.grid import NO_FOLD, Cell, Grid

SCORE_NAMES = {
    "f1": "F1",
    "gmean": "G-mean",
    "auc": "AUC",
    "pr_auc": "PR-AUC",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "balanced_accuracy": "Balanced accuracy",
    "accuracy": "Accuracy",
    "mcc": "MCC",
    "brier": "Brier score",
    "f1_tuned": "Tuned F1",
    "gmean_tuned": "Tuned G-mean",
}
FAILED, FELL_BACK, UNDEFINED = "†", "‡", "§"
MARKS = {
    FAILED: "A fold failed: the mean is of the others, and is not ranked against methods that finished that fold.",
    FELL_BACK: "The sampler fell back or did nothing in at least one fold.",
    UNDEFINED: "The score is undefined in some folds: the mean is of the others.",
}


def marks(cell: Cell, score: str | None = None) -> str:
    """The marks of a cell, or of one of its scores."""
    undefined = score is not None and 0 < cell.defined[score] < len(cell.finished)
    return FAILED * bool(cell.failed) + FELL_BACK * bool(cell.fell_back) + UNDEFINED * bool(undefined)


def legend(used: Iterable[str]) -> str:
    """What the marks that are used mean."""
    seen = set("".join(used))
    return " ".join(f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in seen)


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 fold`, `5 folds`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Sequence[str], most: int = 6) -> str:
    """`a, b and c`, cut short when there are many."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} others"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def sentences(*parts: str) -> str:
    """The parts that are not empty, as one text."""
    return " ".join(filter(None, parts))


def protocol(grid: Grid, tasks: Iterable[str]) -> str:
    """How the tasks were split, and the settings that all methods share."""
    by_words: dict[str, list[str]] = {}
    for task in tasks:
        by_words.setdefault(_split_words(grid, task), []).append(task)
    parts = [words + (f" for {listing(names, 4)}" if len(by_words) > 1 else "") for words, names in by_words.items()]
    settings = [set(method.settings) for method in grid.methods.values()]
    shared = " ".join(sorted(set.intersection(*settings))) if settings else ""
    return sentences(f"Protocol: {'; '.join(parts)}." * bool(parts), f"Settings: {shared}." * bool(shared))


def _split_words(grid: Grid, task: str) -> str:
    """The folds are counted from the results, since a small class may have allowed fewer than the config asks for."""
    cells = grid.row(task).values()
    keys = [key for cell in cells for key in cell.finished + cell.failed if key[2] != NO_FOLD]
    if not keys:
        return "no folds"
    seeds, repeats, folds = ({key[place] for key in keys} for place in range(3))
    config: dict[str, Any] = next((run.config["split"] for cell in cells for run in cell.runs), {})
    share = config.get("test_size")
    tested = f" with {share:.0%} of the rows for testing" if isinstance(share, float) else ""
    words = {
        "cv": f"stratified {len(folds)}-fold cross-validation" + f" repeated {len(repeats)} times" * (len(repeats) > 1),
        "holdout": count(len(repeats) * len(folds), "stratified holdout split") + tested,
        "group": f"{len(folds)}-fold cross-validation by group"
        + f" repeated {len(repeats)} times" * (len(repeats) > 1),
        "time": count(len(folds), "split") + " in time, tested on later rows",
        "given": "a given test file",
    }
    _, split, settings = grid.tasks[task]
    plain = ("split.folds=", "split.repeats=", "split.test_size=")
    extras = [setting for setting in settings if not setting.startswith(plain)]
    seeded = ("seed " if len(seeds) == 1 else "pooled over seeds ") + listing([str(seed) for seed in sorted(seeds)])
    seeded += " (not every method has each)" * any(cell.finished and set(cell.seeds) != seeds for cell in cells)
    together = split != "group" and any(run.details.get("grouped") for cell in cells for run in cell.runs)
    return ", ".join([words.get(split, split), seeded, *["copied rows kept together"] * together, *extras])

"""The names of the scores, the marks on cells, and the words for a protocol."""

from collections.abc import Iterable
from functools import lru_cache

from skewlab.data.words import count, listing, sentences
from skewlab.evaluation.config import Part
from skewlab.evaluation.grid import NO_FOLD, Cell, Grid


class ScoreNames(dict[str, str]):
    """The printed name of each score. A user's own score goes by the name of its function."""

    def __missing__(self, score: str) -> str:
        return score


SCORE_NAMES = ScoreNames(
    f1="F1",
    gmean="G-mean",
    auc="AUC",
    pr_auc="PR-AUC",
    precision="Precision",
    recall="Recall",
    specificity="Specificity",
    balanced_accuracy="Balanced accuracy",
    accuracy="Accuracy",
    mcc="MCC",
    brier="Brier score",
    f1_tuned="Tuned F1",
    gmean_tuned="Tuned G-mean",
    kappa="Kappa",
    iba="IBA",
    false_alarm_rate="False-alarm rate",
    flagged="Share flagged",
    cost="Cost for each row",
)
MACRO_AVERAGES = {"f1", "auc", "pr_auc", "precision", "recall", "specificity", "f1_tuned", "iba"}
FAILED, FELL_BACK, UNDEFINED = "†", "‡", "§"
MARKS = {
    FAILED: "A fold failed: the mean is of the others, and is not ranked against methods that finished that fold.",
    FELL_BACK: "The sampler fell back, did nothing or left a rare class untouched in at least one fold.",
    UNDEFINED: "The score is undefined in some folds: the mean is of the others.",
}


def score_name(grid: Grid, score: str, tasks: Iterable[str] | None = None) -> str:
    """A score's name, with `macro` in front if it is an average over the classes on all the tasks."""
    tasks = list(grid.tasks if tasks is None else tasks)
    macro = score in MACRO_AVERAGES and tasks and _with_many_classes(grid, tasks) == tasks
    return f"macro {SCORE_NAMES[score]}" if macro else SCORE_NAMES[score]


def cell_name(grid: Grid, task: str, method: str) -> str:
    """A method's name, with the task's if there are several."""
    return f"{method} on {task}" if len(grid.tasks) > 1 else method


def macro_note(grid: Grid, scores: Iterable[str]) -> str:
    """Which of the scores are macro averages, and on which data sets."""
    names = [SCORE_NAMES[score] for score in scores if score in MACRO_AVERAGES]
    tasks = _with_many_classes(grid, grid.tasks)
    if not names or not tasks:
        return ""
    what = "is a macro average" if len(names) == 1 else "are macro averages"
    return f"On {listing(tasks, 4)}, {listing(names, 8)} {what}: the mean of each class against the rest."


def _with_many_classes(grid: Grid, tasks: Iterable[str]) -> list[str]:
    return [task for task in tasks if len(grid.dataset(task).get("classes", {})) > 2]


def marks(cell: Cell, score: str | None = None) -> str:
    """The marks of a cell, or of one of its scores."""
    undefined = score is not None and 0 < cell.defined[score] < len(cell.finished)
    applies = {FAILED: cell.failed, FELL_BACK: cell.fell_back, UNDEFINED: undefined}
    return "".join(mark for mark in MARKS if applies[mark])


def legend(used: Iterable[str]) -> str:
    """What the marks that are used mean."""
    seen = set("".join(used))
    return " ".join(f"{mark} {meaning}" for mark, meaning in MARKS.items() if mark in seen)


@lru_cache(maxsize=1)  # nearly every caption has it
def protocol(grid: Grid) -> str:
    """How the tasks were split, and the settings that all methods share."""
    by_words: dict[str, list[str]] = {}
    for task in grid.tasks:
        by_words.setdefault(_split_words(grid, task), []).append(task)
    parts = [words + (f" for {listing(names, 4)}" if len(by_words) > 1 else "") for words, names in by_words.items()]
    settings = [set(method.settings) for method in grid.methods.values()]
    shared = " ".join(sorted(set.intersection(*settings))) if settings else ""
    return sentences(f"Protocol: {'; '.join(parts)}." if parts else "", f"Settings: {shared}." if shared else "")


def _split_words(grid: Grid, task: str) -> str:
    """The folds are counted from the results, since a small class may have allowed fewer than the config asks for."""
    cells = grid.row(task).values()
    keys = [key for cell in cells for key in cell.finished + cell.failed if key[2] != NO_FOLD]
    if not keys:
        return "no folds"
    seeds, repeats, folds = (set(values) for values in zip(*keys, strict=True))
    config: Part = next((run.config.split for cell in cells for run in cell.runs), {})
    share = config.get("test_size")
    tested = f" with {share:.0%} of the rows for testing" if isinstance(share, float) else ""
    repeated = f" repeated {len(repeats)} times" if len(repeats) > 1 else ""
    names = {
        "cv": f"stratified {len(folds)}-fold cross-validation{repeated}",
        "holdout": count(len(repeats) * len(folds), "stratified holdout split") + tested,
        "group": f"{len(folds)}-fold cross-validation by group{repeated}",
        "time": count(len(folds), "split") + " in time, tested on later rows",
        "given": "a given test file" if len(folds) == 1 else f"{len(folds)} given folds",
    }
    dataset, split, settings = grid.tasks[task]
    seeded = ("seed " if len(seeds) == 1 else "pooled over seeds ") + listing([str(seed) for seed in sorted(seeds)])
    if any(cell.finished and set(cell.seeds) != seeds for cell in cells):
        seeded += " (not every method has each)"
    words = [names.get(split, split), seeded]
    # Given folds are used as they are, copies and all.
    as_given = split == "given" and len(folds) > 1
    if split != "group" and not as_given and any(run.details.get("grouped") for cell in cells for run in cell.runs):
        words.append("copied rows kept together")
    # A setting that differs between the tasks of one data set is part of their names.
    siblings = [other for other in grid.tasks.values() if other.dataset == dataset]
    shared = [setting for setting in settings if all(setting in other.settings for other in siblings)]
    said_already = ("split.folds=", "split.repeats=", "split.test_size=")
    return ", ".join([*words, *(setting for setting in shared if not setting.startswith(said_already))])

"""A record laid out as tasks by methods, which is how tables and tests read it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skewlab.evaluation.estimates import Estimates
from skewlab.evaluation.methods import Method, Task, identify, method_name, task_name
from skewlab.evaluation.paired import DECIMALS, moments
from skewlab.evaluation.predictions import fold_rows
from skewlab.evaluation.record import LOWER_IS_BETTER, RUN_COLUMNS, SCORES, Record, RunRecord

# The repeat and fold of a run that ended before it was split.
NO_FOLD = -1

FoldKey = tuple[int, int, int]  # the seed, repeat and fold


def sign(score: str) -> int:
    """The factor after which more of a score is better."""
    return -1 if score in LOWER_IS_BETTER else 1


def data_name(run: RunRecord) -> str:
    """The key of a run's data in `about["datasets"]`; a sweep may read one file in several ways."""
    return run.details.get("dataset", run.identity["dataset"])


class Cell:
    """One method on one task, with its seeds pooled.

    Attributes
    ----------
    finished, failed
        The (seed, repeat, fold) of the folds that did and did not finish.
    scores
        A row for each finished fold and a column for each of `SCORES`.
    defined, mean, std
        For each score, over the folds in which it is defined.
    notes
        How many folds gave each (status, note).
    """

    def __init__(self, rows: list[dict[Any, Any]], scores: np.ndarray, runs: list[RunRecord]) -> None:
        self.runs = runs
        self.identity = {column: rows[0][column] for column in RUN_COLUMNS if column != "seed"}
        self.seeds = sorted({row["seed"] for row in rows})
        self.finished, self.failed = (
            [(row["seed"], row["repeat"], row["fold"]) for row in rows if row["status"] == status]
            for status in ("ok", "failed")
        )
        self.skipped = not self.finished and not self.failed
        self.scores = scores[[row["status"] == "ok" for row in rows]]
        self.defined, self.mean, self.std = (dict(zip(SCORES, of, strict=True)) for of in moments(self.scores.T))
        self.notes = Counter((row["status"], row["note"]) for row in rows if row["note"])
        self.folds: list[dict[str, Any]] = [fold for run in runs for fold in run.details.get("folds", [])]
        self.fell_back = sum(bool(fold.get("fell_back")) for fold in self.folds)


@dataclass
class FoldScores:
    """One task's scores, lined up so that a column is the same test rows for every method.

    Attributes
    ----------
    scores
        For each score, methods by folds; NaN where it is undefined or the fold did not finish.
    finished
        Methods by folds.
    comparable
        For each method: it has finished folds, and failed on none that another method finished. The mean of one that
        failed on the hard folds would flatter it.
    test_share
        Test rows for each training row.
    """

    scores: dict[str, np.ndarray]
    finished: np.ndarray
    comparable: np.ndarray
    test_share: float


class Grid:
    """The cells of a record, by the names of their task and method.

    Attributes
    ----------
    tasks, methods
        By name, in the order of the record with a model's methods together; without those that were only ever skipped.
    cells
        By (task, method), the skipped ones too. A pair that was never run has none.
    scores
        The scores that are defined somewhere.
    metric
        The score that picks the winner: the record's, unless that is defined nowhere.
    families
        The family of each task.
    """

    def __init__(self, record: Record) -> None:
        self.about = record.about
        cells = _cells(record)
        tasks, methods = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
        models = [method.model for method in methods]
        methods.sort(key=lambda method: models.index(method.model))
        names = {task: task_name(task, tasks) for task in tasks}
        names |= {method: method_name(method, methods) for method in methods}
        self.cells = {(names[task], names[method]): cell for (task, method), cell in cells.items()}
        ran = {part for key, cell in cells.items() if not cell.skipped for part in key}
        self.tasks: dict[str, Task] = {names[task]: task for task in tasks if task in ran}
        self.methods: dict[str, Method] = {names[method]: method for method in methods if method in ran}
        self.scores = [score for score in SCORES if any(cell.defined[score] for cell in cells.values())]
        self.metric: str = next(
            (score for score in [self.about["metric"], "pr_auc", *SCORES] if score in self.scores), self.about["metric"]
        )
        self.folds = {task: self._line_up(task) for task in self.tasks}
        self.families = pd.Series({task: self._family(task) for task in self.tasks}, dtype="str")
        self._estimates: dict[tuple[str, str], Estimates] = {}

    def estimates(self, task: str, method: str) -> Estimates:
        """A cell's intervals and chance levels, which are worked out from its predictions when first asked for."""
        if (task, method) not in self._estimates:
            self._estimates[task, method] = Estimates(self.cells[task, method].runs, self.dataset(task))
        return self._estimates[task, method]

    def leader(self, task: str) -> str:
        """The first of the methods with the best mean on a task; empty if none can be compared."""
        row, comparable = self.row(task), zip(self.methods, self.folds[task].comparable, strict=True)
        means = {method: row[method].mean[self.metric] for method, can_be in comparable if can_be}
        defined = [method for method, mean in means.items() if not np.isnan(mean)]
        return max(defined, key=lambda method: round(sign(self.metric) * means[method], DECIMALS), default="")

    def no_better_than_chance(self, task: str) -> bool:
        """Whether even the best method on a task fails to beat chance."""
        best = self.leader(task)
        return bool(best) and self.estimates(task, best).no_better_than_chance(self.folds[task].comparable.sum())

    def dataset(self, task: str) -> dict[str, Any]:
        """What the record says of a task's data set."""
        names = [data_name(run) for cell in self.row(task).values() if cell.finished for run in cell.runs]
        return self.about["datasets"].get(next(iter(names), self.tasks[task].dataset), {})

    def row(self, task: str) -> dict[str, Cell]:
        """A task's cells, by method."""
        return {method: cell for (name, method), cell in self.cells.items() if name == task}

    def merits(self, score: str) -> pd.DataFrame:
        """Tasks by methods: the mean, signed so that more is better, and NaN where a cell cannot be compared."""
        means = np.full((len(self.tasks), len(self.methods)), np.nan)
        for down, task in enumerate(self.tasks):
            for across, method in enumerate(self.methods):
                if self.folds[task].comparable[across]:
                    means[down, across] = self.cells[task, method].mean[score]
        return pd.DataFrame(sign(score) * means.round(DECIMALS), list(self.tasks), list(self.methods))

    def best(self, score: str) -> set[tuple[str, str]]:
        """The cells that lead their task, ties included; none on a task with nothing to compare."""
        merits = self.merits(score)
        leads = merits.eq(merits.max(axis="columns").where(merits.count(axis="columns") > 1), axis="index")
        return {(merits.index[down], merits.columns[across]) for down, across in np.argwhere(leads.to_numpy())}

    def _family(self, task: str) -> str:
        name = self.tasks[task].dataset
        about = self.about["datasets"].get(name, {})
        return about.get("family") or about.get("checksum") or name

    def _line_up(self, task: str) -> FoldScores:
        row = self.row(task)
        anyones = {key for cell in row.values() for key in cell.finished}
        columns = _fold_columns(sorted(anyones), [run for cell in row.values() for run in cell.runs])
        totals, counts = np.zeros((2, len(self.methods), len(set(columns.values())), len(SCORES)))
        finished = np.zeros(totals.shape[:2], dtype=bool)
        comparable = np.zeros(len(self.methods), dtype=bool)
        for position, method in enumerate(self.methods):
            if method in row and (cell := row[method]).finished:
                at = [columns[key] for key in cell.finished]
                np.add.at(totals[position], at, np.nan_to_num(cell.scores))
                np.add.at(counts[position], at, ~np.isnan(cell.scores))
                finished[position, at] = True
                comparable[position] = anyones.isdisjoint(cell.failed)
        scores = np.moveaxis(totals / np.where(counts, counts, np.nan), -1, 0)
        shares = [fold["test_rows"] / fold["train_rows"] for cell in row.values() for fold in cell.folds]
        share = float(np.mean(shares)) if shares else np.nan
        return FoldScores(dict(zip(SCORES, scores, strict=True)), finished, comparable, share)


def _fold_columns(keys: list[FoldKey], runs: list[RunRecord]) -> dict[FoldKey, int]:
    """Number the folds. Those that test the same rows, as a fixed split does with every seed, share a number."""
    test_rows: dict[FoldKey, bytes] = {}
    if len({key[:2] for key in keys}) > 1:  # the folds of one repeat never share a row
        for run in runs:
            seed = run.identity.seed
            if len(run.predictions) and any(key[0] == seed and key not in test_rows for key in keys):
                rows = run.predictions["row"].to_numpy(dtype=np.int64)
                for (repeat, fold), positions in fold_rows(run.predictions).items():
                    test_rows[seed, repeat, fold] = np.sort(rows[positions]).tobytes()
    columns: dict[bytes | FoldKey, int] = {}
    return {key: columns.setdefault(test_rows.get(key, key), len(columns)) for key in keys}


def _cells(record: Record) -> dict[Any, Cell]:
    runs, positions = defaultdict(list), defaultdict(list)
    for run in record.runs:
        runs[identify(run.identity)].append(run)
    results = record.results.fillna({"variant": "", "note": "", "repeat": NO_FOLD, "fold": NO_FOLD})
    columns = [*RUN_COLUMNS, "repeat", "fold", "status", "note"]
    rows = [dict(zip(columns, row, strict=True)) for row in results[columns].to_numpy(dtype=object).tolist()]
    for position, row in enumerate(rows):
        positions[identify(row)].append(position)
    scores = results[SCORES].astype(float).to_numpy()
    labels = {method: str(label) for (_, method), own in runs.items() if (label := own[0].config.get("label"))}
    cells = {key: Cell([rows[position] for position in at], scores[at], runs[key]) for key, at in positions.items()}
    return {(task, method._replace(label=labels.get(method, ""))): cell for (task, method), cell in cells.items()}

"""A record laid out as tasks by methods, which is how tables and tests read it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skewlab.evaluation.estimates import Estimates
from skewlab.evaluation.methods import Method, Task, identify, method_name, sides, task_name
from skewlab.evaluation.paired import DECIMALS
from skewlab.evaluation.record import RUN_COLUMNS, Record, RunRecord
from skewlab.numerics.moments import moments
from skewlab.numerics.scores import LOWER_IS_BETTER

# The repeat and fold of a run that ended before it was split.
NO_FOLD = -1

FoldKey = tuple[int, int, int]  # the seed, repeat and fold


class Cell:
    """One method on one task, with its seeds pooled.

    Attributes
    ----------
    runs, tested
        The run of each seed, and the predictions of those that have any.
    finished, failed
        The (seed, repeat, fold) of the folds that did and did not finish.
    scores
        A row for each finished fold and a column for each of the record's scores.
    defined, mean, std
        For each score, over the folds in which it is defined.
    seconds
        The time of each finished fold.
    notes
        How many folds gave each (status, note).
    """

    def __init__(self, rows: list[dict[Any, Any]], scores: np.ndarray, names: list[str], runs: list[RunRecord]) -> None:
        self.runs, self.tested = runs, [run.tested for run in runs if run.tested]
        self.identity = {column: rows[0][column] for column in RUN_COLUMNS if column != "seed"}
        self.seeds = sorted({row["seed"] for row in rows})
        self.finished, self.failed = (
            [(row["seed"], row["repeat"], row["fold"]) for row in rows if row["status"] == status]
            for status in ("ok", "failed")
        )
        self.skipped = not self.finished and not self.failed
        self.scores = scores[[row["status"] == "ok" for row in rows]]
        self.defined, self.mean, self.std = (dict(zip(names, values, strict=True)) for values in moments(self.scores.T))
        self.seconds = [row["seconds"] for row in rows if row["status"] == "ok"]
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
    halves
        For each method, the names of its `resampler` and its `model`.
    names
        The user's display names.
    all_scores, scores
        The record's scores, and those of them that are defined somewhere.
    metric
        The score that picks the winner: the record's, unless that is defined nowhere.
    families
        The family of each task.
    """

    def __init__(self, record: Record) -> None:
        self.about = record.about
        cells = _cells(record)
        tasks = list(dict.fromkeys(task for task, _ in cells))
        methods = list(dict.fromkeys(method for _, method in cells))
        models = [method.model for method in methods]
        methods.sort(key=lambda method: models.index(method.model))
        self.names: dict[str, str] = self.about.get("names") or {}
        names = {task: task_name(task, tasks, self.names) for task in tasks}
        names |= {method: method_name(method, methods, self.names) for method in methods}
        self.cells = {(names[task], names[method]): cell for (task, method), cell in cells.items()}
        self._rows: dict[str, dict[str, Cell]] = defaultdict(dict)
        for (task, method), cell in self.cells.items():
            self._rows[task][method] = cell
        ran = {part for key, cell in cells.items() if not cell.skipped for part in key}
        self.tasks: dict[str, Task] = {names[task]: task for task in tasks if task in ran}
        self.methods: dict[str, Method] = {names[method]: method for method in methods if method in ran}
        everyone = list(self.methods.values())
        self.halves = {name: sides(method, everyone, self.names) for name, method in self.methods.items()}
        self.all_scores = record.scores
        self.scores = [score for score in self.all_scores if any(cell.defined[score] for cell in cells.values())]
        wanted = self.about["metric"]
        self.metric: str = next((score for score in [wanted, "pr_auc", *self.scores] if score in self.scores), wanted)
        self.folds = {task: self._line_up(task) for task in self.tasks}
        self.families = {task: self._family(task) for task in self.tasks}
        self._functions = record.functions
        self._estimates: dict[tuple[str, str], Estimates] = {}
        self._merits: dict[str, pd.DataFrame] = {}

    def sign(self, score: str) -> int:
        """The factor after which more of a score is better."""
        own = self.about.get("own_scores", {}).get(score)
        lower_is_better = own["lower_is_better"] if own else score in LOWER_IS_BETTER
        return -1 if lower_is_better else 1

    def estimates(self, task: str, method: str) -> Estimates:
        """A cell's intervals and chance levels, which are worked out from its predictions when first asked for."""
        if (task, method) not in self._estimates:
            self._estimates[task, method] = Estimates(self.cells[task, method].runs, self._functions)
        return self._estimates[task, method]

    def leader(self, task: str) -> str:
        """The first of the methods with the best mean on a task; empty if none can be compared."""
        merits = self.merits(self.metric).loc[task].dropna()
        return "" if merits.empty else str(merits.idxmax())

    def no_better_than_chance(self, task: str) -> bool:
        """Whether even the best method on a task fails to beat chance."""
        best = self.leader(task)
        return bool(best) and self.estimates(task, best).no_better_than_chance(self.folds[task].comparable.sum())

    def dataset(self, task: str) -> dict[str, Any]:
        """What the record says of a task's data set."""
        names = (run.data_name for cell in self.row(task).values() if cell.finished for run in cell.runs)
        return self.about["datasets"].get(next(names, self.tasks[task].dataset), {})

    def row(self, task: str) -> dict[str, Cell]:
        """A task's cells, by method."""
        return self._rows[task]

    def merits(self, score: str) -> pd.DataFrame:
        """Tasks by methods: the mean, signed so that more is better, and NaN where a cell cannot be compared."""
        if score not in self._merits:
            means = np.full((len(self.tasks), len(self.methods)), np.nan)
            for row, task in enumerate(self.tasks):
                for column, method in enumerate(self.methods):
                    if self.folds[task].comparable[column]:
                        means[row, column] = self.cells[task, method].mean[score]
            signed = self.sign(score) * means.round(DECIMALS)
            self._merits[score] = pd.DataFrame(signed, list(self.tasks), list(self.methods))
        return self._merits[score]

    def best(self, score: str) -> set[tuple[str, str]]:
        """The cells that lead their task, ties included; none on a task with nothing to compare."""
        merits, tasks, methods = self.merits(score).to_numpy(), list(self.tasks), list(self.methods)
        highest = np.nanmax(merits, axis=1, initial=-np.inf, keepdims=True)
        contested = np.isfinite(merits).sum(axis=1, keepdims=True) > 1
        return {(tasks[row], methods[column]) for row, column in np.argwhere((merits == highest) & contested)}

    def _family(self, task: str) -> str:
        name = self.tasks[task].dataset
        about = self.about["datasets"].get(name, {})
        return about.get("family") or about.get("checksum") or name

    def _line_up(self, task: str) -> FoldScores:
        row = self.row(task)
        finished_by_any = {key for cell in row.values() for key in cell.finished}
        columns = _fold_columns(sorted(finished_by_any), [run for cell in row.values() for run in cell.runs])
        totals, counts = np.zeros((2, len(self.methods), len(set(columns.values())), len(self.all_scores)))
        finished = np.zeros(totals.shape[:2], dtype=bool)
        comparable = np.zeros(len(self.methods), dtype=bool)
        for position, method in enumerate(self.methods):
            cell = row.get(method)
            if cell and cell.finished:
                at = [columns[key] for key in cell.finished]
                np.add.at(totals[position], at, np.nan_to_num(cell.scores))
                np.add.at(counts[position], at, ~np.isnan(cell.scores))
                finished[position, at] = True
                comparable[position] = finished_by_any.isdisjoint(cell.failed)
        scores = np.moveaxis(totals / np.where(counts, counts, np.nan), -1, 0)
        shares = [fold["test_rows"] / fold["train_rows"] for cell in row.values() for fold in cell.folds]
        share = float(np.mean(shares)) if shares else np.nan
        return FoldScores(dict(zip(self.all_scores, scores, strict=True)), finished, comparable, share)


def _fold_columns(keys: list[FoldKey], runs: list[RunRecord]) -> dict[FoldKey, int]:
    """Number the folds. Those that test the same rows, as a fixed split does with every seed, share a number."""
    test_rows: dict[FoldKey, bytes] = {}
    if len({key[:2] for key in keys}) > 1:  # the folds of one repeat never share a row
        for run in runs:
            seed = run.identity.seed
            if run.tested and any(key[0] == seed and key not in test_rows for key in keys):
                for (repeat, fold), positions in run.tested.fold_rows().items():
                    test_rows[seed, repeat, fold] = np.sort(run.tested.row[positions]).tobytes()
    columns: dict[bytes | FoldKey, int] = {}
    return {key: columns.setdefault(test_rows.get(key, key), len(columns)) for key in keys}


def _cells(record: Record) -> dict[Any, Cell]:
    runs = defaultdict(list)
    positions: dict[tuple[Task, Method], list[int]] = defaultdict(list)
    for run in record.runs:
        runs[identify(run.identity)].append(run)
    results = record.results.fillna({"variant": "", "note": "", "repeat": NO_FOLD, "fold": NO_FOLD})
    columns = [*RUN_COLUMNS, "repeat", "fold", "status", "note", "seconds"]
    rows = [dict(zip(columns, row, strict=True)) for row in results[columns].to_numpy(dtype=object).tolist()]
    for own in sorted(results.groupby(RUN_COLUMNS).indices.values(), key=min):
        positions[identify(rows[own[0]])] += list(own)
    scores = results[record.scores].astype(float).to_numpy()
    labels = {method: str(own[0].config.label) for (_, method), own in runs.items() if own[0].config.label}
    cells = {}
    for (task, method), own in positions.items():
        cell = Cell([rows[position] for position in own], scores[own], record.scores, runs[task, method])
        cells[task, method._replace(label=labels.get(method, ""))] = cell
    return cells

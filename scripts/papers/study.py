"""The results of a paper's experiment, read by the rows of its tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from skewlab.evaluation.grid import Cell, Grid
from skewlab.evaluation.record import SCORES, read_record
from skewlab.numerics.scores import decision_scores

ROUNDING = 12


@dataclass(frozen=True)
class Row:
    """A row of a table: the method with this model, resampler and label, and with this `setting` among its own.

    With `moved`, its decisions are those of the moved threshold: G-mean's for a balanced score, and else F1's.
    """

    title: str
    model: str
    resampler: str = "none"
    label: str = ""
    setting: str = ""
    moved: bool = False


MOVED = Row("*XGBoost, threshold moved*", "xgboost", moved=True)


class Study:
    """The folder that an experiment wrote. A task is a data set, or `apart` for one whose copies were ignored."""

    def __init__(self, folder: Path) -> None:
        self._grid = Grid(read_record(folder))
        self._tasks = {
            task.dataset + ", apart" * ("split.duplicates=ignore" in task.settings): name
            for name, task in self._grid.tasks.items()
        }
        self.tasks = list(self._tasks)

    def having(self, tasks: list[str]) -> list[str]:
        """Those of the tasks that were run: all of them, except in a quick form."""
        return [task for task in tasks if task in self._tasks]

    def cell(self, row: Row, task: str) -> Cell:
        """A row's results on a task."""
        (cell,) = [
            cell
            for name, cell in self._grid.row(self._tasks[task]).items()
            if (method := self._grid.methods[name])[1:3] == (row.resampler, row.model)
            and method.label == row.label
            and row.setting in ("", *method.settings)
        ]
        return cell

    def splits(self, row: Row, task: str, score: str) -> np.ndarray:
        """A score on each set of test rows."""
        cell = self.cell(row, task)
        if not row.moved:
            return cell.scores[:, SCORES.index(score)]
        column = "predicted_gmean" if score in ("gmean", "balanced_accuracy") else "predicted_f1"
        about = self._grid.dataset(self._tasks[task])
        classes = pd.Index(about["classes"])
        positive = None if about["positive"] is None else classes.get_loc(about["positive"])
        folds = [fold for run in cell.runs for _, fold in run.predictions.groupby(["repeat", "fold"])]
        pairs = [[classes.get_indexer(fold[name]) for name in ("label", column)] for fold in folds]
        return np.array([decision_scores(*pair, len(classes), positive)[score] for pair in pairs])

    def means(self, rows: list[Row], tasks: list[str], score: str, spread: bool = False) -> pd.DataFrame:
        """Rows by tasks: the mean over the splits, or with `spread` their standard deviation."""
        reduce = (lambda values: np.std(values, ddof=1)) if spread else np.mean
        table = {task: [reduce(self.splits(row, task, score)) for row in rows] for task in self.having(tasks)}
        return pd.DataFrame(table, [row.title for row in rows]).round(ROUNDING)

    def mean(self, row: Row, task: str, score: str) -> float:
        """The mean over a task's splits."""
        return float(self.splits(row, task, score).mean())

    def wins(self, row: Row, rivals: list[Row], tasks: list[str], score: str) -> int:
        """On how many tasks no rival has a better mean, to the three decimals that the tables show."""
        means = self.means([row, *rivals], tasks, score).round(3)
        return int((means.iloc[0] >= means.max()).sum())

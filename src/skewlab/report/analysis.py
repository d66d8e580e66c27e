"""The tests and tables of one record, each worked out once and only when it is asked for."""

from functools import cached_property
from typing import Literal

from skewlab.evaluation.comparisons import Comparison, against_reference, against_threshold, ranking_groups
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.ranking import Ranking, rank
from skewlab.evaluation.record import Record
from skewlab.evaluation.sensitivity import Sensitivity, sensitivities
from skewlab.report.decision import DecisionReport
from skewlab.report.significance import reference_tables
from skewlab.report.summary import score_table
from skewlab.report.table import Table


class Analysis:
    """What the answer, the table files and the page share."""

    def __init__(self, record: Record) -> None:
        self.grid = Grid(record)
        self.is_sweep = len(self.grid.cells) > 1 or len(record.runs) > 1
        self.scores = sorted(self.grid.scores, key=lambda score: score != self.grid.metric)
        self.groups = ranking_groups(self.grid)
        self._decisions: dict[tuple[str, str], DecisionReport | None] = {}

    def decisions(self, task: str, method: str) -> DecisionReport | None:
        """What a method's decision rule did on a task's test rows; None if it has none."""
        if (task, method) not in self._decisions:
            runs = self.grid.cells[task, method].runs
            self._decisions[task, method] = DecisionReport.of_runs(runs, self.grid.dataset(task).get("target", ""))
        return self._decisions[task, method]

    def decisions_with(self, field: Literal["groups", "costs"]) -> dict[tuple[str, str], DecisionReport]:
        """The `decisions` of each (task, method) whose predictions have groups, or costs."""
        found = {
            key: self.decisions(*key)
            for key, cell in self.grid.cells.items()
            if any(getattr(tested, field) for tested in cell.tested)
        }
        return {key: report for key, report in found.items() if report}

    @property
    def own_model(self) -> DecisionReport | None:
        """The `decisions` of one calibrated model on the user's own table. None for any other record."""
        if len(self.grid.cells) > 1 or not self.grid.scores:
            return None
        ((key, cell),) = self.grid.cells.items()
        report = self.decisions(*key)
        return report if report and report.outcomes.calibrated and cell.runs[0].config.has_own_table else None

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return against_reference(self.grid)

    @cached_property
    def threshold_comparisons(self) -> list[Comparison]:
        return against_threshold(self.grid)

    @cached_property
    def rankings(self) -> dict[str, dict[str, Ranking]]:
        """For each score, the ranking within each of `groups`."""
        return {
            score: {within: rank(self.grid, score, group.members) for within, group in self.groups.items()}
            for score in self.scores
        }

    @cached_property
    def score_tables(self) -> dict[str, Table]:
        return {score: score_table(self.grid, score, self.rankings[score]) for score in self.scores}

    @cached_property
    def test_tables(self) -> dict[str, list[Table]]:
        return {score: reference_tables(self.grid, self.comparisons, score) for score in self.scores}

    @cached_property
    def sensitivities(self) -> dict[str, Sensitivity]:
        return sensitivities(self.grid)

"""The study of some cross-validated runs."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from skewlab.evaluation.identity import RUN_COLUMNS
from skewlab.evaluation.predictions_table import to_table
from skewlab.evaluation.record import Record, RunRecord, list_runs, write_record
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.report.analysis import Analysis
from skewlab.report.answer import in_full
from skewlab.report.findings import described
from skewlab.report.summary import summary_frame
from skewlab.report.writing import write_analysis
from skewlab.runs.outputs import claimed
from skewlab.storage.saving import PackedModel
from skewlab.study.base import Study


class CrossValidation(Study):
    """A record, with the models that its runs fitted on all rows.

    Parameters
    ----------
    models, label_values
        By a run's folder: its model, and the user's own value for each class.
    """

    def __init__(
        self, record: Record, models: Mapping[str, PackedModel], label_values: Mapping[str, Mapping[str, Any]]
    ) -> None:
        self.record, self.analysis, self._models, self._label_values = record, Analysis(record), models, label_values
        self.results = record.results.copy()
        audits = [facts["audit"] for facts in record.about["datasets"].values()]
        self.findings = [described(finding) for audit in audits for finding in audit["findings"]]

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary_frame(self.analysis.grid)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        runs = self.record.runs
        if len(runs) == 1:
            return self._table_of(runs[0])
        tables = pd.concat({tuple(run.identity.values()): self._table_of(run) for run in runs}, names=RUN_COLUMNS)
        return tables.reset_index(RUN_COLUMNS).reset_index(drop=True)

    @cached_property
    def answer(self) -> str:  # type: ignore[override]
        return "\n".join(in_full(self.analysis))

    @cached_property
    def model(self) -> SkewClassifier | None:  # type: ignore[override]
        grid, runs = self.analysis.grid, self.record.runs
        if len(runs) > 1:
            best = [grid.row(task).get(grid.leader(task)) for task in grid.tasks]
            runs = best[0].runs if len(best) == 1 and best[0] else []
        return next((self._models[run.folder].unpack() for run in runs if run.folder in self._models), None)

    @cached_property
    def page(self) -> str:  # type: ignore[override]
        from skewlab.report.page import page_files

        return str(page_files(self.analysis, figures=False)["report.html"])

    def write_claimed(self, out: Path) -> None:
        """`write`, to a folder that is already held. A model goes after the record that says whose it is."""
        write_record(self.record, out)
        for folder, model in self._models.items():
            model.write(out / folder / "model")
        write_analysis(self.analysis, out, self.record.runs[0].config.page)
        self.folder = out

    def _write(self, out: Path) -> None:
        with claimed(out, list_runs(self.record), saves_models=bool(self._models)):
            self.write_claimed(out)

    def _table_of(self, run: RunRecord) -> pd.DataFrame:
        return to_table(
            run.tested, [self._label_values[run.folder][name] for name in run.tested.classes] if run.tested else None
        )

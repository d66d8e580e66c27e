"""The study of a fitted model on new, labelled rows."""

import codecs
import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from skewlab.data.errors import Refusal
from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.predictions_table import to_table
from skewlab.evaluation.promise import Promise, stated_risks
from skewlab.evaluation.record import SCORES
from skewlab.files.ownership import check_replaceable, recorded_files, remove_own
from skewlab.files.writing import Files, append_csv, write_files
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.report.decision import DecisionReport
from skewlab.report.model_check import ModelCheck
from skewlab.runs.evaluating import score_labelled
from skewlab.runs.promises import promise_around
from skewlab.storage.saving import load
from skewlab.study.base import Study

EVALUATION = "evaluation"  # the kind of output, in a folder's ledger


class Evaluation(Study):
    """A study with one fold. `target` is None for the column that held the labels in training.

    Attributes
    ----------
    check : ModelCheck
        Each figure beside what was promised.
    verdict : str
        `holds`, `fails` or `inconclusive`.
    """

    def __init__(
        self,
        model: SkewClassifier | str | PathLike[str],
        table: Any,
        target: str | None,
        by: Sequence[str],
        options: Mapping[str, Any],
        command: str,
    ) -> None:
        if not isinstance(model, SkewClassifier | str | PathLike):
            raise Refusal("evaluate takes a SkewClassifier, such as a study's model, or the folder of a saved one.")
        self.model = pipeline = model if isinstance(model, SkewClassifier) else load(model)
        check_is_fitted(pipeline, "model_")
        self._classes = pipeline.classes_.tolist()
        scored, self._command = score_labelled(pipeline, table, target, by, options), command
        if hasattr(pipeline, "promise_"):
            promise = Promise.from_json(pipeline.promise_)
        else:
            promise = Promise() if isinstance(model, SkewClassifier) else promise_around(model)
        report = DecisionReport(Outcomes(scored.predictions), scored.target, getattr(pipeline, "threshold_", None))
        watch = scored.watch
        self.check = ModelCheck(
            scored.source,
            report,
            promise,
            pipeline.calibration_rows_,
            watch.shifts(),
            watch.warnings(pipeline.class_names_, pipeline.positive_),
            scored.notes,
        )
        self.verdict, self.summary, self.findings = self.check.verdict, self.check.frame(), self.check.findings()
        self.answer = "\n".join(self.check.sentences())

    @cached_property
    def results(self) -> pd.DataFrame:
        outcomes = self.check.report.outcomes
        scores, row = outcomes.predictions.fold_scores(), {"dataset": self.check.source, "rows": outcomes.rows}
        row |= {name: scores[name] for name in SCORES if name in scores}
        of_rule = [
            name for name in ("recall", "precision", "false_alarm_rate", "flagged") if name in outcomes.intervals
        ]
        row |= {f"rule_{name}": outcomes.intervals[name].score for name in of_rule}
        if costs := outcomes.total_costs():
            row |= {f"cost_{name}": cost for name, cost in costs._asdict().items()}
        if outcomes.positive is not None:
            row |= dict(zip(["cases", "expected_cases"], (own.sum() for own in stated_risks(outcomes)), strict=True))
        return pd.DataFrame([row | {"worse_than_promised": self.verdict == "fails", "verdict": self.verdict}])

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return to_table(self.check.report.outcomes.predictions, self._classes)

    @cached_property
    def page(self) -> str:  # type: ignore[override]
        return str(self._page_files["report.html"])

    @cached_property
    def _page_files(self) -> Files:
        from skewlab.report.page import evaluation_files

        return evaluation_files(self.check, self._command)

    def _write(self, out: Path) -> None:
        check_evaluation_folder(out)
        report, results = self.check.report, self.results
        _check_same_evaluation(out, results)
        files: Files = {"results.csv": results, "summary.csv": self.summary, **self._page_files}
        files["predictions.csv"] = to_table(report.outcomes.predictions)
        if report.groups:
            files["tables/groups.csv"] = report.group_frame()
        write_files(out, files, EVALUATION)
        earlier = [path for folder in ("tables", "figures") for path in recorded_files(out / folder, EVALUATION)]
        remove_own(set(earlier) - {out / name for name in files}, EVALUATION)


def check_evaluation_folder(out: Path) -> None:
    """Refuse a folder in which an evaluation would replace anything but another."""
    if out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file. Name a folder.")
    check_replaceable(
        [out / name for name in ("results.csv", "summary.csv", "predictions.csv", "report.html")], EVALUATION
    )


def _check_same_evaluation(out: Path, results: pd.DataFrame) -> None:
    """An evaluation gives way only to one with the same figures, and so of the same model and rows."""
    path = out / "results.csv"
    if not path.is_file() or not (stored := path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()):
        return
    shared = [name for name in stored[0].decode().split(",") if name not in ("worse_than_promised", "verdict")]
    append_csv(text := io.BytesIO(), results.reindex(columns=shared), header=False)
    if not stored[1].startswith(text.getvalue().rstrip(b"\n")):
        raise Refusal(
            f"{out} holds the evaluation of another file or model, which would be lost. Name another folder, or "
            "remove that one."
        )

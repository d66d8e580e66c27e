"""`skewlab evaluate`."""

import codecs
import io
import shlex
from argparse import Namespace
from pathlib import Path

import pandas as pd

from skewlab.cli.presenting import show_groups
from skewlab.cli.terminal import say, show_table
from skewlab.composing.overrides import reading_options
from skewlab.data.errors import Refusal
from skewlab.data.words import percent
from skewlab.files.ownership import check_replaceable, recorded_files, remove_own
from skewlab.files.writing import Files, append_csv, write_files
from skewlab.report.canvas import house_style, pdf
from skewlab.report.decision_figures import decision_charts
from skewlab.report.model_check import ModelCheck
from skewlab.report.rendering import render
from skewlab.runs.evaluating import check_model, results_row
from skewlab.runs.paths import new_folder
from skewlab.storage.saving import load

EVALUATION = "evaluation"  # the kind of output, in a folder's ledger


def execute(arguments: Namespace) -> int:
    """Score a labelled file with a saved model. The exit status is 1 if it is clearly worse than was promised."""
    options, out = reading_options(arguments.overrides, "evaluate", ["dataset.target", "by"]), arguments.output
    if out and out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file. Give -o a folder.")
    if out:
        check_replaceable([out / "results.csv", out / "report.html"], EVALUATION)
    target, by = arguments.target or options.get("target"), [*arguments.by, *options.get("by", [])]
    check, scores = check_model(
        load(arguments.model), arguments.model.expanduser(), arguments.file, target, by, options
    )
    out, results = out or new_folder(), results_row(check, scores)
    _check_same_evaluation(out, results)
    files = {"results.csv": results, **_page_files(check, shlex.join(["skewlab", *arguments.words]))}
    write_files(out, files, EVALUATION)
    earlier = [path for folder in ("tables", "figures") for path in recorded_files(out / folder, EVALUATION)]
    remove_own(set(earlier) - {out / name for name in files}, EVALUATION)
    _show(check)
    say(f"Results are in {out}; open {out / 'report.html'}", "bold", copyable=True)
    return int(check.is_worse)


def _check_same_evaluation(out: Path, results: pd.DataFrame) -> None:
    """An evaluation gives way only to one with the same figures, and so of the same model and rows."""
    path, text = out / "results.csv", io.BytesIO()
    append_csv(text, results, header=True)
    if path.is_file() and path.read_bytes().removeprefix(codecs.BOM_UTF8) not in (b"", text.getvalue()):
        raise Refusal(
            f"{out} holds the evaluation of another file or model, which would be lost. Give -o another folder, or "
            "remove that one."
        )


def _page_files(check: ModelCheck, command: str) -> Files:
    report = check.report
    with house_style():
        charts = decision_charts(report)
        files: Files = {chart.file: pdf([chart]) for chart in charts}
        values = {"title": check.source, "check": check, "report": report, "charts": charts, "command": command}
        files["report.html"] = render("evaluation.html", **values)
    if report.groups:
        files["tables/groups.csv"] = report.group_frame()
    return files


def _show(check: ModelCheck) -> None:
    rows = [[name, *found, *promised, remark] for name, found, promised, remark in check.score_rows()]
    show_table(["Score", "This file", "Interval", "Promised", "Interval", ""], rows, 1, check.score_caption())
    say("")
    rows = [
        [band["band"], *(percent(band[key]) for key in ("share", "predicted", "observed"))]
        for band in check.calibration
    ]
    show_table(["Probability", "Rows", "Stated", "Observed"], rows, 1)
    show_groups(check.report)
    say("")
    verdict, *others = check.sentences()
    say(verdict, "bold red" if check.is_worse else "bold")
    for sentence in [*others, *check.notes]:
        say(sentence)
    for warning in check.warnings:
        say(f"Warning: {warning}", "yellow")

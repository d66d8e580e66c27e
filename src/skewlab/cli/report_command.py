"""`skewlab report`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from skewlab.cli.presenting import show_results
from skewlab.cli.terminal import say
from skewlab.composing.overrides import read_overrides
from skewlab.data.errors import Refusal
from skewlab.evaluation.methods import check_names
from skewlab.evaluation.own_scores import own_score_name, with_own_scores
from skewlab.evaluation.record import Record, check_report_keys, list_runs, read_about, read_record, write_record
from skewlab.report.analysis import Analysis
from skewlab.report.merging import merge
from skewlab.report.selecting import select
from skewlab.report.writing import check_report_files, write_analysis
from skewlab.runs.outputs import claimed, locked
from skewlab.runs.own_scores import load_scores, own_score_targets
from skewlab.runs.paths import new_folder


def execute(arguments: Namespace) -> int:
    """Rebuild one folder's report in place, or write that of several to another folder."""
    records = [read_record(folder) for folder in arguments.folders]
    record = records[0] if len(records) == 1 else merge(records)
    where = read_overrides(arguments.where, sweep=True)
    record = _as_asked(select(record, arguments.methods, arguments.datasets, where), arguments)
    first = arguments.folders[0]
    if len(records) == 1 and (arguments.output or first).resolve() == first.resolve():
        out, analysis = first, _rebuild(record, first)
    else:
        out = arguments.output or new_folder()
        analysis = _write_merged(record, out)
    show_results(analysis, record)
    say(f"Open {out / 'report.html'}", "bold")
    return 0


def _as_asked(record: Record, arguments: Namespace) -> Record:
    """The record with the command's own scores, metric, reference and display names."""
    scores = load_scores(own_score_targets(arguments.scores, arguments.metric), arguments.config_dir)
    record = with_own_scores(record, scores)
    names = {key: name for key, _, name in (word.partition("=") for word in arguments.name)}
    about: dict[str, Any] = record.about | {
        "metric": own_score_name(arguments.metric or record.about["metric"]),
        "reference": arguments.reference or record.about["reference"],
        "names": record.about.get("names", {}) | names,
    }
    identities = [run.identity for run in record.runs]
    check_report_keys(about["metric"], about["reference"], identities, record.scores)
    check_names(about["names"], identities, typed=names)
    return replace(record, about=about)


def _rebuild(record: Record, out: Path) -> Analysis:
    with locked(out):
        check_report_files(out, record.about.get("own_scores", ()))
        analysis = Analysis(record)
        write_analysis(analysis, out)
    return analysis


def _write_merged(record: Record, out: Path) -> Analysis:
    if (out / "run.json").exists() and not read_about(out).get("merged"):
        raise Refusal(f"{out} is not an empty folder: it holds a run's own results. Give -o a new one.")
    with claimed(out, list_runs(record)):
        write_record(replace(record, about=record.about | {"merged": True}), out)
        analysis = Analysis(record)
        write_analysis(analysis, out)
    return analysis

"""`skewlab report`."""

from argparse import Namespace
from dataclasses import replace

from skewlab.cli.presenting import show_results
from skewlab.cli.terminal import say
from skewlab.data.errors import Refusal
from skewlab.evaluation.record import check_report_keys, read_record, write_config, write_record
from skewlab.report.analysis import Analysis
from skewlab.report.merging import merge
from skewlab.report.writing import write_analysis
from skewlab.runs.paths import new_folder


def execute(arguments: Namespace) -> int:
    """Rebuild one folder's report in place, or write that of several to a new folder."""
    records = [read_record(folder) for folder in arguments.folders]
    in_place = (
        len(records) == 1 and (arguments.output or arguments.folders[0]).resolve() == arguments.folders[0].resolve()
    )
    record = records[0] if len(records) == 1 else merge(records)
    asked = {key: getattr(arguments, key) for key in ("metric", "reference") if getattr(arguments, key)}
    record = replace(record, about=record.about | asked)
    check_report_keys(record.about["metric"], record.about["reference"], [run.identity for run in record.runs])
    out = arguments.folders[0] if in_place else arguments.output or new_folder()
    if not in_place:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise Refusal(f"{out} is not an empty folder, and merging would overwrite it. Give -o a new one.")
        out.mkdir(parents=True, exist_ok=True)
        write_config(out, {"runs": [run.config for run in record.runs]})
        write_record(record, out)
    write_analysis(analysis := Analysis(record), out, page=True)
    show_results(analysis, record)
    say(f"Open {out / 'report.html'}", "bold")
    return 0

"""From the words of `skewlab run` to its folder of results."""

import shlex
import time
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from skewlab.cli.presenting import show_data, show_how_to_save, show_results
from skewlab.cli.printable import printable
from skewlab.cli.terminal import progress, say
from skewlab.composing.configs import compose_runs
from skewlab.composing.experiments import read_grids
from skewlab.data.versions import library_versions
from skewlab.data.words import count
from skewlab.evaluation.methods import check_names
from skewlab.evaluation.own_scores import own_score_name, with_own_scores
from skewlab.evaluation.record import Record, write_record
from skewlab.report.analysis import Analysis
from skewlab.report.writing import write_analysis
from skewlab.runs.gathering import describe_data, gather
from skewlab.runs.outputs import claimed, name_folders, planned_entries
from skewlab.runs.own_scores import checked_scores
from skewlab.runs.paths import new_folder
from skewlab.runs.plan import Run, prepare
from skewlab.runs.promises import store_promises
from skewlab.runs.side_columns import read_side_columns
from skewlab.runs.store import Store
from skewlab.runs.sweep import Sweep, build_executor

PAGE = "skewlab.report.page"  # whose plotting library takes as long to load as a small fold takes to fit


def run_sweep(arguments: Namespace) -> int:
    """Run a sweep, or a sweep of one, and give the exit status."""
    start = time.perf_counter()
    grids = read_grids(arguments.overrides, arguments.multirun, arguments.config, arguments.config_dir)
    runs = compose_runs(grids, arguments.config_dir)
    if arguments.cfg:
        print(printable(yaml.safe_dump_all([run.config for run in runs], sort_keys=False, allow_unicode=True)), end="")
        return 0
    config = runs[0].config
    executor = build_executor(config)
    prepare(runs, executor)
    sides = read_side_columns(runs)
    name_folders(runs)
    scores = checked_scores(runs, arguments.config_dir)
    names = {key: name for run in runs for key, name in run.config["names"].items()}
    typed = [word.partition("=")[0].lstrip("+").removeprefix("names.") for word in arguments.overrides]
    check_names(names, [run.identity for run in runs], typed)
    out = Path(config["out"]).expanduser() if config["out"] else new_folder()
    with claimed(out, planned_entries(runs, sides), config["save"]):
        described = _describe(runs)
        sweep = Sweep(runs, out, Store())
        rows = {job.key: len(task.problem.dataset.features) for task in sweep.tasks for job in task.jobs}
        reused, left = len(sweep.results), len(rows)
        devices = sorted({run.device for run in runs if run.status == "ok"})
        plan = f"{count(left, 'fit')} to run, on {', '.join(map(executor.describe, devices))}"
        if reused:
            plan += f"; {count(reused, 'finished fold is', 'finished folds are')} reused (fresh=true refits them)"
        say(f"{plan}.")
        with progress(rows) as advance:
            sweep.run(executor, lambda key, result: advance(key), lambda: config["page"] and import_module(PAGE))
        about = {
            "command": shlex.join(["skewlab", *arguments.words]),
            "metric": own_score_name(config["metric"]),
            "reference": config["reference"],
            "names": names,
            "versions": library_versions(),
            "device": ", ".join(devices),
            "seconds": round(time.perf_counter() - start, 2),
            "fitted": left,
            "reused": reused,
            "datasets": described,
        }
        record = with_own_scores(gather(runs, sweep.results, about, sides), scores)
        store_promises(record, out)
        write_record(record, out)
        analysis = Analysis(record)
        write_analysis(analysis, out, config["page"])
    show_results(analysis, record)
    saved = _show_saved(record, out)
    say(f"Results are in {out}" + (f"; open {out / 'report.html'}" if config["page"] else ""), "bold", copyable=True)
    if len(runs) > 1 and not config["save"]:
        show_how_to_save(analysis)
    return int(not saved or (record.results["status"] == "failed").any())


def _describe(runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    described = describe_data(runs)
    own = [run.problem.dataset for run in runs if run.problem and run.config["dataset"]["path"]]
    for name, facts in described.items():
        show_data(name, facts, own[0] if own and len(described) == 1 else None)
    return described


def _show_saved(record: Record, out: Path) -> bool:
    """Say where each model went, and whether all were saved."""
    saved = {out / run.folder / "model": run.details["saved"] for run in record.runs if "saved" in run.details}
    for folder, outcome in saved.items():
        if outcome["status"] == "ok":
            command = shlex.join(["skewlab", "predict", folder.as_posix(), "FILE", "-o", "scored.csv"])
            say(f"Saved the model. Score a file with: {command}", copyable=True)
        else:
            say(f"Failed to save {folder}: {outcome['note']}", "red")
    return all(outcome["status"] == "ok" for outcome in saved.values())

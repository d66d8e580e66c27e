"""From the words of `skewlab run` or `skewlab fit` to what they print."""

import shlex
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import yaml

from skewlab.cli.presenting import show_data, show_how_to_save, show_results
from skewlab.cli.printable import printable
from skewlab.cli.terminal import progress, say
from skewlab.composing.configs import compose_runs
from skewlab.composing.experiments import fit_choices, read_grids
from skewlab.composing.overrides import read_overrides
from skewlab.data.words import count
from skewlab.evaluation.record import Record
from skewlab.runs.paths import new_folder
from skewlab.runs.sweep import Sweep
from skewlab.study.running import Plan


def run_sweep(arguments: Namespace) -> int:
    """Run a sweep, or a sweep of one, and give the exit status."""
    choices = read_overrides(arguments.overrides, arguments.multirun)
    if arguments.words[0] == "fit":
        choices = fit_choices(choices, bool(arguments.config))
    runs = compose_runs(read_grids(choices, arguments.config, arguments.config_dir), arguments.config_dir)
    if arguments.cfg:
        configs = [vars(run.config) for run in runs]
        print(printable(yaml.safe_dump_all(configs, sort_keys=False, allow_unicode=True)), end="")
        return 0
    plan, config = Plan(runs, choices, arguments.config_dir), runs[0].config
    out = Path(config.out).expanduser() if config.out else new_folder()
    study = plan.run(shlex.join(["skewlab", *arguments.words]), out, _show_progress)

    show_results(study.analysis, study.record)
    saved = _show_saved(study.record, out)
    say(f"Results are in {out}" + (f"; open {out / 'report.html'}" if config.page else ""), "bold", copyable=True)
    if len(runs) > 1 and not config.save:
        show_how_to_save(study.analysis)
    return int(not saved or (study.record.results["status"] == "failed").any())


def _show_progress(plan: Plan, sweep: Sweep) -> AbstractContextManager[Callable[[str], None]]:
    own = [run.problem.dataset for run in plan.runs if run.problem and run.config.has_own_table]
    for name, facts in plan.datasets.items():
        show_data(name, facts, own[0] if own and len(plan.datasets) == 1 else None)
    rows = {job.key: len(task.problem.dataset.features) for task in sweep.tasks for job in task.jobs}
    said = f"{count(len(rows), 'fit')} to run, on {', '.join(map(plan.executor.describe, plan.devices))}"
    if sweep.results:
        said += (
            f"; {count(len(sweep.results), 'finished fold is', 'finished folds are')} reused (fresh=true refits them)"
        )
    say(f"{said}.")
    return progress(rows)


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

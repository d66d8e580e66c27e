"""From composed runs to their study."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

from skewlab.data.versions import library_versions
from skewlab.evaluation.methods import check_names
from skewlab.evaluation.own_scores import own_score_name, with_own_scores
from skewlab.runs.gathering import describe_data, gather
from skewlab.runs.outputs import claimed, name_folders, planned_entries
from skewlab.runs.own_scores import checked_scores
from skewlab.runs.plan import Run, prepare
from skewlab.runs.side_columns import add_side_columns
from skewlab.runs.store import Store
from skewlab.runs.sweep import Sweep, build_executor, model_key
from skewlab.runs.tasks import threads_kept
from skewlab.study.cross_validation import CrossValidation

PAGE = "skewlab.report.page"  # whose plotting library takes as long to load as a small fold takes to fit

Watcher = Callable[["Plan", Sweep], AbstractContextManager[Callable[[str], None]]]
"""Is entered for the time of the training, and gives the function to call with the key of each fit that ends."""


class Plan:
    """Runs whose data are read, audited and split, and whose settings are checked. Nothing is trained or written yet.

    Parameters
    ----------
    typed
        The keys that the user gave, and not an experiment.
    """

    def __init__(self, runs: Sequence[Run], typed: Collection[str], config_dir: Path | None = None) -> None:
        self._start, self.runs, self.config = time.perf_counter(), runs, runs[0].config
        self.executor = build_executor(self.config)
        prepare(runs, self.executor)
        add_side_columns(runs)
        name_folders(runs)
        self._scores = checked_scores(runs, config_dir)
        self._names = {key: name for run in runs for key, name in run.config.names.items()}
        check_names(self._names, [run.identity for run in runs], [key.removeprefix("names.") for key in typed])
        self.devices = sorted({run.device for run in runs if run.status == "ok"})
        self.datasets = describe_data(runs)

    def run(self, command: str, out: Path | None, watcher: Watcher | None = None) -> CrossValidation:
        """Fit what the store lacks. A folder `out` is held from before the first fit until the study is in it."""
        with claimed(out, planned_entries(self.runs), self.config.save) if out else nullcontext():
            sweep = Sweep(self.runs, Store())
            counts = {"fitted": sum(len(task.jobs) for task in sweep.tasks), "reused": len(sweep.results)}
            with watcher(self, sweep) if watcher else nullcontext(lambda key: None) as advance, threads_kept():
                sweep.run(
                    self.executor, lambda key, _: advance(key), lambda: out and self.config.page and import_module(PAGE)
                )
            study = self._study(sweep, {"command": command, **counts})
            if out:
                study.write_claimed(out)
        return study

    def _study(self, sweep: Sweep, about: dict[str, Any]) -> CrossValidation:
        about |= {
            "metric": own_score_name(self.config.metric),
            "reference": self.config.reference,
            "names": self._names,
            "versions": library_versions(),
            "device": ", ".join(self.devices),
            "seconds": round(time.perf_counter() - self._start, 2),
            "datasets": self.datasets,
        }
        record = with_own_scores(gather(self.runs, sweep.results, about), self._scores)
        models = {
            run.folder: sweep.results[model_key(run)].model.with_promise(recorded.saved["promise"])
            for run, recorded in zip(self.runs, record.runs, strict=True)
            if recorded.saved
        }
        label_values = {run.folder: run.problem.dataset.label_values for run in self.runs if run.problem}
        return CrossValidation(record, models, label_values)

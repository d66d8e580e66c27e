"""The folder that a sweep writes to: one writer at a time, and no earlier result or model lost."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from skewlab.data.errors import Refusal
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.record import RESULTS, RUN_FILES, adopt_old_results, list_entry, read_about
from skewlab.files.ownership import check_replaceable, is_own, remove_if_empty, remove_own
from skewlab.files.writing import write_files
from skewlab.pipeline.decision import COSTS
from skewlab.report.writing import check_report_files
from skewlab.runs.plan import Run
from skewlab.runs.side_columns import side_checksums
from skewlab.runs.store import digest
from skewlab.storage.saving import MANIFEST, check_model_folder

LOCK = ".lock"
UNFINISHED = ".unfinished"  # lists the runs that were started, since a model is saved before run.json is written

Entry = Mapping[str, Any]
"""A run as `run.json` lists it: its identity, its `folder`, the `checksum` of its data, and those of its `sides`."""


def name_folders(runs: Sequence[Run]) -> None:
    """Give each run of a sweep a folder of its own, whose name depends on that run alone."""
    if len(runs) == 1:
        return
    for run in runs:
        words = f"{run.identity.dataset}-{run.identity.resampler}-{run.identity.model}"
        run.folder = "runs/" + re.sub(r"[^\w-]+", "_", words)[:60] + "-" + digest(dict(run.identity))[:8]


def planned_entries(runs: Sequence[Run], sides: Mapping[RunIdentity, pd.DataFrame]) -> list[Entry]:
    """The entries of runs that are about to start, given what `read_side_columns` gave."""
    checksums = [run.problem.dataset.checksum if run.problem else None for run in runs]
    return [
        list_entry(run.identity, run.folder, checksum, side_checksums(run, sides.get(run.identity)))
        for run, checksum in zip(runs, checksums, strict=True)
    ]


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold a folder of results against other writers."""
    if out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file. Set out to a folder.")
    check_replaceable([out / LOCK], RESULTS)  # taking the lock empties that file
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK).acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another run is writing to {out}. Wait for it, or set out to another folder.") from None
    with lock:
        adopt_old_results(out)
        yield


@contextmanager
def claimed(out: Path, coming: Sequence[Entry], saves_models: bool = False) -> Iterator[None]:
    """Hold a folder while the results of these runs are written to it, or refuse if that would lose anything.

    Earlier results give way only to the same runs on the same data, or to a wider sweep that includes them.
    """
    folders = [out / entry["folder"] for entry in coming]
    with locked(out):
        check_replaceable([out / name for name in ("config.yaml", "results.csv", "run.json", UNFINISHED)], RESULTS)
        check_replaceable([folder / name for folder in folders for name in RUN_FILES], RESULTS)
        check_report_files(out)
        earlier = _earlier_runs(out)
        _check_included(out, earlier, coming)
        if saves_models:
            for folder in folders:
                check_model_folder(folder / "model")
        write_files(out, {UNFINISHED: json.dumps([*earlier, *coming])}, RESULTS)
        yield
        for folder in {out, *out.glob("runs/*/")} - set(folders):
            stale = [folder / name for name in RUN_FILES]
            remove_own([path for path in stale if path != out / "config.yaml"], RESULTS)
            remove_if_empty(folder)
        remove_own([out / UNFINISHED], RESULTS)


def _earlier_runs(out: Path) -> list[Entry]:
    """The runs that have results or a saved model in the folder, whether or not their command finished."""
    finished = read_about(out)["runs"] if is_own(out / "run.json", RESULTS) else []
    started = json.loads((out / UNFINISHED).read_bytes()) if is_own(out / UNFINISHED, RESULTS) else []
    with_results = [entry for entry in finished if entry["checksum"]]
    with_model = [entry for entry in [*finished, *started] if (out / entry["folder"] / "model" / MANIFEST).exists()]
    if (out / "model" / MANIFEST).exists() and not with_results and not with_model:
        raise Refusal(f"{out / 'model'} holds a model that is not from these runs. Set out to another folder.")
    return list({json.dumps(entry): entry for entry in [*with_results, *with_model]}.values())


def _check_included(out: Path, earlier: Sequence[Entry], coming: Sequence[Entry]) -> None:
    planned: dict[RunIdentity, list[tuple[Entry, int]]] = {}
    for entry in coming:
        identity, repeats = _apart_from_repeats(entry)
        planned.setdefault(identity, []).append((entry, repeats))
    for entry in earlier:
        identity, repeats = _apart_from_repeats(entry)
        if not any(_same_data(entry, new) and more >= repeats for new, more in planned.get(identity, [])):
            raise Refusal(
                f"{out} holds results or a model of other settings or other data, which would be lost: "
                f"{RunIdentity.from_row(entry).describe()}. Set out to another folder, or remove that one."
            )


def _same_data(earlier: Entry, coming: Entry) -> bool:
    """Groups may be added or left out. Costs whose checksum was not recorded may have been any."""
    old, new = earlier.get("sides") or {}, coming.get("sides") or {}
    same_sides = all(old.get(name, None if name in COSTS else new[name]) == new[name] for name in new)
    return earlier["checksum"] is None or (earlier["checksum"] == coming["checksum"] and same_sides)


def _apart_from_repeats(entry: Entry) -> tuple[RunIdentity, int]:
    """A run's identity without `split.repeats`, and that number. More repeats include the folds of fewer."""
    identity = RunIdentity.from_row(entry)
    others = tuple(setting for setting in identity.settings if setting.key != "split.repeats")
    return replace(identity, settings=others), int(dict(identity.settings).get("split.repeats", 1))

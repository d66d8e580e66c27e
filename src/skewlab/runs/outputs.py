"""The folder that a sweep writes to: one writer at a time, and no earlier result or model lost."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from skewlab.data.errors import Refusal
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.migrations import adopt_results
from skewlab.evaluation.record import RESULTS, RUN_FILES, list_entry, listed_files, read_about
from skewlab.files.ownership import check_replaceable, is_own, remove_if_empty, remove_own
from skewlab.pipeline.decision import COSTS
from skewlab.report.writing import check_report_files
from skewlab.runs.plan import Run
from skewlab.runs.store import digest
from skewlab.storage.saving import MANIFEST, check_model_folder

LOCK = ".lock"

Entry = Mapping[str, Any]
"""A run as `run.json` lists it: its identity, its `folder`, the `checksum` of its data, and those of its `sides`."""


def name_folders(runs: Sequence[Run]) -> None:
    """Give each run of a sweep a folder of its own, whose name depends on that run alone."""
    if len(runs) == 1:
        return
    for run in runs:
        words = f"{run.identity.dataset}-{run.identity.resampler}-{run.identity.model}"
        run.folder = "runs/" + re.sub(r"[^\w-]+", "_", words)[:60] + "-" + digest(dict(run.identity))[:8]


def planned_entries(runs: Sequence[Run]) -> list[Entry]:
    """The entries of runs that are about to start."""
    return [
        list_entry(run.identity, run.folder, run.problem.dataset.checksum if run.problem else None, run.sides.checksums)
        for run in runs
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
        adopt_results(out, RESULTS, partial(listed_files, out))
        yield


@contextmanager
def claimed(out: Path, coming: Sequence[Entry], saves_models: bool = False) -> Iterator[None]:
    """Hold a folder while the results of these runs are written to it, or refuse if that would lose anything.

    Earlier results give way only to the same runs on the same data, or to a wider sweep that includes them.
    """
    folders = [out / entry["folder"] for entry in coming]
    with locked(out):
        check_replaceable([out / name for name in ("config.yaml", "results.csv", "run.json")], RESULTS)
        check_replaceable([folder / name for folder in folders for name in RUN_FILES], RESULTS)
        check_report_files(out)
        _check_included(out, _earlier_runs(out, folders if saves_models else []), coming)
        if saves_models:
            for folder in folders:
                check_model_folder(folder / "model")
        yield
        for folder in {out, *out.glob("runs/*/")} - set(folders):
            stale = [folder / name for name in RUN_FILES]
            remove_own([path for path in stale if path != out / "config.yaml"], RESULTS)
            remove_if_empty(folder)


def _earlier_runs(out: Path, saved_in: Sequence[Path]) -> list[Entry]:
    """The runs that have results or a saved model in the folder. Any other model in their way is refused."""
    listed = read_about(out)["runs"] if is_own(out / "run.json", RESULTS) else []
    earlier = [entry for entry in listed if entry["checksum"] or (out / entry["folder"] / "model" / MANIFEST).exists()]
    for folder in {out, *saved_in} - {out / entry["folder"] for entry in earlier}:
        if (folder / "model" / MANIFEST).exists() and not (folder == out and earlier):
            raise Refusal(f"{folder / 'model'} holds a model that is not from these runs. Set out to another folder.")
    return earlier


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

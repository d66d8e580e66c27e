"""The folder that a sweep writes to: one writer at a time, and no earlier result lost."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from skewlab.data.errors import Refusal
from skewlab.evaluation.record import RUN_COLUMNS, read_about
from skewlab.runs.plan import Run
from skewlab.runs.store import digest

STARTED = ".unfinished"
RUN_FILES = ["predictions.csv", "details.json"]
OUR_NAMES = [*RUN_FILES, "config.yaml", "results.csv", "significance.csv", "report.html", "run.json", "model", "runs"]
OUR_NAMES += ["summary.csv", "summary.md", "summary.tex", "tables", "figures"]


def name_folders(runs: Sequence[Run]) -> None:
    """Give each run of a sweep a folder of its own, whose name depends on that run alone."""
    for run in runs if len(runs) > 1 else ():
        words = "-".join(run.identity[name] for name in ("dataset", "resampler", "model"))
        run.folder = "runs/" + re.sub(r"[^\w-]+", "_", words)[:60] + "-" + digest(run.identity)[:8]


@contextmanager
def claimed(out: Path, runs: Sequence[Run]) -> Iterator[None]:
    """Hold a folder while results of these runs are written to it.

    Earlier results give way only to the same runs on the same data, or to a wider sweep that includes them.
    """
    if out.exists() and not out.is_dir():
        raise Refusal(f"{out} is a file. Set out to a folder.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another run is writing to {out}. Wait for it, or set out to another folder.") from None
    with lock:
        earlier = _earlier_folders(out, runs)
        (out / STARTED).touch()
        yield
        for folder in earlier - {run["folder"] for run in read_about(out)["runs"]}:
            for name in RUN_FILES if folder == "." else [*RUN_FILES, "config.yaml"]:
                (out / folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                (out / folder).rmdir()
        (out / STARTED).unlink()


def _earlier_folders(out: Path, runs: Sequence[Run]) -> set[str]:
    if not (out / "run.json").exists():
        if not (out / STARTED).exists() and (taken := [name for name in OUR_NAMES if (out / name).exists()]):
            raise Refusal(f"{out} already holds {taken[0]}, which a run would overwrite. Set out to another folder.")
        return set()
    about = read_about(out)
    coming = [_extent(run.identity, run.problem.dataset.checksum) for run in runs if run.problem]
    for run in about["runs"]:
        what, repeats = _extent(run, run["checksum"])
        if run["checksum"] and not any(other == what and more >= repeats for other, more in coming):
            settings = " ".join(f"{name}={run[name]}" for name in RUN_COLUMNS if name != "variant")
            raise Refusal(
                f"{out} holds results of other settings or other data, which would be lost: {settings} "
                f"{run['variant']}. Set out to another folder, or remove that one."
            )
    return {run["folder"] for run in about["runs"]}


def _extent(identity: Mapping[str, Any], checksum: str) -> tuple[list[Any], int]:
    """What a run is, and its repeats, of which more include the folds of fewer."""
    found = re.search(r" ?split\.repeats=(\d+)", identity["variant"])
    variant = identity["variant"].replace(found[0], "").strip() if found else identity["variant"]
    return [checksum, variant, *(identity[name] for name in RUN_COLUMNS if name != "variant")], int(
        found[1]
    ) if found else 1

"""Run a command in a process of its own, and take its time and memory."""

import itertools
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
import psutil

SCRIPTS = Path(__file__).resolve().parents[1]


@dataclass
class Measured:
    """Wall time, the peak resident memory of a process and its children together, and what it printed."""

    seconds: float
    gigabytes: float
    printed: str
    out: Path | None = None

    def own_clock(self) -> "Measured":
        """With the seconds that the last line printed ends with, which leave the imports out."""
        return Measured(float(self.printed.split()[-1]), self.gigabytes, self.printed)

    def scores(self, *names: str) -> str:
        """The mean scores of a skewlab run."""
        results = pd.read_csv(self.out / "results.csv")
        return ", ".join(f"{name} {results[name].mean():.4f}" for name in names)


class Bench:
    """A scratch folder with its own cache, and the baseline script if there is one."""

    def __init__(self, scratch: Path, baseline: Path | None) -> None:
        self.scratch, self.baseline, self._numbers = scratch, baseline, itertools.count()
        self._environment = os.environ | {"PYTHONPATH": str(SCRIPTS), "PYTHONDONTWRITEBYTECODE": "1"}
        if data := os.environ.get("SKEWLAB_DATA"):
            self._environment |= {"SKEWLAB_DATA": str(Path(data).resolve()), "SKEWLAB_CACHE": str(scratch / "cache")}

    def measure(self, *command: object, folder: Path | None = None) -> Measured:
        """Run Python with these arguments."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start, peak = time.perf_counter(), 0
            process = psutil.Popen(
                [sys.executable, *map(str, command)],
                cwd=folder or self.scratch,
                env=self._environment,
                stdout=output,
                stderr=errors,
            )
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.1)
            seconds = time.perf_counter() - start
            output.seek(0), errors.seek(0)
            if process.returncode:
                raise subprocess.SubprocessError(f"{command} failed:\n{output.read()}{errors.read()}")
            return Measured(seconds, peak / 1e9, output.read())

    def command(self, words: str) -> Measured:
        """A whole `skewlab` command, start-up included."""
        return self.measure(Path(sys.executable).with_name("skewlab"), *shlex.split(words))

    def run(self, words: str, fresh: bool = True) -> Measured:
        """A whole `skewlab run`."""
        out = self.scratch / f"out-{next(self._numbers)}"
        measured = self.command(f"run {words} fresh={fresh} out={out}")
        measured.out = out
        return measured

    def call(self, function: object, *arguments: object) -> Measured:
        """A function of this package, in a new process."""
        return self.measure("-c", f"from {function.__module__} import {function.__name__} as job; job(*{arguments!r})")

    @cache  # noqa: B019  (one bench lives as long as the process)
    def plain(self, *arguments: object) -> Measured | None:
        """The baseline script, by its own clock."""
        return self.baseline and self.measure(self.baseline, *arguments, folder=self.baseline.parent).own_clock()


def report(work: str, ours: Measured, against: str = "", theirs: Measured | None = None, scores: str = "") -> None:
    """Print a row of the table."""
    rival = f"{against} | {theirs.seconds:.2f} | {theirs.seconds / ours.seconds:.1f}" if theirs else " | | "
    print(f"| {work} | {ours.seconds:.2f} | {ours.gigabytes:.2f} | {rival} | {scores} |", flush=True)

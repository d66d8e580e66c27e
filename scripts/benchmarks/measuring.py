"""Run a command or a function in a process of its own, and take its time and memory."""

import itertools
import math
import multiprocessing
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.tables import Shape
from skewlab.data.errors import Refusal

SCRIPTS = Path(__file__).resolve().parents[1]
PRELOADED = ["__main__", "benchmarks.preloaded"]
REPEAT_BELOW = 3  # seconds; so short a call is made twice, since the first also pays for fresh memory


class Stopped(Exception):
    """A case gave no time. The message is what its cell says."""


@dataclass
class Measured:
    """Wall time, peak memory, the AUC if there is one, and what a process printed or wrote."""

    seconds: float
    gigabytes: float
    auc: float | None = None
    printed: str = ""
    out: Path | None = None

    def own_clock(self) -> "Measured":
        """With the seconds that the last line printed ends with, which leave the imports out."""
        return replace(self, seconds=float(self.printed.split()[-1]))

    def scores(self, *names: str) -> str:
        """The mean scores of a skewlab run."""
        results = pd.read_csv(self.out / "results.csv")
        return ", ".join(f"{name} {results[name].mean():.4f}" for name in names)


class Bench:
    """A scratch folder with its own cache, the baseline script if there is one, and how much is to be timed."""

    earlier: Path | None = None  # a checkout of an earlier release
    shapes: Sequence[Shape] = ()  # in place of those that a table by size has by itself

    def __init__(self, scratch: Path, baseline: Path | None, quick: bool, limit: float, only: list[str] | None) -> None:
        self.scratch, self.baseline, self.quick, self.limit, self.only = scratch, baseline, quick, limit, only
        self._numbers = itertools.count()
        os.environ["PYTHONPATH"] = str(SCRIPTS)  # for the scripts, and for the process that calls are forked from
        if data := os.environ.get("SKEWLAB_DATA"):
            os.environ |= {"SKEWLAB_DATA": str(Path(data).resolve()), "SKEWLAB_CACHE": str(scratch / "cache")}

    def measure(self, *command: object, folder: Path | None = None, limit: float = math.inf) -> Measured:
        """Run Python with these arguments. Its memory is that of the process and its children together."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start, peak = time.perf_counter(), 0
            process = psutil.Popen(
                [sys.executable, *map(str, command)],
                cwd=folder or self.scratch,
                stdout=output,
                stderr=errors,
            )
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.1)
                if time.perf_counter() - start > limit:
                    process.kill(), process.wait()
                    raise Stopped(f"over {limit:g} s")
            seconds = time.perf_counter() - start
            output.seek(0), errors.seek(0)
            if process.returncode:
                raise subprocess.SubprocessError(f"{command} failed:\n{output.read()}{errors.read()}")
            return Measured(seconds, peak / 1e9, printed=output.read())

    def command(self, words: str, limit: float = math.inf) -> Measured:
        """A whole `skewlab` command, start-up included."""
        return self.measure(Path(sys.executable).with_name("skewlab"), *shlex.split(words), limit=limit)

    def run(self, words: str, fresh: bool = True, limit: float = math.inf) -> Measured:
        """A whole `skewlab run`."""
        out = self.scratch / f"out-{next(self._numbers)}"
        measured = self.command(f"run {words} fresh={fresh} out={out}", limit)
        return replace(measured, out=out, auc=pd.read_csv(out / "results.csv")["auc"].mean())

    def script(self, function: Callable[..., object], *arguments: object, limit: float = math.inf) -> Measured:
        """A function of this package as a whole script, start-up included. It may give an AUC."""
        call = f"from {function.__module__} import {function.__name__} as job; print(job(*{arguments!r}) or '')"
        measured = self.measure("-c", call, limit=limit)
        return replace(measured, auc=float(measured.printed) if measured.printed.strip() else None)

    def call(
        self, prepare: Callable[..., Callable[[], object]], *arguments: object, limit: float = 0, first: bool = False
    ) -> Measured:
        """The call that `prepare` gives, with the libraries loaded. Its memory is what it adds. It may give an AUC.

        A short call is timed twice, unless it is the `first` that matters.
        """
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(PRELOADED)
        here, there = forks.Pipe()
        process = forks.Process(target=_timed, args=(there, prepare, arguments, first))
        process.start()
        there.close()
        try:
            here.recv()
            answer = here.recv() if here.poll(limit or None) else Stopped(f"over {limit:g} s")
        finally:
            process.kill(), process.join()
        if isinstance(answer, Stopped):
            raise answer
        return answer

    @cache  # noqa: B019  (one bench lives as long as the process)
    def plain(self, *arguments: object) -> Measured | None:
        """The baseline script, by its own clock."""
        return self.baseline and self.measure("-B", self.baseline, *arguments, folder=self.baseline.parent).own_clock()


def _timed(
    pipe: Connection, prepare: Callable[..., Callable[[], object]], arguments: tuple[object, ...], first: bool
) -> None:
    work, times = prepare(*arguments), []
    before = psutil.Process().memory_info().rss
    pipe.send("ready")
    try:
        while not times or (not first and len(times) == 1 and times[0] < REPEAT_BELOW):
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            auc, result = result if isinstance(result, float) else None, None
    except Refusal:
        pipe.send(Stopped("refused"))
        return
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    pipe.send(Measured(min(times), max(0, peak - before) / 1e9, auc))

"""Time skewlab beside what a user would run instead, in one run. `make bench` calls this."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import files, papers, sweeps
from benchmarks.measuring import Bench

JOBS = {job.__name__: job for module in (papers, sweeps, files) for job in module.JOBS}


def processor() -> str:
    """The processor's name, where Linux tells it."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.processor()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default all")
    parser.add_argument("--baseline", type=Path, help="a script with the papers' methods on stock libraries")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(unknown)}")
    if arguments.baseline and not arguments.baseline.is_file():
        parser.error(f"there is no file {arguments.baseline}")
    print(f"{processor()}, {os.cpu_count()} cores\n")
    print("| Work | skewlab, s | Peak, GB | Against | Its time, s | Times as fast | Scores |")
    print("|---|--:|--:|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.baseline and arguments.baseline.resolve())
        for name in arguments.jobs or JOBS:
            JOBS[name](bench)


if __name__ == "__main__":
    main()

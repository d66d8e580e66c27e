"""Time skewlab beside what a user would run instead, in one run. `make bench` calls this."""

import argparse
import compileall
import os
import platform
import tempfile
import time
from pathlib import Path

from benchmarks import commands, estimators, files, own_file, papers, sweeps
from benchmarks.measuring import Bench
from benchmarks.printing import printed_a_table
from benchmarks.tables import Shape

import skewlab

MODULES = (estimators, commands, files, own_file, sweeps, papers)
JOBS = {job.__name__: job for module in MODULES for job in module.JOBS}
LONG = {job.__name__ for module in MODULES for job in module.LONG}
PLAIN = Path(__file__).with_name("plain.py")
LIMIT, QUICK_LIMIT = 300, 8


def processor() -> str:
    """The processor's name, where Linux tells it."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.processor()
    )


def graphics_card() -> str:
    """The GPU that skewlab and the baseline script will both train on."""
    import torch

    return torch.cuda.get_device_name() if torch.cuda.is_available() else "no CUDA device"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default all")
    parser.add_argument("--baseline", type=Path, default=PLAIN, help="the papers' methods on stock libraries")
    parser.add_argument("--earlier", type=Path, help="a checkout of an earlier release, for `compare` to be timed in")
    parser.add_argument("--quick", action="store_true", help="small tables only, and none of the long jobs")
    parser.add_argument("--limit", type=float, help=f"the seconds that a case of a table by size may take ({LIMIT})")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="only these rows of the tables by size")
    parser.add_argument("--rows", nargs="+", type=int, default=[], help="the sizes of those tables, of 20 columns")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(unknown)}")
    if not arguments.baseline.is_file():
        parser.error(f"there is no file {arguments.baseline}")
    for folder in (Path(skewlab.__file__).parent, PLAIN.parent):  # as pip has compiled the other libraries
        compileall.compile_dir(folder, quiet=1)
    start, limit = time.perf_counter(), arguments.limit or (QUICK_LIMIT if arguments.quick else LIMIT)
    print(f"{processor()}, {os.cpu_count()} cores, {graphics_card()}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.baseline.resolve(), arguments.quick, limit, arguments.only)
        bench.earlier = arguments.earlier and arguments.earlier.resolve()
        bench.shapes = [Shape(rows) for rows in arguments.rows]
        for name in arguments.jobs or [name for name in JOBS if not (arguments.quick and name in LONG)]:
            JOBS[name](bench)
    if not printed_a_table():
        parser.error(f"these jobs have no row {' or '.join(arguments.only)}; `skewlab list` has the methods' names")
    print("\nA figure in bold is how many times as fast skewlab is as the stock libraries.")
    print(f"The benchmark took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()

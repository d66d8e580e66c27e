"""KEEL's published folds: the files `ecoli3-5-1tra.dat`, `ecoli3-5-1tst.dat` and so on are one data set.

The path `ecoli3-5-*.dat` stands for it.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from skewlab.data.errors import Refusal

_PARTITION = re.compile(r"(?P<name>.+)-(?P<scheme>\d+[a-z]*)-(?P<fold>\d+)(?P<side>tra|tst)\.dat")
_PATTERN = re.compile(r"(?P<name>.+)-(?P<folds>\d+)[a-z]*-\*\.dat")


def join_partitions(files: Sequence[Path]) -> list[Path]:
    """The files, with one pattern for each data set's partitions, in place of them and of its whole file."""
    sides: dict[Path, set[str]] = {}
    pattern_of = {}
    for file in files:
        if found := _PARTITION.fullmatch(file.name):
            pattern_of[file] = file.with_name(f"{found['name']}-{found['scheme']}-*.dat")
            sides.setdefault(pattern_of[file], set()).add(found["side"])
    patterns = {pattern for pattern in sides if sides[pattern] == {"tra", "tst"}}
    whole = {pattern.with_name(f"{partitioned_name(pattern)}.dat") for pattern in patterns}
    return sorted(patterns | {file for file in files if pattern_of.get(file) not in patterns and file not in whole})


def partitions_in(folders: Iterable[Path]) -> list[Path]:
    """A pattern for each data set whose partitions lie in one of the folders."""
    files = [file for folder in folders for file in folder.glob("[!.]*.dat")]
    return [path for path in join_partitions(files) if partitioned_name(path)]


def partitioned_name(path: Path) -> str | None:
    """The name of the data set, if a path stands for partitions."""
    found = _PATTERN.fullmatch(path.name)
    return found["name"] if found else None


def partition_files(path: Path) -> list[tuple[Path, Path]]:
    """Each fold's training and test file; none unless the path stands for partitions."""
    found = _PATTERN.fullmatch(path.name)
    if not found:
        return []
    pairs = []
    for fold in range(1, int(found["folds"]) + 1):
        train, test = (path.with_name(path.name.replace("*", f"{fold}{side}")) for side in ("tra", "tst"))
        for file in (train, test):
            if not file.is_file():
                raise Refusal(f"The KEEL partitions in {path.parent} lack {file.name}. Add it, or name a single file.")
        pairs.append((train, test))
    return pairs

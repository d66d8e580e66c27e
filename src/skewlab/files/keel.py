"""KEEL's published folds: the files `ecoli3-5-1tra.dat`, `ecoli3-5-1tst.dat` and so on are one data set.

The path `ecoli3-5-*.dat` stands for it.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from skewlab.data.errors import Refusal

_PARTITION = re.compile(r"(?P<name>.+)-(?P<scheme>\d+[a-z]*)-(?P<fold>\d+)(?P<side>tra|tst)\.dat")
_PATTERN = re.compile(r"(?P<name>.+)-(?P<folds>\d+)[a-z]*-\*\.dat")


def join_partitions(files: Sequence[Path]) -> list[Path]:
    """The files, with one pattern for each data set's partitions instead of them, their archive and its whole file."""
    sides: dict[Path, set[str]] = {}
    pattern_of = {}
    for file in files:
        if found := _PARTITION.fullmatch(file.name):
            pattern_of[file] = file.with_name(f"{found['name']}-{found['scheme']}-*.dat")
            sides.setdefault(pattern_of[file], set()).add(found["side"])
    patterns = {pattern for pattern in sides if sides[pattern] == {"tra", "tst"}}
    replaced = {file for file, pattern in pattern_of.items() if pattern in patterns}
    for pattern in patterns:
        name = partitioned_name(pattern)
        downloads = [f"{name}.dat", f"{name}.zip", pattern.name.replace("*.dat", "fold.zip")]
        replaced |= {folder / download for folder in pattern.parents[:2] for download in downloads}
    return sorted(patterns | (set(files) - replaced))


def partitions_below(folder: Path) -> list[Path]:
    """The training and test files in a folder and at any depth below it, except in hidden folders."""
    files = [file for file in folder.rglob("*.dat") if _PARTITION.fullmatch(file.name)]
    return [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]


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

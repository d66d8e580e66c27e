"""skewlab replaces or deletes only a file that it wrote, and that nobody has changed since.

The proof is a hidden ledger in the file's own folder, so it moves and is copied with that folder. Each line has a
SHA-256, the kind of output (so that scored rows cannot replace a run's results) and the file's name. A line is added
before its file is put in place and is never removed, so the proof holds wherever a process is killed.
"""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from skewlab.data.errors import Refusal

LEDGER = ".skewlab-files"


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record_as_own(path: Path, kind: str, digest: str) -> None:
    """Note that a file at `path` with this SHA-256 is skewlab's output of this kind (one word)."""
    line = _line(path, kind, digest)
    if line not in _ledger(path.parent):
        with (path.parent / LEDGER).open("ab") as ledger:
            ledger.write(line)


def recorded_files(folder: Path, kind: str) -> list[Path]:
    """The paths in a folder at which skewlab has ever written this kind of output."""
    lines = [os.fsdecode(line).split(" ", 2) for line in _ledger(folder).splitlines()]
    names = {line[2] for line in lines if len(line) == 3 and line[1] == kind}
    return [folder / name for name in sorted(names) if name == Path(name).name]


def is_own(path: Path, kind: str) -> bool:
    """Whether a file is skewlab's output of this kind, exactly as it was written."""
    return path.is_file() and not path.is_symlink() and _line(path, kind, file_digest(path)) in _ledger(path.parent)


def check_replaceable(paths: Iterable[Path], kind: str) -> None:
    """Refuse if writing to any of these paths would lose something. An empty file holds nothing to lose."""
    for path in paths:
        for folder in path.parents:
            if folder.is_dir():
                break
            if os.path.lexists(folder):
                raise Refusal(f"{folder} is a file, where a folder is needed. Move it, or write somewhere else.")
        empty = path.is_file() and not path.is_symlink() and path.stat().st_size == 0
        if not os.path.lexists(path) or empty or is_own(path, kind):
            continue
        if path in recorded_files(path.parent, kind):
            problem = f"{path} has been changed since skewlab wrote it, and the changes would be lost."
        else:
            problem = (
                f"{path.absolute().parent} already holds {path.name}, which would be lost. "
                "It holds data of yours, or the output of another command."
            )
        raise Refusal(f"{problem} Move or remove it, or write somewhere else.")


def remove_own(paths: Iterable[Path], kind: str) -> None:
    """Delete those of the files that are skewlab's own, and leave the others."""
    for path in paths:
        if is_own(path, kind):
            path.unlink()


def remove_if_empty(folder: Path) -> None:
    """Delete a folder that holds nothing but its ledger."""
    if folder.is_dir() and not folder.is_symlink() and [path.name for path in folder.iterdir()] == [LEDGER]:
        (folder / LEDGER).unlink()
        folder.rmdir()


def _line(path: Path, kind: str, digest: str) -> bytes:
    return os.fsencode(f"{digest} {kind} {path.name}\n")


def _ledger(folder: Path) -> bytes:
    path = folder / LEDGER
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""

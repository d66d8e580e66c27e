"""Finished folds, kept under a key that changes with anything that could change them."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

import skewlab
from skewlab.data.versions import library_versions
from skewlab.files.writing import whole_file
from skewlab.runs.paths import cache_folder

FORMAT_VERSION = 1
NO_EFFECT = ("cli", "report", "study")  # the packages that cannot change a fold


@dataclass
class FoldResult:
    """What one pipeline made of one fold.

    Attributes
    ----------
    status
        `ok` or `failed`.
    arrays
        For the test rows: `scores`, and with thresholds `probabilities` and the decisions for `f1` and `gmean`. Also
        the `held_labels` and `held_probabilities` of the training rows that chose those, on which any rule can be set.
    scores
        F1 and the rest.
    details
        What the fit reported, as plain JSON.
    model
        The `PackedModel` of the fit on all rows.
    """

    status: str
    note: str = ""
    seconds: float = 0.0
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    model: Any = None


def digest(*parts: Any) -> str:
    """A key for JSON values, bytes and arrays."""
    found = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            content = part.tobytes()
        else:
            content = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
        found.update(len(content).to_bytes(8) + content)
    return found.hexdigest()


@cache
def code_digest() -> str:
    """A key for skewlab's own source, the libraries' versions and the store's format."""
    package = Path(skewlab.__file__).parent
    files = sorted((path for path in package.glob("*/**/*.py") if path.parent.name not in NO_EFFECT), key=str)
    return digest(FORMAT_VERSION, library_versions(), *(path.read_bytes() for path in files))


@dataclass(frozen=True)
class Store:
    """A folder with a file for each finished fold. Any number of processes may use it at once."""

    folder: Path = field(default_factory=lambda: cache_folder() / "folds")

    def get(self, key: str) -> FoldResult | None:
        """A stored result; None if there is none, or none that can be read."""
        try:
            with safe_open(self._path(key), "numpy") as file:
                metadata, arrays = file.metadata(), {name: file.get_tensor(name) for name in sorted(file.keys())}
            whole = metadata["sha256"] == digest(metadata["result"], *arrays.values())
            return FoldResult(arrays=arrays, **json.loads(metadata["result"])) if whole else None
        except (OSError, SafetensorError, KeyError, TypeError, ValueError):
            return None

    def put(self, key: str, result: FoldResult) -> None:
        """Store a result in one step."""
        text = json.dumps({name: value for name, value in vars(result).items() if name != "arrays"})
        arrays = {name: np.ascontiguousarray(array) for name, array in sorted(result.arrays.items())}
        metadata = {"format_version": str(FORMAT_VERSION), "result": text, "sha256": digest(text, *arrays.values())}
        self._path(key).parent.mkdir(parents=True, exist_ok=True)
        with whole_file(self._path(key)) as scratch:
            scratch.write_bytes(safetensors.numpy.save(arrays, metadata))

    def discard(self, key: str) -> bool:
        """Remove a stored result, and say whether there was one. Its checksum shows that the file is skewlab's."""
        if self.get(key) is None:
            return False
        self._path(key).unlink(missing_ok=True)
        return True

    def clear(self) -> int:
        """Remove every stored fold, and say how many there were. Any other file stays."""
        paths = [path for path in self.folder.glob("*/*.safetensors") if path == self._path(path.stem)]
        count = sum(self.discard(path.stem) for path in paths)
        for folder in {path.parent for path in paths}:
            with suppress(OSError):  # it holds something else
                folder.rmdir()
        return count

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.safetensors"

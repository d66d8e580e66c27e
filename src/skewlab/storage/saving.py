"""Save a pipeline as a folder that holds no code, and load it."""

import copy
import hashlib
import json
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows
from skewlab.data.versions import library_versions
from skewlab.files.ownership import check_replaceable, file_digest, record_as_own, recorded_files, remove_own
from skewlab.files.writing import write_files
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.storage.migrations import migrated
from skewlab.storage.packing import ARRAYS, ESTIMATORS, Packer, Unpacker
from skewlab.storage.requirements import REQUIREMENTS, requirements

FORMAT_VERSION = 3
MANIFEST = "model.json"
MODEL = "model"  # the kind of output, in a folder's ledger
CHECK_ROWS = 16
TOLERANCE = 1e-4  # float32 arithmetic differs this much between processors


@dataclass(frozen=True)
class PackedModel:
    """The content of a model's folder, which a worker can hand back without writing it."""

    manifest: dict[str, Any]
    files: dict[str, bytes]

    @classmethod
    def of(cls, classifier: SkewClassifier) -> "PackedModel":
        """Pack a fitted classifier, with a few rows and their probabilities by which loading checks it."""
        _ = classifier.feature_importances_  # worked out now, from training rows that are not stored
        packer, stored = Packer(), copy.copy(classifier)
        stored.resampler = None
        packed = packer.pack(stored)
        files, needed = packer.files(), requirements(packer.modules).encode()
        if type(classifier.resampler).__module__.startswith("skewlab."):  # only its settings, for a new fit
            packed["state"]["resampler"] = _pack_settings(classifier.resampler)
        made_up = classifier.profile_.made_up(classifier.coder_.levels, CHECK_ROWS)
        reloaded = Unpacker(files).unpack(packed)  # on the CPU, where the check will run
        manifest = {
            "format_version": FORMAT_VERSION,
            "versions": library_versions(),
            "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
            "requirements_sha256": hashlib.sha256(needed).hexdigest(),  # apart, so that a user may edit the pins
            "check": {"rows": made_up.values.tolist(), "probabilities": reloaded.predictions(made_up).stated.tolist()},
            "pipeline": packed,
        }
        return cls(manifest, files | {REQUIREMENTS: needed})

    def with_promise(self, promise: dict[str, Any]) -> "PackedModel":
        """The same model with what cross-validation found, which it then has as `promise_`."""
        pipeline = self.manifest["pipeline"]
        state = pipeline["state"] | {"promise_": Packer().pack(promise)}
        return replace(self, manifest=self.manifest | {"pipeline": pipeline | {"state": state}})

    def write(self, folder: Path) -> None:
        """Replace the model in a folder that `check_model_folder` has passed."""
        signed = json.dumps({**self.manifest, "sha256": _digest(self.manifest)}, ensure_ascii=False).encode()
        files = self.files | {MANIFEST: signed}
        write_files(folder, files, MODEL)
        remove_own([file for file in recorded_files(folder, MODEL) if file.name not in files], MODEL)

    def unpack(self, folder: Path | None = None) -> SkewClassifier:
        """The classifier, on the CPU and in today's format. `folder` is where the files were read from."""
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):  # the check rows decide
            packed, unpacker = migrated(self.manifest, self.files, folder)
            pipeline: SkewClassifier = unpacker.unpack(packed | {"state": packed["state"] | {"resampler": None}})
        with suppress(ModuleNotFoundError):  # only a new fit needs the resampler and its libraries
            pipeline.resampler = unpacker.unpack(packed["state"]["resampler"])
        return pipeline


def save(classifier: SkewClassifier, path: str | PathLike[str]) -> None:
    """Store a fitted classifier as a folder that holds no code, for `load` and `skewlab predict`.

    Parameters
    ----------
    classifier : SkewClassifier
        Its model is one of skewlab's, or a library's estimator that skops can store safely.
    path : str or path
        A folder that is new, empty or holds an earlier model, which is replaced only once the new one is whole.
    """
    if not isinstance(classifier, SkewClassifier):
        raise Refusal("save takes a SkewClassifier. Wrap the model: SkewClassifier(model=...).fit(X, y).")
    if not hasattr(classifier, "model_"):
        raise Refusal("This SkewClassifier is not fitted. Call fit before save.")
    check_model_folder(folder := Path(path).expanduser())
    PackedModel.of(classifier).write(folder)


def _pack_settings(resampler: Any) -> Any:
    """The JSON for a resampler's parameters, or None if they include an array or a library's estimator."""
    packer = Packer()
    packed = packer.pack(clone(resampler))
    return None if packer.needs_files else packed


def check_model_folder(folder: Path) -> None:
    """Refuse a folder that is someone else's, or in which saving would replace a file that is not skewlab's own."""
    if folder / MANIFEST not in recorded_files(folder, MODEL):
        _adopt_unrecorded_model(folder)
    earlier = recorded_files(folder, MODEL)
    others = sorted(folder.glob("[!.]*"))
    if others and not earlier:
        raise Refusal(f"{folder} holds files of yours, such as {others[0].name}. Move them, or save somewhere else.")
    check_replaceable([*earlier, *(folder / name for name in (MANIFEST, ARRAYS, ESTIMATORS, REQUIREMENTS))], MODEL)


def _adopt_unrecorded_model(folder: Path) -> None:
    """A model that came without its ledger, as those of release 0.2.0 do, is vouched for by its own checksums."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # then it is not skewlab's
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest.pop("sha256") == _digest(manifest):
            digests = {**manifest["files"], MANIFEST: file_digest(folder / MANIFEST)}
            if "requirements_sha256" in manifest:
                digests[REQUIREMENTS] = manifest["requirements_sha256"]
            for name, digest in digests.items():
                record_as_own(folder / Path(name).name, MODEL, digest)


def load(path: str | PathLike[str]) -> SkewClassifier:
    """Open a classifier that `save` or `save=true` stored, on the CPU.

    Loading runs no code from the folder, and reads no file outside it. It scores a few stored rows, and refuses a
    model that no longer gives the probabilities that it gave when it was saved.

    Parameters
    ----------
    path : str or path
        The model's folder, or the folder of its run.
    """
    folder = model_folder(path)
    if not (folder / MANIFEST).is_file():
        raise Refusal(
            f"{folder} holds no saved model: it has no {MANIFEST}. Make one with `skewlab fit`, or with save=true."
        )
    try:
        manifest = json.loads(_read(folder, MANIFEST))
        version = manifest["format_version"]
        if version > FORMAT_VERSION:
            raise Refusal(f"{folder} is a model of format {version}, newer than this skewlab reads. Upgrade skewlab.")
        pipeline, scores_match = _open(folder, manifest)
    except Refusal:
        raise
    except ModuleNotFoundError as error:
        remedy = f"pip install -r {folder / REQUIREMENTS}" if (folder / REQUIREMENTS).exists() else "pip install"
        raise Refusal(f"The model in {folder} needs {error.name}, which is not installed. Use {remedy}.") from error
    except Exception as error:  # each of the libraries has errors of its own for a file that it cannot trust
        raise Refusal(f"The model in {folder} is damaged ({error}). Copy it again, or train it again.") from error
    if not scores_match:
        saved_with = ", ".join(f"{name} {version}" for name, version in manifest["versions"].items())
        raise Refusal(f"The model in {folder} scores rows differently here. Train it again, or install {saved_with}.")
    return pipeline


def model_folder(path: str | PathLike[str]) -> Path:
    """The folder of a model, given that or the folder of its run."""
    folder = Path(path).expanduser()
    return folder / "model" if (folder / "model" / MANIFEST).is_file() else folder


def _open(folder: Path, manifest: dict[str, Any]) -> tuple[SkewClassifier, bool]:
    if manifest.pop("sha256") != _digest(manifest):
        raise ValueError(f"{MANIFEST} was changed")
    files = {name: _read(folder, name) for name in manifest["files"]}
    for name, content in files.items():
        if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
            raise ValueError(f"{name} was changed")
    pipeline = PackedModel(manifest, files).unpack(folder)
    with parallel_config("sequential"):  # an estimator's own `n_jobs` would start processes, and pickle for them
        found = pipeline.predictions(Rows(np.array(manifest["check"]["rows"]), pipeline.coder_.levels)).stated
    return pipeline, np.allclose(found, manifest["check"]["probabilities"], rtol=0, atol=TOLERANCE)


def _read(folder: Path, name: str) -> bytes:
    """One of the model's own files. Git and FTP may have changed the line ends of a text."""
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise Refusal(
            f"{path} leads out of the model's folder. If you trust it, put a copy there in place of the link."
        )
    if not path.is_file():
        raise ValueError(f"it has no file {name}")
    return path.read_bytes().replace(b"\r\n", b"\n") if path.suffix == ".txt" else path.read_bytes()


def _digest(manifest: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()

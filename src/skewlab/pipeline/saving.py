"""Save a pipeline as a folder that holds no code, and load it."""

import copy
import hashlib
import json
import warnings
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import InconsistentVersionWarning

from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows
from skewlab.data.versions import library_versions
from skewlab.files.ownership import check_replaceable, file_digest, record_as_own, recorded_files, remove_own
from skewlab.files.writing import write_files
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.drift import Profile
from skewlab.pipeline.migrations import from_version_1
from skewlab.pipeline.packing import ARRAYS, ESTIMATORS, Packer, Unpacker

FORMAT_VERSION = 2
MANIFEST = "model.json"
MODEL = "model"  # the kind of output, in a folder's ledger
CHECK_ROWS = 16
TOLERANCE = 1e-4  # float32 arithmetic differs this much between processors


def save(pipeline: SkewClassifier, dataset: Dataset, folder: Path) -> None:
    """Store a pipeline that was fitted on a data set. An earlier model in `folder` gives way only to a whole one."""
    check_model_folder(folder)
    stored, rows = copy.copy(pipeline), pipeline.coder_.encode(dataset.features)
    stored.schema_, stored.profile_ = dataset.schema, Profile.fit(rows)
    if not type(stored.resampler).__module__.startswith("skewlab."):
        stored.resampler = None  # the user's own is code, and plays no part in scoring
    packer = Packer()
    packed = packer.pack(stored)
    files, made_up = packer.files(), stored.profile_.made_up(rows.levels, CHECK_ROWS)
    reloaded = Unpacker(files).unpack(packed)  # on the CPU, where the check will run
    manifest = {
        "format_version": FORMAT_VERSION,
        "versions": library_versions(),
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "check": {"rows": made_up.values.tolist(), "probabilities": reloaded.probabilities(made_up).tolist()},
        "pipeline": packed,
    }
    files[MANIFEST] = json.dumps({**manifest, "sha256": _digest(manifest)}, ensure_ascii=False).encode()
    write_files(folder, files, MODEL)
    remove_own([path for path in recorded_files(folder, MODEL) if path.name not in files], MODEL)


def check_model_folder(folder: Path) -> None:
    """Refuse a folder that is someone else's, or in which saving would replace a file that is not skewlab's own."""
    if folder / MANIFEST not in recorded_files(folder, MODEL):
        _adopt_unrecorded_model(folder)
    earlier = recorded_files(folder, MODEL)
    others = sorted(folder.glob("[!.]*"))
    if others and not earlier:
        raise Refusal(f"{folder} holds files of yours, such as {others[0].name}. Move them, or save somewhere else.")
    check_replaceable([*earlier, *(folder / name for name in (MANIFEST, ARRAYS, ESTIMATORS))], MODEL)


def _adopt_unrecorded_model(folder: Path) -> None:
    """A model that came without its ledger, as those of release 0.2.0 do, is vouched for by its own checksums."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # then it is not skewlab's
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest.pop("sha256") == _digest(manifest):
            for name, digest in {**manifest["files"], MANIFEST: file_digest(folder / MANIFEST)}.items():
                record_as_own(folder / Path(name).name, MODEL, digest)


def load(path: str | PathLike[str]) -> SkewClassifier:
    """The pipeline that `save=true` stored, on the CPU. `path` is its folder, or the folder of its run.

    Loading runs no code from the folder. It scores a few stored rows, and refuses a model that no longer gives the
    scores it gave when it was saved.
    """
    folder = Path(path).expanduser()
    folder = folder / "model" if (folder / "model" / MANIFEST).is_file() else folder
    if not (folder / MANIFEST).is_file():
        raise Refusal(
            f"{folder} holds no saved model: it has no {MANIFEST}. Make one with `skewlab run ... save=true`."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = manifest["format_version"]
        if version > FORMAT_VERSION:
            raise Refusal(f"{folder} is a model of format {version}, newer than this skewlab reads. Upgrade skewlab.")
        pipeline, same = _open(folder, manifest)
    except Refusal:
        raise
    except Exception as error:  # each of the libraries has errors of its own for a file that it cannot trust
        raise Refusal(f"The model in {folder} is damaged ({error}). Copy it again, or train it again.") from error
    if not same:
        saved_with = ", ".join(f"{name} {version}" for name, version in manifest["versions"].items())
        raise Refusal(f"The model in {folder} scores rows differently here. Train it again, or install {saved_with}.")
    return pipeline


def _open(folder: Path, manifest: dict[str, Any]) -> tuple[SkewClassifier, bool]:
    if manifest.pop("sha256") != _digest(manifest):
        raise ValueError(f"{MANIFEST} was changed")
    files = {name: (folder / Path(name).name).read_bytes() for name in manifest["files"]}
    for name, content in files.items():
        if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
            raise ValueError(f"{name} was changed")
    packed = manifest["pipeline"]
    if manifest["format_version"] == 1:
        packed = from_version_1(packed)
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):  # the check rows decide
        pipeline: SkewClassifier = Unpacker(files).unpack(packed)
    found = pipeline.probabilities(Rows(np.array(manifest["check"]["rows"]), pipeline.coder_.levels))
    return pipeline, np.allclose(found, manifest["check"]["probabilities"], rtol=0, atol=TOLERANCE)


def _digest(manifest: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()

"""Find a catalogue's file on this machine, or download and verify it."""

import hashlib
import json
import os
import time
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from skewlab.columns.labels import label_key
from skewlab.data.errors import Refusal
from skewlab.files.cells import to_text
from skewlab.files.formats import open_table
from skewlab.files.options import Options
from skewlab.files.ownership import file_digest
from skewlab.files.writing import whole_file
from skewlab.runs.paths import cache_folder

_TIMEOUT_SECONDS = 20
RETRY_WAITS = (1, 3)  # seconds before each further attempt
_MAY_PASS = (408, 429)  # the HTTP errors below 500 that are worth another attempt


def fetch(source: Mapping[str, Any]) -> Path:
    """The verified file of one of a data set's `sources`: from `SKEWLAB_DATA`, else the cache, else its `urls`."""
    cached = cache_folder() / "data" / source["file"]
    folder = os.environ.get("SKEWLAB_DATA")
    for path in [Path(folder).expanduser() / source["file"], cached] if folder else [cached]:
        if path.is_file():
            if not _is_genuine(path, source):
                raise Refusal(
                    f"{path} has a wrong checksum: its SHA-256 is {file_digest(path)}, not {source['sha256']}. "
                    f"Delete it, or put {_address(source['urls'][0])} in its place. To use it as it is, set "
                    "dataset.path to it."
                )
            return path
    failures = []
    for origin in source["urls"]:
        try:
            _download(origin, source, cached)
            return cached
        except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
            reason = str(error) if isinstance(error, Refusal) else type(error).__name__
            status = _http_status(error) or ""
            failures.append(f"{_address(origin)} ({f'{reason} {status}'.strip()})")
    raise Refusal(
        f"{source['file']} is not on this machine and could not be downloaded from {' or '.join(failures)}. "
        f"Fetch it by hand and save it as {cached}, or as {source['file']} in the folder that SKEWLAB_DATA names."
    )


def rows_digest(path: Path) -> str:
    """A SHA-256 of a file's data rows, whatever its header, spacing and line endings."""
    columns = open_table(path, Options()).read()
    cells = [[label_key(cell or "") for cell in to_text(column).to_pylist()] for column in columns]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def _download(origin: Mapping[str, str], source: Mapping[str, Any], destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(destination) as scratch:
        _get(origin["url"], scratch)
        if "member" in origin:
            with zipfile.ZipFile(scratch) as archive:
                member = archive.read(origin["member"])
            scratch.write_bytes(member)
        if not _is_genuine(scratch, source):
            raise Refusal("wrong checksum")


def _get(url: str, path: Path) -> None:
    """Save a URL's content, and try again after a broken connection or a busy server."""
    import pooch

    for wait in (*RETRY_WAITS, None):
        try:
            # Not pooch.retrieve: it knows the checksum of a download, but not of a member or of rows.
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, str(path), None)
            return
        except OSError as error:
            status = _http_status(error)
            if wait is None or (status and status < 500 and status not in _MAY_PASS):
                raise
            time.sleep(wait)


def _http_status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _is_genuine(path: Path, source: Mapping[str, Any]) -> bool:
    if file_digest(path) == source["sha256"]:
        return True
    try:
        return "rows_sha256" in source and rows_digest(path) == source["rows_sha256"]
    except Refusal:
        return False


def _address(origin: Mapping[str, str]) -> str:
    return f"{origin['member']} in {origin['url']}" if "member" in origin else origin["url"]

"""Saved models as a stranger or an earlier release might have left them."""

import hashlib
import json
from pathlib import Path

from skewlab.storage import saving

STORED = Path(__file__).parent / "storage/stored"


def rewrite(folder, change=lambda manifest: None):
    """Change a saved model as someone would who knows its format."""
    manifest = json.loads((folder / "model.json").read_text())
    del manifest["sha256"]
    change(manifest)
    manifest["files"] = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in manifest["files"]}
    (folder / "model.json").write_text(json.dumps(manifest | {"sha256": saving._digest(manifest)}))

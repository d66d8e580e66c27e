"""Saved models as a stranger or an earlier release might have left them."""

import hashlib
import json
from pathlib import Path

from skewlab.storage import migrations, saving

STORED = Path(__file__).parent / "storage/stored"


def migrated_schema(schema, spec):
    """The schema that a model of format 2 gets, whose one feature has this type."""
    return migrations._schema(vars(schema) | {"columns": [spec]}, ["a", "b"], 1)


def as_version_2(manifest):
    state, manifest["format_version"] = manifest["pipeline"]["state"], 2
    if schema := state["schema_"].get("state"):
        state["schema_"] = {"dict": [pair for pair in schema.items() if pair[0] != "joined"]}


def rewrite(folder, change=lambda manifest: None):
    """Change a saved model as someone would who knows its format."""
    manifest = json.loads((folder / "model.json").read_text())
    del manifest["sha256"]
    change(manifest)
    manifest["files"] = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in manifest["files"]}
    (folder / "model.json").write_text(json.dumps(manifest | {"sha256": saving._digest(manifest)}))

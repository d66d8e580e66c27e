import ast
from pathlib import Path

import skewlab

PACKAGE = Path(skewlab.__file__).parent
LAYERS = [
    ["data"],
    ["numerics"],
    ["files"],
    ["columns"],
    ["models", "representations", "resamplers"],
    ["audit"],
    ["pipeline"],
    ["storage"],
    ["evaluation"],
    ["report"],
    ["runs"],
    ["composing"],
    ["study"],
    ["cli"],
]
LEVEL = {package: level for level, packages in enumerate(LAYERS) for package in packages}
# The manual names `data.downloads.rows_digest`, so that module stays where it is although it reads files.
READS_FILES = "data/downloads.py"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path.name} has a relative import, which this test cannot place"
            yield from (f"{node.module}.{name.name}" for name in node.names)


def level_of(module):
    top, _, rest = module.partition(".")
    if top in ("hydra", "omegaconf", "rich"):
        return LEVEL["cli" if top == "rich" else "composing"]
    return LEVEL.get(rest.partition(".")[0], 0) if top == "skewlab" else 0


def test_imports_run_one_way_and_only_the_top_layers_know_hydra_and_rich():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.glob("*/**/*.py")}
    wrong = [
        f"{name} imports {module}"
        for name, path in files.items()
        for module in imports_of(path)
        if level_of(module) > LEVEL[name.partition("/")[0]] and name != READS_FILES
    ]
    assert {name.partition("/")[0] for name in files} == set(LEVEL)
    assert not wrong

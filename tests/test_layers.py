import ast
from pathlib import Path

import skewlab

PACKAGE = Path(skewlab.__file__).parent
LAYERS = [
    ["data"],
    ["models", "representations", "resamplers"],
    ["pipeline", "evaluation"],
    ["runs", "report"],
    ["cli"],
]
LEVEL = {package: level for level, packages in enumerate(LAYERS) for package in packages}


def test_imports_run_one_way_and_only_the_command_line_knows_hydra_and_rich():
    wrong, files = [], list(PACKAGE.glob("*/**/*.py"))
    for path in files:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            assert not getattr(node, "level", 0), f"{path.name} has a relative import, which this test cannot place"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for module in [start + name.name for name in node.names]:
                top, package, *_ = [*module.split("."), None]
                needs = (
                    LEVEL["cli"]
                    if top in ("hydra", "omegaconf", "rich")
                    else LEVEL.get(package, 0) * (top == "skewlab")
                )
                if needs > LEVEL[path.relative_to(PACKAGE).parts[0]]:
                    wrong.append(f"{path.parent.name}/{path.name} imports {module}")
    assert len(files) > 50
    assert not wrong

"""`skewlab list`."""

import ast
import importlib.util
import inspect
from argparse import Namespace
from pathlib import Path

import yaml

from skewlab.cli.options import GROUPS, find_option, load_option, names_library_class, option_names
from skewlab.cli.terminal import say
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.runs.paths import config_folder, module_of

LISTED = (*GROUPS, "experiment")


def execute(arguments: Namespace) -> int:
    """List every option with a line on each, or one option with its parameters."""
    group, _, option = (arguments.what or "").partition("=")
    if group and group not in LISTED:
        raise Refusal(f'There is no group "{group}". {did_you_mean(group, LISTED)}')
    if option:
        _show_option(group, option)
        return 0
    for listed in [group] if group else LISTED:
        say(listed, "bold")
        for name in option_names(listed):
            say(f"  {name:20}{_summary(listed, config_folder() / listed / f'{name}.yaml')}")
    if not group:
        say("other keys", "bold")
        for line in (config_folder() / "config.yaml").read_text(encoding="utf-8").partition("\n\n")[2].splitlines():
            say(f"  {line}")
        say("For an option's parameters: skewlab list model=xgboost")
    return 0


def _summary(group: str, path: Path) -> str:
    """The option's description, or the first line of its class's docstring, read without importing the class."""
    if names_library_class(path):  # such a file starts with a comment
        return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
    config = load_option(group, path)[0]
    if "_target_" not in config:
        return str(config.get("description", ""))
    name = config["_target_"].rpartition(".")[2]
    spec = importlib.util.find_spec(module_of(config))
    source = ast.parse(Path(spec.origin if spec and spec.origin else "").read_bytes())
    (found,) = [node for node in source.body if isinstance(node, ast.ClassDef) and node.name == name]
    return (ast.get_docstring(found) or "").partition("\n")[0]


def _show_option(group: str, option: str) -> None:
    if group == "experiment":
        print(find_option(group, option).read_text(encoding="utf-8"))
        return
    from skewlab.cli.composing import option_defaults
    from skewlab.files.options import Options
    from skewlab.runs.methods import target_class

    config = option_defaults(group, option)[0]
    text = inspect.getdoc(Options if group == "dataset" else target_class(config)) or ""
    print(text.partition("\nExamples\n")[0].strip(), end="\n\n")
    print(yaml.safe_dump({group: config}, sort_keys=False, allow_unicode=True, default_flow_style=None), end="")

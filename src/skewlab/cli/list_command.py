"""`skewlab list`."""

import re
from argparse import Namespace
from pathlib import Path

import yaml

from skewlab.cli.printable import printable
from skewlab.composing.options import GROUPS, find_option, option_names, peek_yaml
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
    lines = []
    for listed in [group] if group else LISTED:
        lines += [listed, *(f"  {name:19} {_summary(listed, name)}" for name in option_names(listed))]
    if not group:
        keys = (config_folder() / "config.yaml").read_text(encoding="utf-8").partition("\n\n")[2]
        lines += ["other keys", *(f"  {line}" for line in keys.splitlines())]
        lines.append("For an option's parameters: skewlab list model=xgboost")
    print(printable("\n".join(lines)))
    return 0


def _summary(group: str, option: str) -> str:
    """The option's description, or the first line of its class's docstring, read without importing the class."""
    path = config_folder() / group / f"{option}.yaml"
    content = peek_yaml(path)
    config = {"name": option, **content.get(group, content)}
    if "_target_" not in config:
        return str(config.get("description", ""))
    if not config["_target_"].startswith("skewlab."):  # a library's class is described by the file's first comment
        return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
    name, module = config["_target_"].rpartition(".")[2], module_of(config)
    source = Path(__file__).parents[2].joinpath(module.replace(".", "/") + ".py").read_text(encoding="utf-8")
    docstring = re.search(rf'^class {name}\b.*:\n    r?"""(.*?)(""")?$', source, re.MULTILINE)
    return docstring[1] if docstring else ""


def _show_option(group: str, option: str) -> None:
    if group == "experiment":
        print(printable(find_option(group, option).read_text(encoding="utf-8")))
        return
    import inspect

    from skewlab.composing.configs import option_defaults
    from skewlab.files.options import Options
    from skewlab.runs.methods import target_class

    config = option_defaults(group, option)[0]
    text = inspect.getdoc(Options if group == "dataset" else target_class(config)) or ""
    print(printable(text.partition("\nExamples\n")[0].strip()), end="\n\n")
    keys = yaml.safe_dump({group: config}, sort_keys=False, allow_unicode=True, default_flow_style=None)
    print(printable(keys), end="")

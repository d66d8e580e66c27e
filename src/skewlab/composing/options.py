"""Find and load the options of the config groups: skewlab's own, and the user's YAML files.

Hydra and OmegaConf are imported only where they are needed, because they take longer to load than a list to print.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.runs.paths import config_folder

GROUPS = ("dataset", "representation", "resampler", "model", "split", "executor")


def option_names(group: str) -> list[str]:
    """The options that skewlab ships in a group."""
    return sorted(path.stem for path in (config_folder() / group).glob("*.yaml"))


def find_option(group: str, option: str, config_dir: Path | None = None) -> Path:
    """The YAML file of an option: a path, a name in `--config-dir` or the current folder, or skewlab's own."""
    folders = [config_dir / group, config_dir] if config_dir else []
    named, shipped = option.endswith((".yaml", ".yml")), config_folder() / group / f"{option}.yaml"
    nearby = [folder / f"{option}.yaml" for folder in (Path(group), Path())]
    if shipped.is_file():  # only a file that names a class can be meant in its place
        nearby = [path for path in nearby if path.is_file() and b"_target_" in path.read_bytes()]
    paths = [*(folder / f"{option}.yaml" for folder in folders), *nearby, shipped]
    for path in [Path(option).expanduser()] if named else paths:
        if path.is_file():
            clashes = not named and shipped.is_file() and not path.resolve().is_relative_to(config_folder())
            if clashes and not names_library_class(shipped):
                raise Refusal(
                    f"{path} has the name of skewlab's own {group}={option}. Rename it, or set {group}={path}."
                )
            return path.resolve()
    for name in option_names(group):
        if _letters(name) == _letters(option):  # KEEL's page-blocks0 is page_blocks0
            return config_folder() / group / f"{name}.yaml"
    if named:
        raise Refusal(
            f"There is no file {option}. Set {group} to the path of a YAML file, or to a name in `skewlab list`."
        )
    if group == "dataset" and Path(option).exists():
        raise Refusal(f"To read {option}, set dataset=file dataset.path={option} and dataset.target.")
    own = [path.stem for folder in folders for path in folder.glob("*.yaml")]
    raise Refusal(f'There is no {group} "{option}". {did_you_mean(option, [*option_names(group), *own])}')


def names_library_class(path: Path) -> bool:
    """Whether an option only names a class of imbalanced-learn. A user's file of the same name replaces it."""
    return b"_target_: imblearn." in path.read_bytes()


def _letters(name: str) -> str:
    return name.replace("-", "").replace("_", "")


def peek_yaml(path: Path) -> dict[str, Any]:
    """One of skewlab's own YAML files, read without OmegaConf. The one difference is that `1e-3` stays text."""
    return dict(yaml.load(path.read_bytes(), yaml.CSafeLoader) or {})


def check_names(words: Sequence[str], config_dir: Path | None) -> None:
    """Refuse a mistyped option or group at once, before the libraries are loaded. Composing checks all else."""
    known = [*GROUPS, "experiment", *(key for key in peek_yaml(config_folder() / "config.yaml") if key != "defaults")]
    typed = dict(word.lstrip("+").split("=", 1) for word in words if re.fullmatch(r"\+*[\w.]+=.*", word))
    for key, text in typed.items():
        group, dot, rest = key.partition(".")
        if group not in [*known, "hydra"]:
            choices = [f"{name}{dot}{rest}" for name in known]
            raise Refusal(f'There is no key "{key}". {did_you_mean(key, choices)}')
        if key in [*GROUPS, "experiment"] and text != "null" and re.fullmatch(r"[\w-]+(,[\w-]+)*", text):
            for option in text.split(","):
                find_option(key, option, config_dir)


def read_yaml(path: Path) -> dict[str, Any]:
    """A YAML file of keys and values, read as Hydra reads it."""
    if path.is_relative_to(config_folder()) and not re.search(rb"[ \[][-\d.]+[eE][-+]?\d", path.read_bytes()):
        return peek_yaml(path)
    from omegaconf import OmegaConf

    try:
        content = OmegaConf.to_container(OmegaConf.load(path))
    except (yaml.YAMLError, UnicodeError) as error:
        raise Refusal(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise Refusal(f"{path} must hold keys and values, such as `_target_: my_file.MyClass`.")
    return {str(key): value for key, value in content.items()}


def load_option(group: str, path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """An option's config, and the options of other groups that it names as its defaults.

    Hydra takes tens of milliseconds to compose a config, so it sees each option once, not each run of a sweep, and
    only an option with a defaults list: any other is its own composition.
    """
    content, chosen = read_yaml(path), dict[str, str]()
    if "defaults" in content:
        content, chosen = _composed(group, path, content)
    own = {} if path.is_relative_to(config_folder()) else {"file": str(path)}
    others = {other: chosen[other] for other in GROUPS if other in chosen and other != group}
    return {"name": None, **content.get(group, content)} | {"name": path.stem, **own}, others


def _composed(group: str, path: Path, content: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    from hydra import compose, initialize_config_dir
    from hydra.core.config_store import ConfigStore
    from hydra.errors import HydraException
    from omegaconf import OmegaConf

    ConfigStore.instance().store("this_option", content, group, "_global_" if group in content else group)
    try:
        with initialize_config_dir(str(config_folder()), version_base="1.3"):
            config = compose("config", [f"{group}=this_option"], return_hydra_config=True)
    except HydraException as error:
        raise Refusal(f"The defaults list of {path} is wrong: {str(error).splitlines()[0]}") from error
    return {group: OmegaConf.to_container(config[group])}, dict(config.hydra.runtime.choices)


@cache
def root_config() -> tuple[dict[str, Any], dict[str, str]]:
    """The keys outside the groups with their defaults, and each group's default option."""
    content = read_yaml(config_folder() / "config.yaml")
    options = {key: option for entry in content.pop("defaults")[1:] for key, option in entry.items()}
    return content, options

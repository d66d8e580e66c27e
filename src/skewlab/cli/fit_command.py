"""`skewlab fit`: `run` with the defaults for one table of the user's own."""

from argparse import Namespace

from skewlab.cli import run_command


def execute(arguments: Namespace) -> int:
    """Audit a file, cross-validate the blend on it, save the model and write the page."""
    defaults = ["dataset=file", f"dataset.path={arguments.file}", "save=true"]
    keys = {word.lstrip("+").partition("=")[0] for word in arguments.overrides}
    if "experiment" not in keys and not arguments.config:
        defaults.append("model=blend")
    flags = {"dataset.target": arguments.target, "by": ",".join(arguments.by), "out": arguments.output}
    arguments.overrides = [
        *defaults,
        *arguments.overrides,
        *(f"{key}={value}" for key, value in flags.items() if value),
    ]
    return run_command.execute(arguments)

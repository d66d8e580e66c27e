"""`skewlab fit`: `run` with the defaults for one table of the user's own."""

from argparse import Namespace

from skewlab.cli import run_command


def execute(arguments: Namespace) -> int:
    """Audit a file, cross-validate the blend on it, save the model and write the page."""
    flags = {"dataset.target": arguments.target, "by": ",".join(arguments.by), "out": arguments.output}
    named = [f"{key}={value}" for key, value in flags.items() if value]
    arguments.overrides = [f"dataset.path={arguments.file}", *arguments.overrides, *named]
    return run_command.execute(arguments)

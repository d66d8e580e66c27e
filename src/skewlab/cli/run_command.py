"""`skewlab run`."""

from argparse import Namespace

from skewlab.composing.options import check_names


def execute(arguments: Namespace) -> int:
    """Run a sweep, with the first workers loading their libraries while this process loads its own."""
    check_names(arguments.overrides, arguments.config_dir)
    from skewlab.runs.workers import started_early

    with started_early():
        from skewlab.cli.running import run_sweep

        return run_sweep(arguments)

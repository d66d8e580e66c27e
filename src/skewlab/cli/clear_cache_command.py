"""`skewlab clear-cache`."""

from argparse import Namespace

from skewlab.cli.printable import printable
from skewlab.runs.store import Store


def execute(arguments: Namespace) -> int:
    """Remove the stored folds."""
    store = Store()
    print(printable(f"Removed {store.clear():,} stored folds from {store.folder}."))
    return 0

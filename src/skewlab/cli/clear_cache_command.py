"""`skewlab clear-cache`."""

from argparse import Namespace

from skewlab.runs.store import Store


def execute(arguments: Namespace) -> int:
    """Remove the stored folds."""
    store = Store()
    print(f"Removed {store.clear():,} stored folds from {store.folder}.")
    return 0

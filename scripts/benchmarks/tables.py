"""The files that the benchmarks read: made-up tables that no default was tuned to, and the KEEL sets as CSV."""

from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.datasets import make_classification

from skewlab.data.loading import load_dataset
from skewlab.data.places import config_folder
from skewlab.data.writing import write_csv

KEEL = [
    *["abalone3vs11", "abalone19", "car_good", "ecoli3", "glass0", "haberman", "new_thyroid1", "page_blocks0", "pima"],
    *["segment0", "vehicle0", "winequality_red4", "wisconsin", "yeast3", "yeast5"],
]


def made_up(folder: Path, rows: int, columns: int = 20, mixed: bool = False) -> str:
    """A CSV file whose `y` is 1 in a tenth of the rows; `mixed` makes a third of it words, counts, dates and an id."""
    path = folder / f"{'mixed' if mixed else 'numbers'}-{rows}x{columns}.csv"
    if not path.exists():
        X, y = make_classification(rows, columns, n_informative=8, weights=[0.9], random_state=1)
        table = pd.DataFrame(X.round(4)).add_prefix("x")
        if mixed:
            table[["x0", "x1", "x2"]] = np.array(["low", "middle", "high"])[np.digitize(X[:, :3], [-1, 1])]
            table[["x3", "x4"]] = (10 * X[:, 3:5]).astype(int)
            table["x5"] = (np.datetime64("2020-01-01") + (100 * X[:, 5]).astype(int)).astype(str)
            table["x6"] = [f"C{number:07}" for number in range(rows)]
        write_csv(path, table.assign(y=y))
    return str(path)


def keel_as_csv(folder: Path) -> list[str]:
    """The KEEL sets, in a form that a plain script reads in one call."""
    for name in KEEL:
        dataset = load_dataset(yaml.safe_load((config_folder() / f"dataset/{name}.yaml").read_text(encoding="utf-8")))
        write_csv(folder / f"{name}.csv", dataset.features.assign(y=(dataset.labels == dataset.positive).astype(int)))
    return [str(folder / f"{name}.csv") for name in KEEL]

"""The data of the benchmarks: made-up tables that no default was tuned to, and the KEEL sets as CSV."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml
from sklearn.datasets import make_classification

from skewlab.files.writing import write_csv
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import config_folder

KEEL = [
    *["abalone3vs11", "abalone19", "car_good", "ecoli3", "glass0", "haberman", "new_thyroid1", "page_blocks0", "pima"],
    *["segment0", "vehicle0", "winequality_red4", "wisconsin", "yeast3", "yeast5"],
]


class Shape(NamedTuple):
    rows: int
    columns: int = 20

    def __str__(self) -> str:
        return f"{self.rows:,} x {self.columns}"


SMALL, SMALL_WIDE, MEDIUM, MEDIUM_WIDE = Shape(500), Shape(500, 500), Shape(50_000), Shape(50_000, 200)
LARGE = Shape(1_000_000)
SHAPES = [SMALL, SMALL_WIDE, MEDIUM, MEDIUM_WIDE, LARGE]


def made_up(folder: Path, shape: Shape) -> Path:
    """A file for `np.load` with `X`, and `y`, which is 1 in a tenth of the rows."""
    path = folder / f"{shape.rows}x{shape.columns}.npz"
    if not path.exists():
        X, y = make_classification(*shape, n_informative=8, weights=[0.9], random_state=1)
        np.savez(path, X=X.round(4), y=y)
    return path


def made_up_csv(folder: Path, shape: Shape, mixed: bool = False) -> str:
    """`made_up` as a CSV file; `mixed` makes seven columns words, counts, dates and an id."""
    path = folder / f"{'mixed' if mixed else 'numbers'}-{shape.rows}x{shape.columns}.csv"
    if not path.exists():
        X, y = np.load(made_up(folder, shape)).values()
        table = pd.DataFrame(X).add_prefix("x")
        if mixed:
            table[["x0", "x1", "x2"]] = np.array(["low", "middle", "high"])[np.digitize(X[:, :3], [-1, 1])]
            table[["x3", "x4"]] = (10 * X[:, 3:5]).astype(int)
            table["x5"] = (np.datetime64("2020-01-01") + (100 * X[:, 5]).astype(int)).astype(str)
            table["x6"] = [f"C{number:07}" for number in range(shape.rows)]
        write_csv(path, table.assign(y=y))
    return str(path)


def keel_as_csv(folder: Path) -> list[str]:
    """The KEEL sets, in a form that a plain script reads in one call."""
    for name in KEEL:
        dataset = load_dataset(yaml.safe_load((config_folder() / f"dataset/{name}.yaml").read_text(encoding="utf-8")))
        write_csv(folder / f"{name}.csv", dataset.features.assign(y=(dataset.labels == dataset.positive).astype(int)))
    return [str(folder / f"{name}.csv") for name in KEEL]

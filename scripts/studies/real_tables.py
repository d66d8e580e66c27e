"""Compare skewlab with AutoGluon on a folder of tables: mean PR-AUC, and processor seconds a fold on one thread.

Each table is a CSV file, perhaps compressed, whose column `y` is 1 for the rare class and 0 for the other, and whose
column `fold` names each row's test fold. AutoGluon needs pandas 2, so it gets an environment of its own:

    python -m venv peers && peers/bin/pip install 'autogluon.tabular[lightgbm,catboost,xgboost]' torch
    python scripts/studies/real_tables.py FOLDER --autogluon peers/bin/python
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
MODELS = {"blend": "Blend", "xgboost": "XGBoost", "lightgbm": "LightGBM", "catboost": "CatBoost"}

Scorer = Callable[[np.ndarray], np.ndarray]  # trains on the other rows, and scores those that a mask marks


def skewlab_scorer(model: str, table: pd.DataFrame) -> Scorer:
    import skewlab
    from skewlab import models, pipeline

    estimator = getattr(pipeline if model == "blend" else models, MODELS[model])()
    X, y = skewlab.read(table, "y")

    def score(is_test: np.ndarray) -> np.ndarray:
        classifier = skewlab.SkewClassifier(model=estimator, n_jobs=1, random_state=0)
        return classifier.fit(X[~is_test], y[~is_test]).predict_proba(X[is_test])[:, 1]

    return score


def autogluon_scorer(table: pd.DataFrame) -> Scorer:
    from autogluon.tabular import TabularPredictor

    def score(is_test: np.ndarray) -> np.ndarray:
        with tempfile.TemporaryDirectory() as folder:
            predictor = TabularPredictor("y", eval_metric="average_precision", path=folder, verbosity=0)
            return predictor.fit(table[~is_test], num_cpus=1).predict_proba(table[is_test])[1].to_numpy()

    return score


def measure(method: str, path: Path) -> tuple[float, float]:
    """The mean PR-AUC, and the processor seconds a fold, without the imports."""
    table = pd.read_csv(path)
    folds = table.pop("fold").to_numpy()
    score = autogluon_scorer(table) if method == "autogluon" else skewlab_scorer(method, table)
    start = sum(os.times()[:4])
    scores = [average_precision_score(table["y"][folds == fold], score(folds == fold)) for fold in np.unique(folds)]
    return float(np.mean(scores)), (sum(os.times()[:4]) - start) / len(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="*", choices=MODELS, default=["blend", "xgboost"])
    parser.add_argument("--autogluon", metavar="PYTHON", help="the Python of an environment that has AutoGluon")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        warnings.simplefilter("ignore")
        print(json.dumps(measure(arguments.measure, arguments.folder)))
        return
    pythons = dict.fromkeys(arguments.models, sys.executable)
    if arguments.autogluon:
        pythons["autogluon"] = arguments.autogluon
    print("| Table | " + " | ".join(pythons) + " |\n|---|" + "--:|" * len(pythons))
    rows = []
    for path in sorted(arguments.folder.glob("*.csv*")):
        commands = [[python, __file__, path, "--measure", method] for method, python in pythons.items()]
        outputs = [subprocess.check_output(command, env=os.environ | ONE_THREAD) for command in commands]
        rows.append([json.loads(output.splitlines()[-1]) for output in outputs])
        print_row(f"`{path.name.partition('.')[0]}`", rows[-1])
    print_row("Mean", np.mean(rows, axis=0).tolist())


def print_row(name: str, cells: list[list[float]]) -> None:
    print(f"| {name} | " + " | ".join(f"{score:.4f} ({seconds:.1f})" for score, seconds in cells) + " |", flush=True)


if __name__ == "__main__":
    main()

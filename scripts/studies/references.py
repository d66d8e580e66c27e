"""Score the rivals that skewlab implements beside their reference implementations, on the same folds.

The references need an environment of their own, whose Python is this script's one argument:

    python -m venv references
    references/bin/pip install imbalanced-ensemble==0.2.3 minisom metric-learn
    references/bin/pip install --no-deps smote_variants==1.0.1
    python scripts/studies/references.py references/bin/python
"""

import logging
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

DATASETS = ["ecoli3", "glass0", "haberman", "new_thyroid1", "pima", "vehicle0", "wisconsin", "yeast3"]
Methods = dict[str, Callable[..., Any]]


def ours(minority: int) -> Methods:
    from skewlab import models, resamplers

    return {
        "prowsyn": resamplers.ProWSyn,
        "polynom_fit": resamplers.PolynomFitSMOTE,
        "smote_ipf": resamplers.SMOTEIPF,
        "mwmote": resamplers.MWMOTE,
        "cbso": resamplers.CBSO,
        "db_smote": resamplers.DBSMOTE,
        "self_paced": models.SelfPaced,
        "easy_ensemble": models.EasyEnsemble,
    }


def references(minority: int) -> Methods:
    """At their defaults, except that MWMOTE gets its paper's neighbours and EasyEnsemble our AdaBoost."""
    import smote_variants
    from imbens import ensemble

    logging.disable(logging.WARNING)
    booster = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=30, learning_rate=0.5)
    return {
        "prowsyn": smote_variants.ProWSyn,
        "polynom_fit": smote_variants.polynom_fit_SMOTE_star,
        "smote_ipf": smote_variants.SMOTE_IPF,
        "mwmote": lambda **seed: smote_variants.MWMOTE(k2=3, k3=minority // 2, **seed),
        "cbso": smote_variants.CBSO,
        "db_smote": smote_variants.DBSMOTE,
        "self_paced": ensemble.SelfPacedEnsembleClassifier,
        "easy_ensemble": lambda **seed: ensemble.EasyEnsembleClassifier(booster, n_estimators=10, **seed),
    }


def score(tables: dict[str, Any], methods: Callable[[int], Methods]) -> list[dict[str, Any]]:
    """A record for each fold and method. A sampler's scores are those of 5-NN and of a tree after it."""
    records = []
    for name, (X, y, folds) in tables.items():
        X, y = np.array(X), np.array(y)
        for seed, (train, test) in enumerate(folds):
            scaled = StandardScaler().fit(X[train]).transform(X)
            for option, make in methods(int(y[train].sum())).items():
                method, rows = make(random_state=seed), (scaled[train], y[train])
                classifiers = [method]
                if not hasattr(method, "predict_proba"):
                    rows = method.fit_resample(*rows)
                    classifiers = [KNeighborsClassifier(), DecisionTreeClassifier(random_state=seed)]
                for classifier in classifiers:
                    probability = classifier.fit(*rows).predict_proba(scaled[test])[:, 1]
                    gmean = np.sqrt(recall_score(y[test], probability > 0.5, average=None).prod())
                    scores = {"gmean": float(gmean), "auc": float(roc_auc_score(y[test], probability))}
                    records.append({"option": option, "dataset": name, **scores})
    return records


def load(name: str) -> tuple[Any, ...]:
    """A table and its five folds as plain lists, which any version of NumPy reads."""
    from skewlab.composing.configs import option_defaults
    from skewlab.runs.loading import load_dataset

    dataset = load_dataset(option_defaults("dataset", name)[0])
    X, y = dataset.features.to_numpy(float), (dataset.labels == dataset.positive).astype(int)
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
    return X.tolist(), y.tolist(), [(train.tolist(), test.tolist()) for train, test in folds]


def compare(reference_python: str) -> None:
    tables = {name: load(name) for name in DATASETS}
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange")
        exchange.write_bytes(pickle.dumps(tables))
        subprocess.run([reference_python, __file__, "--references", exchange], check=True)
        records = score(tables, ours), pickle.loads(exchange.read_bytes())
    mine, theirs = (pd.DataFrame(side).groupby(["option", "dataset"], sort=False).mean() for side in records)
    print(pd.concat([mine, theirs], axis="columns", keys=["skewlab", "reference"]).round(3).to_string(), end="\n\n")
    print("| Option | G-mean | Reference | Widest difference | AUC | Reference |\n|---|--:|--:|---|--:|--:|")
    for option in mine.index.unique("option"):
        a, b = mine.loc[option], theirs.loc[option]
        difference = a["gmean"] - b["gmean"]
        widest = difference.abs().idxmax()
        gmeans = f"{a['gmean'].mean():.3f} | {b['gmean'].mean():.3f} | {difference[widest]:+.3f} on {widest}"
        print(f"| `{option}` | {gmeans} | {a['auc'].mean():.3f} | {b['auc'].mean():.3f} |")


if __name__ == "__main__":
    if sys.argv[1] == "--references":
        path = Path(sys.argv[2])
        path.write_bytes(pickle.dumps(score(pickle.loads(path.read_bytes()), references)))
    else:
        compare(sys.argv[1])

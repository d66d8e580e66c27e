"""The scripts that a user would write in place of skewlab's commands. Column `y` of a file is 1 for the rare class."""

import itertools
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_predict, cross_val_score

from benchmarks import stock


def loop(paths: list[str], samplers: list[str], models: list[str], repeats: int = 1, thresholds: bool = False) -> float:
    """Cross-validate each pipeline on each file, and give the mean AUC."""
    rows = []
    for path in paths:
        table = pd.read_csv(path)
        y, X = table.pop("y").to_numpy(), pd.get_dummies(table).to_numpy(float)
        folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0).split(X, y)
        for (train, test), sampler, model in itertools.product(folds, samplers, models):
            try:
                rows.append(_scores(stock.pipeline(sampler, model), X[train], y[train], X[test], y[test], thresholds))
            except (RuntimeError, ValueError):  # a sampler found nothing to do
                continue
    return pd.DataFrame(rows).mean()["auc"]


def plain_xgboost(path: str) -> float:
    """Five fits of XGBoost at its own defaults, and their mean AUC."""
    from xgboost import XGBClassifier

    table = pd.read_csv(path)
    y, folds = table.pop("y"), StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_score(XGBClassifier(), table.to_numpy(), y, cv=folds, scoring="roc_auc").mean()


def predict(model: str, path: str) -> None:
    """Write a file's rows with their decisions and probabilities."""
    table = pd.read_csv(path)
    probability = stock.scores(joblib.load(model), table.drop(columns="y").to_numpy())
    table.assign(predicted=(probability > 0.5).astype(int), probability=probability).to_csv("scored.csv", index=False)


def resample(path: str) -> None:
    """Write a copy of a file that SMOTE has balanced."""
    table = pd.read_csv(path)
    y = table.pop("y")
    X, y = stock.SAMPLERS["smote"]().fit_resample((table - table.mean()) / table.std(), y)
    (X * table.std() + table.mean()).assign(y=y).to_csv("balanced.csv", index=False)


def _gmean(truth: np.ndarray, said: np.ndarray) -> float:
    return np.sqrt(metrics.recall_score(truth, said, average=None).prod())


def _scores(
    pipeline: Any, X: np.ndarray, y: np.ndarray, test_X: np.ndarray, truth: np.ndarray, thresholds: bool
) -> dict[str, float]:
    score = stock.scores(pipeline.fit(X, y), test_X)
    said = (score > 0.5).astype(int)
    found = {
        "f1": metrics.f1_score(truth, said),
        "gmean": _gmean(truth, said),
        "auc": metrics.roc_auc_score(truth, score),
        "pr_auc": metrics.average_precision_score(truth, score),
        "precision": metrics.precision_score(truth, said, zero_division=np.nan),
        "recall": metrics.recall_score(truth, said),
        "specificity": metrics.recall_score(truth, said, pos_label=0),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
        "accuracy": metrics.accuracy_score(truth, said),
        "mcc": metrics.matthews_corrcoef(truth, said),
    }
    if thresholds:
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        inner = cross_val_predict(pipeline, X, y, cv=folds, method="predict_proba")
        chance = stock.MODELS["logistic"]().fit(inner[:, 1:], y).predict_proba(score[:, None])[:, 1]
        precision, recall, cuts = metrics.precision_recall_curve(y, inner[:, 1])
        cut = cuts[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]
        found["brier"] = metrics.brier_score_loss(truth, chance)
        found["f1_tuned"] = metrics.f1_score(truth, score >= cut)
        found["gmean_tuned"] = _gmean(truth, chance >= y.mean())
    return found

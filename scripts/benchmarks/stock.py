"""What a user would write with pandas, scikit-learn and imbalanced-learn, and nothing of skewlab's."""

import numpy as np
import pandas as pd
from imblearn import over_sampling
from imblearn.metrics import geometric_mean_score, specificity_score
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

SAMPLERS = {
    "none": lambda: "passthrough",
    "smote": lambda: over_sampling.SMOTE(random_state=0),
    "borderline_smote": lambda: over_sampling.BorderlineSMOTE(random_state=0),
    "borderline_smote2": lambda: over_sampling.BorderlineSMOTE(kind="borderline-2", random_state=0),
    "adasyn": lambda: over_sampling.ADASYN(random_state=0),
}
MODELS = {
    "knn": KNeighborsClassifier,
    "tree": lambda: DecisionTreeClassifier(random_state=0),
    "logistic": lambda: LogisticRegression(max_iter=1000),
    "random_forest": lambda: RandomForestClassifier(200, n_jobs=-1, random_state=0),
}


def loop(paths: list[str], samplers: list[str], models: list[str], repeats: int, thresholds: bool) -> None:
    """Cross-validate each pipeline on each CSV file, whose column `y` is 1 for the rare class."""
    rows = []
    for path in paths:
        table = pd.read_csv(path)
        y, X = table.pop("y").to_numpy(), pd.get_dummies(table).to_numpy(float)
        for train, test in RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0).split(X, y):
            for sampler in samplers:
                for model in models:
                    pipeline = make_pipeline(StandardScaler(), SAMPLERS[sampler](), MODELS[model]())
                    try:
                        rows.append(_scores(pipeline, X[train], y[train], X[test], y[test], thresholds))
                    except (RuntimeError, ValueError):  # a sampler found nothing to do
                        continue
    print(pd.DataFrame(rows).mean().round(4).to_dict())


def _scores(
    pipeline: object, X: np.ndarray, y: np.ndarray, test_X: np.ndarray, truth: np.ndarray, thresholds: bool
) -> dict:
    score = pipeline.fit(X, y).predict_proba(test_X)[:, 1]
    said = (score > 0.5).astype(int)
    found = {
        "f1": metrics.f1_score(truth, said),
        "gmean": geometric_mean_score(truth, said),
        "auc": metrics.roc_auc_score(truth, score),
        "pr_auc": metrics.average_precision_score(truth, score),
        "precision": metrics.precision_score(truth, said, zero_division=np.nan),
        "recall": metrics.recall_score(truth, said),
        "specificity": specificity_score(truth, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
        "accuracy": metrics.accuracy_score(truth, said),
        "mcc": metrics.matthews_corrcoef(truth, said),
    }
    if thresholds:
        inner = cross_val_predict(
            pipeline, X, y, cv=StratifiedKFold(3, shuffle=True, random_state=0), method="predict_proba"
        )
        platt = LogisticRegression().fit(inner[:, 1:], y)
        chance = platt.predict_proba(score[:, None])[:, 1]
        precision, recall, cuts = metrics.precision_recall_curve(y, inner[:, 1])
        cut = cuts[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]
        found["brier"] = metrics.brier_score_loss(truth, chance)
        found["f1_tuned"] = metrics.f1_score(truth, score >= cut)
        found["gmean_tuned"] = geometric_mean_score(truth, chance >= y.mean())
    return found

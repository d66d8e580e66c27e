"""The stock libraries' form of each method that has one, with skewlab's settings and none of its code.

A library is imported only when it is used, as in a script that names one method.
"""

from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import train_test_split


def _seeded(name: str, *arguments: Any, **settings: Any) -> Any:
    return resolve_name(name)(*arguments, random_state=0, **settings)


def _over(name: str, **settings: Any) -> Any:
    return _seeded(f"imblearn.over_sampling:{name}", **settings)


def _boosted(trees: int) -> Any:
    stump = _seeded("sklearn.tree:DecisionTreeClassifier", max_depth=2)
    return _seeded("sklearn.ensemble:AdaBoostClassifier", stump, n_estimators=trees, learning_rate=0.5)


class StoppedXGBoost(ClassifierMixin, BaseEstimator):
    """XGBoost, stopped on an eighth of the rows if they hold 50 of the rare class."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> "StoppedXGBoost":
        settings = {"max_depth": 5, "min_child_weight": 0.3, "subsample": 0.8, "colsample_bylevel": 0.7}
        rate = float(np.clip(0.05 * np.sqrt(len(y) / 50_000), 0.05, 0.2))
        self.model_ = _seeded("xgboost:XGBClassifier", n_estimators=200, learning_rate=rate, **settings)
        if y.sum() < 400:
            self.model_.fit(X, y)
            return self
        X, valid_X, y, valid_y = train_test_split(X, y, test_size=1 / 8, stratify=y, random_state=0)
        self.model_.set_params(n_estimators=1500, early_stopping_rounds=50)
        self.model_.fit(X, y, eval_set=[(valid_X, valid_y)], verbose=False)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model_.predict_proba(X)


SAMPLERS = {
    "none": lambda: "passthrough",
    "random_over": lambda: _over("RandomOverSampler"),
    "random_under": lambda: _seeded("imblearn.under_sampling:RandomUnderSampler"),
    "smote": lambda: _over("SMOTE"),
    "smote_cs": lambda: _over("SMOTE"),
    "borderline_smote": lambda: _over("BorderlineSMOTE"),
    "borderline_smote2": lambda: _over("BorderlineSMOTE", kind="borderline-2"),
    "adasyn": lambda: _over("ADASYN"),
    "svm_smote": lambda: _over("SVMSMOTE"),
    "smote_enn": lambda: _seeded("imblearn.combine:SMOTEENN"),
    "smote_tomek": lambda: _seeded("imblearn.combine:SMOTETomek"),
}
MODELS = {
    "logistic": lambda: _seeded("sklearn.linear_model:LogisticRegression", max_iter=1000),
    "svm": lambda: _seeded("sklearn.svm:SVC", cache_size=500),
    "knn": lambda: resolve_name("sklearn.neighbors:KNeighborsClassifier")(),
    "naive_bayes": lambda: resolve_name("sklearn.naive_bayes:GaussianNB")(var_smoothing=0.01),
    "tree": lambda: _seeded("sklearn.tree:DecisionTreeClassifier"),
    "random_forest": lambda: _seeded("sklearn.ensemble:RandomForestClassifier", 200, n_jobs=-1),
    "adaboost": lambda: _boosted(200),
    "xgboost": StoppedXGBoost,
    "balanced_forest": lambda: _seeded("imblearn.ensemble:BalancedRandomForestClassifier", 200, n_jobs=-1),
    "easy_ensemble": lambda: _seeded("imblearn.ensemble:EasyEnsembleClassifier", 10, _boosted(30)),
    "mlp": lambda: _seeded("sklearn.neural_network:MLPClassifier", (128, 128), early_stopping=True),
}


def pipeline(sampler: str, model: str) -> Any:
    """Scale, resample and fit."""
    make = resolve_name("sklearn.pipeline:make_pipeline" if sampler == "none" else "imblearn.pipeline:make_pipeline")
    return make(resolve_name("sklearn.preprocessing:StandardScaler")(), SAMPLERS[sampler](), MODELS[model]())


def scores(model: Any, X: np.ndarray) -> np.ndarray:
    """A score for the rare class, above 0.5 where the model flags a row."""
    return model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else 0.5 + model.decision_function(X)


def z_scores(X: np.ndarray) -> np.ndarray:
    return resolve_name("sklearn.preprocessing:scale")(X)


def shuffled_images(X: np.ndarray) -> np.ndarray:
    side, rng = int(np.ceil(np.sqrt(X.shape[1]))), np.random.default_rng(0)
    padded = np.pad(z_scores(X).astype(np.float32), ((0, 0), (0, side * side - X.shape[1])))
    return padded[:, np.reshape([rng.permutation(side * side) for _ in range(3)], (3, side, side))]


def tsne_images(X: np.ndarray) -> np.ndarray:
    side, X = int(np.ceil(np.sqrt(2 * X.shape[1]))), z_scores(X)
    tsne = _seeded("sklearn.manifold:TSNE", perplexity=min(30, (X.shape[1] - 1) / 3), metric="cosine")
    pixels = resolve_name("sklearn.preprocessing:minmax_scale")(tsne.fit_transform(X.T), (0, side - 1)).round()
    images = np.zeros((len(X), 1, side, side), np.float32)
    images[:, 0, *pixels.astype(int).T] = X
    return images


REPRESENTATIONS = {"raw": z_scores, "data_shuffle": shuffled_images, "tsne_image": tsne_images}

"""Positions and names in a library's settings mean the user's columns."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostClassifier
from imblearn.over_sampling import SMOTENC
from lightgbm import LGBMClassifier
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from xgboost import XGBClassifier

import skewlab as library
from skewlab.data.errors import Refusal
from skewlab.models import Logistic

pytestmark = pytest.mark.filterwarnings("ignore::skewlab.pipeline.drift.DriftWarning")
rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "id": [f"P{row:04}" for row in range(800)],
        "ward": rng.choice(["east", "north", "west"], 800),
        "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(700, size=800), "D"),
        "age": rng.integers(20, 80, 800).astype(float),
        "bmi": np.where(rng.random(800) < 0.1, np.nan, rng.normal(size=800)),
    }
)
y = (rng.logistic(size=800) < X["age"] / 15 + 2 * (X["age"] % 7 == 0) - 5.5).astype(int)
RISES = (0, 0, 0, 1, 0)


def fitted(model, table=X, **keys):
    return library.SkewClassifier(model=model, random_state=0, **keys).fit(table, y)


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(n_estimators=20, monotone_constraints=RISES),
        XGBClassifier(n_estimators=20, monotone_constraints=str(RISES).replace(" ", "")),
        XGBClassifier(n_estimators=20, monotone_constraints={"age": 1}),
        LGBMClassifier(n_estimators=20, monotone_constraints=RISES, verbose=-1),
        RandomForestClassifier(10, monotonic_cst=RISES),
        HistGradientBoostingClassifier(max_iter=20, monotonic_cst={"age": 1}),
    ],
)
def test_a_constraint_holds_for_the_users_column(model, tmp_path):
    classifier = fitted(model)
    if not isinstance(model, HistGradientBoostingClassifier):  # with categories it holds a function
        library.save(classifier, tmp_path)
        classifier = library.load(tmp_path)
    risks = np.array([classifier.predict_proba(X[:50].assign(age=float(age)))[:, 1] for age in range(30, 75, 2)])
    assert np.diff(risks, axis=0).min() >= -1e-9 and (risks[-1] - risks[0]).mean() > 0.1


@pytest.mark.parametrize("columns", [["age"], [3], X.columns[3:4]])
def test_a_column_transformer_takes_the_users_column(columns):
    model = make_pipeline(ColumnTransformer([("only", "passthrough", columns)]), LogisticRegression())
    assert roc_auc_score(y, fitted(model).predict_proba(X)[:, 1]) == pytest.approx(roc_auc_score(y, X["age"]))


def test_a_column_transformer_gets_the_users_own_values():
    steps = [
        ("log", FunctionTransformer(np.log), ["age"]),
        ("ward", OneHotEncoder(categories=[["west", "north", "east"]]), ["ward"]),
    ]
    model = make_pipeline(ColumnTransformer(steps), LogisticRegression())
    np.testing.assert_allclose(fitted(model).predict_scores(X), model.fit(X, y).predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("library_class", [XGBClassifier, LGBMClassifier])
def test_a_constraint_is_on_the_risk_of_the_positive_class_whatever_it_and_the_columns_are_called(library_class):
    table = X.rename(columns={"age": "age [years], <80"})
    classifier = library.SkewClassifier(
        model=library_class(n_estimators=20, monotone_constraints=RISES), random_state=0
    )
    found = classifier.fit(table, np.where(y, "ill", "well")).predict_scores(table)[:, 0]
    np.testing.assert_allclose(found, classifier.fit(table, y).predict_scores(table)[:, 1], atol=1e-6)


def test_catboost_takes_a_list_of_categorical_columns():
    model = CatBoostClassifier(iterations=10, cat_features=["ward"], verbose=0, allow_writing_files=False)
    assert fitted(model).model_.estimator_.get_cat_feature_indices() == [1]


@pytest.mark.parametrize("categorical", [[1], ["ward"], "auto"])
def test_smote_nc_takes_the_users_categories_for_categories(categorical):
    resampled = fitted(Logistic(), resampler=SMOTENC(categorical)).resampled_
    ward, _, age, _ = resampled.rows.values[resampled.origin < 0].T
    assert len(ward) == (y == 0).sum() - y.sum() and set(ward) == {0, 1, 2}
    assert (age % 1 > 1e-6).mean() > 0.5 and age.min() >= X["age"][y == 1].min() - 1e-9


@pytest.mark.parametrize(
    ("parts", "table", "message"),
    [
        ({"model": XGBClassifier(monotone_constraints=(0, 1))}, X, '"ward", whose categories have no order'),
        ({"model": Logistic(), "resampler": SMOTENC([3])}, X, "took a column of categories for numbers"),
        (
            {"model": make_pipeline(ColumnTransformer([("a", "drop", make_column_selector())]), LogisticRegression())},
            X,
            "List their names",
        ),
        (
            {"model": XGBClassifier(monotone_constraints=RISES)},
            X.assign(note=[f"seen for visit number {row} today" for row in range(800)]),
            'free text "note"',
        ),
    ],
)
def test_what_cannot_mean_the_users_columns_is_refused(parts, table, message):
    with pytest.raises(Refusal, match=message):
        fitted(table=table, **parts)


def test_a_run_refuses_positions_that_it_would_move_and_shares_no_derived_features(skewlab):
    X.assign(y=y).to_csv("wards.csv", index=False)
    for name, value in {"counted": '"(0,0,1,0)"', "named": "{age: 1}"}.items():
        Path(f"{name}.yaml").write_text(f"_target_: xgboost.XGBClassifier\nmonotone_constraints: {value}")
    run = "run -m dataset.path=wards.csv dataset.target=y split=holdout page=false"
    assert "dataset.drop=id" in skewlab(f"{run} model=counted", status=2)
    skewlab(f"{run} model=xgboost,counted,named dataset.drop=id out=out")
    auc = pd.read_csv("out/results.csv", index_col="model")["auc"]
    assert auc["counted"] == auc["named"] > 0.6

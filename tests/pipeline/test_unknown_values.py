"""A value that training says nothing about is scored as an ordinary row of its column would be."""

import numpy as np
import pandas as pd
import pytest

import skewlab
from skewlab import models
from skewlab.pipeline import Blend

pytestmark = pytest.mark.filterwarnings("ignore::skewlab.pipeline.drift.DriftWarning")
rng = np.random.default_rng(4)
X = pd.DataFrame({"plan": rng.choice(list("ABCD"), 2000), "late": rng.poisson(0.6, 2000), "z": rng.normal(size=2000)})
y = (rng.logistic(size=2000) < 2.5 * (X["plan"] == "D") + X["late"] - 3.5).astype(int)


@pytest.mark.parametrize(
    "model", [models.XGBoost(), models.LightGBM(), models.Tree(max_depth=4), models.Logistic(), Blend(epochs=3)]
)
def test_it_gets_the_mean_risk_over_the_columns_values(model, tmp_path):
    skewlab.save(skewlab.SkewClassifier(model=model, random_state=0).fit(X, y), tmp_path)
    classifier, new = skewlab.load(tmp_path), X[:200]
    for column, unknown in {"plan": "F", "late": np.nan}.items():
        shares = X[column].value_counts(normalize=True)
        by_value = [classifier.predict_proba(new.assign(**{column: value}))[:, 1] for value in shares.index]
        found = classifier.predict_proba(new.assign(**{column: unknown}))[:, 1]
        assert np.abs(found - shares.to_numpy() @ by_value).mean() < 0.02
        assert classifier.predict_proba(new.assign(**{column: unknown})[7:8])[0, 1] == pytest.approx(found[7], abs=1e-6)
    reasons = classifier.contributions(new.assign(plan="F"))["plan"]
    assert reasons.abs().mean() < classifier.contributions(new)["plan"].abs().mean() / 2


def test_a_missing_value_keeps_what_training_taught_and_a_new_category_does_not_share_it():
    gapped = X.assign(plan=X["plan"].mask(X["plan"] == "D"))
    classifier = skewlab.SkewClassifier(model=models.XGBoost(), random_state=0).fit(gapped, y)
    missing, unseen = (classifier.predict_proba(gapped.assign(plan=plan))[:, 1].mean() for plan in (None, "F"))
    assert missing == pytest.approx(y[X["plan"] == "D"].mean(), abs=0.08)
    assert unseen == pytest.approx(y.mean(), abs=0.03)

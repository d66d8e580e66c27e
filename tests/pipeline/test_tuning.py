from dataclasses import replace

import numpy as np
import pytest
import yaml
from methods import method_class, names
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from tables import blobs

from skewlab.data.errors import Refusal
from skewlab.data.parameters import check_parameters
from skewlab.models import KNN
from skewlab.pipeline import SkewClassifier, Tuning
from skewlab.resamplers import SMOTE
from skewlab.runs.paths import config_folder

NEIGHBOURS = {"model.n_neighbors": {"low": 1, "high": 60, "log": True}}


@pytest.mark.parametrize("model", [KNN(n_neighbors=1), KNeighborsClassifier(1)], ids=type)
@pytest.mark.parametrize("metric", ["auc", "brier"])
def test_tuning_mends_a_bad_setting_and_repeats_itself(model, metric):
    (X, y), (new_X, new_y) = (blobs((300, 100), seed=seed) for seed in (0, 1))
    first, second = (
        SkewClassifier(model=model, tuning=Tuning(trials=8, space=NEIGHBOURS, metric=metric), random_state=0).fit(X, y)
        for _ in range(2)
    )
    assert first.tuned_ == second.tuned_
    assert first.model_.estimator_.n_neighbors == first.tuned_["model.n_neighbors"] > 10
    assert roc_auc_score(new_y, first.predict_proba(new_X)[:, 1]) > 0.78
    assert model.n_neighbors == 1


def test_a_tuned_resampler_resamples_again_for_each_trial():
    X, y = blobs((300, 30))
    tuning = Tuning(trials=4, space={"resampler.sampling_strategy": [0.2, 1.0]}, metric="recall")
    pipeline = SkewClassifier(model=KNN(), resampler=SMOTE(sampling_strategy=0.2), tuning=tuning, random_state=0)
    assert np.bincount(pipeline.complete(replace(pipeline.begin(X, y), shared={})).resampled_.labels).tolist() == [
        300,
        300,
    ]


def test_a_mistyped_name_is_refused():
    with pytest.raises(Refusal, match='no model.neighbours to tune. Did you mean "n_neighbors"'):
        SkewClassifier(model=KNN(), tuning=Tuning(space={"model.neighbours": [1]})).fit(*blobs((20, 10)))


@pytest.mark.parametrize(
    ("group", "name"), [(group, name) for group in ("model", "resampler") for name in names(group)]
)
def test_each_search_space_holds_only_valid_values(group, name):
    config = yaml.safe_load((config_folder() / group / f"{name}.yaml").read_text())
    space = config.get(group, config).get("search", {})
    assert space or group == "resampler"
    for parameter, values in space.items():
        for value in values if isinstance(values, list) else [values["low"], values["high"]]:
            check_parameters(method_class(group, name)(**{parameter: value}))

import re
import sys

import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from tables import blobs
from torch import nn

from skewlab import load
from skewlab.data.errors import Refusal
from skewlab.models import MLP
from skewlab.models.losses import LOSSES, BatchLoss, Focal
from skewlab.pipeline import SkewClassifier
from skewlab.resamplers import UWS
from skewlab.runs.paths import config_folder
from skewlab.runs.sources import source_digest

LOGITS = np.array([[2.0, -1.0, 0.5], [0.0, 0.3, -0.2], [-1.0, 1.0, 3.0], [1.0, 1.0, 0.0]])
LABELS, COUNTS = np.array([0, 1, 2, 2]), np.array([1296.0, 81.0, 16.0])


def true_probability(logits):
    return (np.exp(logits) / np.exp(logits).sum(1, keepdims=True))[np.arange(4), LABELS]


P, EFFECTIVE = true_probability(LOGITS), np.array([sum(0.999**row for row in range(int(n))) for n in COUNTS])
BY_HAND = {
    "cross_entropy": -np.log(P),
    "focal": -((1 - P) ** 2) * np.log(P),
    "ldam": -np.log(true_probability(LOGITS - np.diag([2 / 3, 4 / 3, 2])[LABELS])),
    "logit_adjusted": -np.log(P * COUNTS[LABELS] / (np.exp(LOGITS) @ COUNTS / np.exp(LOGITS).sum(1))),
    "class_balanced": -np.log(P) * (3 / EFFECTIVE / (1 / EFFECTIVE).sum())[LABELS],
}


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("costs", [None, np.array([1.0, 2.0, 5.0])])
def test_a_loss_has_its_papers_value(name, costs):
    loss = BatchLoss(name, torch.tensor(COUNTS), None if costs is None else torch.tensor(costs[LABELS]))
    expected = np.average(BY_HAND[name], weights=None if costs is None else costs[LABELS])
    assert loss(torch.tensor(LOGITS), torch.tensor(LABELS), torch.arange(4)).item() == pytest.approx(expected)


def test_focal_loss_has_a_gradient_on_a_row_that_is_certain():
    logits = torch.tensor([[200.0, 0.0]], requires_grad=True)
    Focal(gamma=0.5)(logits, torch.tensor([0])).sum().backward()
    assert logits.grad.isfinite().all()


@pytest.mark.parametrize("name", ["logit_adjusted", "class_balanced"])
def test_a_loss_for_rare_classes_flags_more_rows(name):
    X, y = blobs((400, 40), gap=1)
    plain, ours = (MLP(loss=loss, epochs=8, random_state=0).fit(X, y).predict(X) for loss in ("cross_entropy", name))
    assert (ours == 1).sum() > (plain == 1).sum()


def test_an_own_loss_gets_the_counts_that_the_sampler_draws():
    heard = []

    def own(logits, labels, counts):
        heard.append(counts.tolist())
        return nn.functional.cross_entropy(logits, labels, reduction="none")

    X, y = blobs((160, 40))
    for resampler in (None, UWS()):
        SkewClassifier(model=MLP(loss=own, epochs=1), resampler=resampler, random_state=0).fit(X, y)
    assert heard[0][0] == pytest.approx(4 * heard[0][1], rel=0.1)
    assert heard[-1][0] == pytest.approx(heard[-1][1])


def test_a_loss_of_pytorchs_trains_as_the_built_in_one():
    X, y = blobs((60, 30))
    ours, theirs = (MLP(loss=loss, epochs=2, random_state=0) for loss in ("cross_entropy", nn.CrossEntropyLoss()))
    np.testing.assert_allclose(ours.fit(X, y).predict_proba(X), theirs.fit(X, y).predict_proba(X), atol=1e-6)


@pytest.mark.parametrize(
    ("loss", "message"),
    [("hinge", "focal or ldam"), (Focal(gamma=-1), "gamma is -1"), (lambda logits, labels: logits, "for each row")],
)
def test_a_wrong_loss_is_refused(loss, message):
    with pytest.raises(Refusal, match=message):
        MLP(loss=loss, epochs=1).fit(*blobs((60, 30)))


def test_a_heavy_row_counts_for_more():
    X, y = np.zeros((200, 1)), np.arange(200) % 2
    model = MLP(schedule="constant", epochs=30, patience=30, random_state=0).fit(X, y, sample_weight=1 + 2 * y)
    assert model.predict_proba(X)[0, 1] == pytest.approx(0.75, abs=0.06)


OWN = """
from torch.nn import functional

def scaled(logits, labels, counts):
    return functional.cross_entropy(logits, labels, reduction="none") / counts[labels] ** {power}
"""


def test_a_loss_from_the_users_folder_is_in_the_key_and_not_in_the_saved_model(skewlab, churn, tmp_path):
    run = "run dataset=file dataset.path=churn.csv dataset.target=Churn split=holdout page=false thresholds=false"
    run += " model=mlp model.epochs=1 model.loss=mine.scaled --config-dir own"
    (tmp_path / "own").mkdir()
    (tmp_path / "own/mine.py").write_text(OWN.format(power=1))
    skewlab(f"{run} save=true out=out")
    assert "model.loss=mine.scaled " in pd.read_csv("out/results.csv")["variant"][0]
    assert "1 finished fold is reused" in skewlab("run --config out/config.yaml save=false out=again")
    assert "model.loss=mine.scaled " in pd.read_csv("again/results.csv")["variant"][0]
    keys = []
    for power in (1, 0.5):
        (tmp_path / "own/mine.py").write_text(OWN.format(power=power))
        keys.append(source_digest(yaml.safe_load((tmp_path / "out/config.yaml").read_text())["model"]))
    assert keys[0] != keys[1]
    (tmp_path / "own/mine.py").unlink()
    del sys.modules["mine"]
    assert load("out/model").predict_proba(churn).shape == (400, 2)
    assert "cannot import mine.scaled" in skewlab(run, status=2)


def test_the_manuals_own_loss_and_its_other_gamma_run_as_written(skewlab, tmp_path):
    own, built_in = (
        (config_folder().parent / f"docs/{name}.md").read_text("utf-8") for name in ("new-methods", "methods")
    )
    (tmp_path / "my_losses.py").write_text(re.search(r"`my_losses.py`:\n\n```python\n(.*?)```", own, re.DOTALL)[1])
    scores = []
    for number, command in enumerate(re.findall(r"^    skewlab (.*model\.loss.*)", own + built_in, re.MULTILINE)):
        skewlab(f"{command} model.epochs=1 split=holdout page=false thresholds=false out=out{number}")
        scores += [tuple(pd.read_csv(path).iloc[0]) for path in (tmp_path / f"out{number}").rglob("predictions.csv")]
    assert len(set(scores)) == 4

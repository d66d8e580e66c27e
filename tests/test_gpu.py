"""`make test-gpu`: what only a CUDA device can show."""

import numpy as np
import pandas as pd
import pytest
import torch
import xgboost
from methods import every, messy_table
from sklearn.base import clone
from tables import blobs, read_text

import skewlab as library
from skewlab.models import CNN2D, MLP, Network, pretraining, training
from skewlab.models.losses import LOSSES

pytestmark = pytest.mark.gpu
NETWORKS = every("model", lambda model: isinstance(model, Network))
RUN = "run dataset=file dataset.path=churn.csv dataset.target=Churn page=false"


@pytest.mark.parametrize("model", [case.id for case in NETWORKS])
def test_a_network_trains_on_the_gpu_repeats_itself_and_loads_on_the_cpu(skewlab, churn, model):
    assert torch.cuda.is_available(), "there is no CUDA device"
    assert f"on cuda ({torch.cuda.get_device_name()})" in skewlab(
        f"{RUN} model={model} resampler=uws device=cuda save=true out=gpu"
    )
    skewlab(f"{RUN} model={model} resampler=uws device=cuda fresh=true out=again")
    skewlab(f"{RUN} model={model} resampler=uws device=cpu out=cpu")
    pd.testing.assert_frame_equal(read_text("gpu/predictions.csv"), read_text("again/predictions.csv"))
    gpu, cpu = (pd.read_csv(f"{out}/results.csv")["auc"].mean() for out in ("gpu", "cpu"))
    assert gpu == pytest.approx(cpu, abs=0.04)
    loaded = library.load("gpu/model")
    assert next(loaded.model_.network_.parameters()).is_cpu
    np.testing.assert_allclose(loaded.predict_proba(pd.read_csv("churn.csv")).sum(1), 1)


def test_the_gan_feeds_a_network_on_the_gpu(skewlab, churn):
    skewlab(f"{RUN} model=mlp resampler=ogpg device=cuda out=gan")
    assert pd.read_csv("gan/results.csv")["auc"].mean() > 0.75


@pytest.mark.parametrize("model", [*NETWORKS, *(pytest.param(MLP(loss=loss), id=loss) for loss in LOSSES)])
def test_a_replayed_step_trains_as_a_plain_one(model, monkeypatch):
    X, y = messy_table()
    model = clone(model).set_params(epochs=3, batch_size=17, device="cuda", precision="float32", random_state=0)
    replays, replay = [], torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: replays.append(replay(graph)))
    replayed = clone(model).fit(X, y).predict_proba(X)
    assert len(replays) > 3

    def plain(step, device):
        return lambda batch, rate: step(batch, torch.tensor(rate, device=device))

    monkeypatch.setattr(training, "ReplayedStep", plain)
    monkeypatch.setattr(pretraining, "ReplayedStep", plain)
    np.testing.assert_allclose(replayed, model.fit(X, y).predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("model", NETWORKS)
def test_a_network_scores_on_the_gpu_as_on_the_cpu(model):
    X, y = messy_table()
    model = clone(model).set_params(device="cuda", random_state=0).fit(X, y)
    on_gpu = model.predict_proba(X)
    model.network_.cpu()
    np.testing.assert_allclose(on_gpu, model.predict_proba(X), atol=2e-5)


def test_an_own_loss_is_called_at_every_step():
    calls = []

    def own(logits, labels):
        calls.append(labels.sum().item())
        return torch.nn.functional.cross_entropy(logits, labels)

    MLP(loss=own, epochs=8, batch_size=500, device="cuda").fit(*blobs((60, 30)))
    assert len(calls) == 8


def test_training_leaves_the_users_settings_and_generator_alone():
    convolutions, state = torch.backends.cudnn.conv, torch.cuda.get_rng_state()
    before, convolutions.fp32_precision = convolutions.fp32_precision, "ieee"
    try:
        CNN2D(epochs=2, device="cuda").fit(*blobs((60, 30)))
        assert (convolutions.fp32_precision, torch.backends.cudnn.deterministic) == ("ieee", False)
    finally:
        convolutions.fp32_precision = before
    assert torch.equal(torch.cuda.get_rng_state(), state)


def test_many_fits_do_not_fill_the_gpus_memory():
    X, y, reserved = *blobs((200, 100)), []
    for _ in range(20):
        MLP(epochs=2, device="cuda").fit(X, y)
        reserved.append(torch.cuda.memory_reserved())
    assert max(reserved[10:]) <= max(reserved[:10])


def test_a_sweep_shares_its_folds_between_the_gpu_and_the_cores(skewlab, churn):
    sweep = f"{RUN} -m model=mlp,knn,xgboost resampler=smote thresholds=false fresh=true"
    assert "on cpu, cuda" in skewlab(f"{sweep} executor.workers=3 out=three")
    skewlab(f"{sweep} executor.workers=1 out=one")
    one, three = (pd.read_csv(f"{out}/results.csv")["auc"] for out in ("one", "three"))
    assert len(one) == 15 and one.tolist() == three.tolist()


def test_xgboost_uses_the_gpu_when_asked_if_its_build_has_cuda(skewlab, churn):
    device = "cuda" if xgboost.build_info()["USE_CUDA"] else "cpu"
    assert f"on {device}" in skewlab(f"{RUN} model=xgboost device=cuda out=out")
    assert pd.read_csv("out/results.csv")["auc"].mean() > 0.75

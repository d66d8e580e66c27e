"""`make test-gpu`: what only a CUDA device can show."""

import numpy as np
import pandas as pd
import pytest
import torch
from methods import every
from tables import read_text

import skewlab as library

pytestmark = pytest.mark.gpu
ON_DEVICE = [case.id for case in every("model", lambda model: "device" in model.get_params())]
RUN = "run dataset=file dataset.path=churn.csv dataset.target=Churn page=false"


@pytest.mark.parametrize("model", ON_DEVICE)
def test_a_model_trains_on_the_gpu_repeats_itself_and_loads_on_the_cpu(skewlab, churn, model):
    assert torch.cuda.is_available(), "there is no CUDA device"
    assert "on cuda" in skewlab(f"{RUN} model={model} resampler=uws device=cuda save=true out=gpu")
    skewlab(f"{RUN} model={model} resampler=uws device=cuda fresh=true out=again")
    skewlab(f"{RUN} model={model} resampler=uws device=cpu out=cpu")
    pd.testing.assert_frame_equal(read_text("gpu/predictions.csv"), read_text("again/predictions.csv"))
    gpu, cpu = (pd.read_csv(f"{out}/results.csv")["auc"].mean() for out in ("gpu", "cpu"))
    assert gpu == pytest.approx(cpu, abs=0.04)
    loaded = library.load("gpu/model")
    assert not hasattr(loaded.model_, "network_") or next(loaded.model_.network_.parameters()).is_cpu
    np.testing.assert_allclose(loaded.predict_proba(pd.read_csv("churn.csv")).sum(1), 1)


def test_the_gan_feeds_a_network_on_the_gpu(skewlab, churn):
    skewlab(f"{RUN} model=mlp resampler=ogpg device=cuda out=gan")
    assert pd.read_csv("gan/results.csv")["auc"].mean() > 0.75

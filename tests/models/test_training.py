import copy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from methods import every, messy_table
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from tables import blobs
from torch import nn

from skewlab.data.progress import listening
from skewlab.models import MLP, CompactNet, Network, RandomForest, StructClassNet, XGBoost, optimiser
from skewlab.models.losses import BatchLoss
from skewlab.models.optimiser import AdamW
from skewlab.models.small_convolution import SmallConvolution
from skewlab.models.training import Recipe, predict, run_epoch, train, training_step
from skewlab.pipeline import SkewClassifier
from skewlab.representations import DataShuffle
from skewlab.resamplers import UWS

CROSS_ENTROPY = BatchLoss("cross_entropy", torch.ones(2))


def test_the_papers_network_has_its_parameter_count():
    X, y = blobs((20, 12), features=17)
    pipeline = SkewClassifier(model=StructClassNet(epochs=1), representation=DataShuffle(cells="zscore", tiles=2))
    assert pipeline.fit(X, y).model_.details_["parameters"] == 1_238_338


def test_stopping_is_early_and_restores_the_best_weights():
    X, y = blobs((150, 150), features=30, gap=1)
    rows, valid = ((torch.tensor(X[part]).float(), torch.tensor(y[part])) for part in (slice(60), slice(60, None)))
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(30, 200), nn.BatchNorm1d(200), nn.ReLU(), nn.Linear(200, 2))
    history = train(network, rows, valid, None, CROSS_ENTROPY, Recipe(200, 16, 0.01, 0, False, patience=5))
    assert len(history.valid_auc) == history.best_epoch + 5 < 200
    settled = history.valid_auc[7:]  # four steps an epoch
    assert roc_auc_score(y[60:], predict(network, valid[0])[:, 1]) == pytest.approx(max(settled))
    assert settled[-1] < max(settled)


def test_a_constant_rate_keeps_no_epoch_from_before_batch_norm_has_settled():
    X, y = blobs((120, 40), features=9, gap=4)
    model = StructClassNet(widths=[16] * 7, schedule="constant", learning_rate=1e-3, batch_size=256, random_state=0)
    model.set_params(epochs=60, patience=1, cell_dropout=0).fit(X, y)
    assert model.history_["best_epoch"] >= 30  # an epoch is one step
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize("rows", [2, 3, 33, 65])
@pytest.mark.parametrize("batch_size", [2, 32])
def test_no_batch_is_a_lone_row(rows, batch_size):
    sizes, network = [], nn.Sequential(nn.BatchNorm1d(3), nn.Linear(3, 2))
    network.register_forward_hook(lambda _, inputs, __: sizes.append(len(inputs[0])))
    examples = torch.randn(rows, 3), torch.arange(rows) % 2
    train(network, examples, None, None, CROSS_ENTROPY, Recipe(1, batch_size, 0.01, 0, True, 1))
    assert min(sizes) >= 2
    assert sum(sizes) == rows


def test_a_loss_that_becomes_nan_is_an_error_with_the_reason():
    with pytest.raises(FloatingPointError, match="the loss became NaN in epoch"):
        MLP(learning_rate=1e30, random_state=0).fit(*blobs((60, 30)))


def test_training_reports_its_epochs_and_leaves_the_global_generator_alone():
    heard, before = [], torch.get_rng_state()
    with listening(lambda *news: heard.append(news)):
        MLP(epochs=2, random_state=0).fit(*blobs((60, 30)))
    assert heard == [("epoch", 1, 2), ("epoch", 2, 2)]
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("model", every("model", lambda model: isinstance(model, Network)))
def test_an_epoch_stays_on_its_device_and_never_waits_for_it(model, monkeypatch):
    """A meta tensor has no values, so reading one back, or mixing in a CPU tensor, raises."""
    model = clone(model).set_params(epochs=1).fit(*messy_table())
    network = model.network_.to("meta")
    rows = torch.empty(50, model.width_, device="meta"), torch.empty(50, dtype=torch.long, device="meta")
    recipe, counts = Recipe(1, 16, 0.01, 0, True, 1), torch.ones(model.class_count_, device="meta")
    monkeypatch.setattr(optimiser, "adamw", lambda *arguments, **settings: None)  # which has no meta kernel
    step = training_step(network.train(), rows, BatchLoss("ldam", counts, torch.ones(50, device="meta")), recipe)
    loss, wrong = run_epoch(step, torch.arange(50, device="meta"), recipe, 0)
    assert loss.is_meta and wrong.is_meta
    assert wrong.shape == (50,)


@given(st.integers(1, 6), st.integers(1, 6), st.sampled_from([1, 2]))
def test_skipping_the_padding_changes_neither_result_nor_gradient(height, width, stride):
    torch.manual_seed(0)
    layer, images = SmallConvolution(3, 4, stride).double(), torch.randn(2, 3, height, width).double().requires_grad_()
    found, expected = layer.by_pixel(images), nn.functional.conv2d(images, layer.weight, None, stride, 1)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(result.square().sum(), (images, layer.weight)) for result in (found, expected))
    torch.testing.assert_close(*gradients)


def test_the_members_of_compact_net_share_no_weight():
    X, y = blobs((60, 30))
    model = CompactNet(members=3, epochs=2, random_state=0).fit(X, y)
    logits = model.network_(torch.rand(5, 4) * 12)
    assert logits.shape == (5, 3, 2)
    used = [
        torch.cat(
            [
                part.flatten()
                for part in torch.autograd.grad(
                    logits[:, member].sum(), [*model.network_.parameters()], retain_graph=True
                )
            ]
        )
        != 0
        for member in range(3)
    ]
    assert torch.stack(used).sum(0).max() == 1


def test_our_optimiser_moves_the_weights_as_pytorchs_does():
    torch.manual_seed(0)
    ours, inputs = nn.Linear(3, 2), torch.randn(8, 3)
    theirs = copy.deepcopy(ours)
    ours_optimiser, reference = AdamW(ours.parameters(), 0.3), torch.optim.AdamW(theirs.parameters(), weight_decay=0.3)
    for rate in (0.1, 0.02, 0.3):
        ours_optimiser.descend(ours(inputs).square().mean(), rate)
        reference.param_groups[0]["lr"] = rate
        reference.zero_grad()
        theirs(inputs).square().mean().backward()
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_xgboost_stops_early_only_with_enough_rows():
    small, large = (XGBoost(random_state=0).fit(*blobs(counts)) for counts in [(500, 100), (2000, 500)])
    assert not small.holds_out(np.array([500, 100]))
    assert small.details_["rounds"] != large.details_["rounds"] < 500


@pytest.mark.parametrize("model", [XGBoost, RandomForest])
def test_a_model_that_takes_idle_cores_gives_the_same_scores_on_any_number(model):
    X, y = blobs((3000, 600), gap=1)
    one, two = (model(n_estimators=20, n_jobs=jobs, random_state=0).fit(X, y).predict_proba(X) for jobs in (1, 2))
    np.testing.assert_array_equal(one, two)


@pytest.mark.parametrize(
    ("counts", "resampler", "epochs"),
    [((9000, 1000), UWS(), 2), ((9000, 1000), None, 4), ((9000, 500, 500), UWS(), 6), ((2000, 340), UWS(), 16)],
)
def test_struct_class_net_halves_its_epochs_only_on_many_redrawn_rows_of_two_classes(counts, resampler, epochs):
    """The usual epochs are 150 steps for each bit of the label, in epochs of 35 or 9 batches."""
    model = StructClassNet(widths=[1] * 7, patience=99)
    pipeline = SkewClassifier(model=model, resampler=resampler, thresholds=False, random_state=0).fit(*blobs(counts))
    assert len(pipeline.model_.history_["train_loss"]) == epochs

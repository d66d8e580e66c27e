import numpy as np
import pytest
import torch
from methods import messy_table, quick
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from skewlab.models import CNN1D, CNN2D
from skewlab.pipeline import SkewClassifier
from skewlab.representations import DataShuffle, TSNEImage


@pytest.mark.parametrize("network", [CNN1D, CNN2D])
def test_the_defaults_learn_wdbc(network):
    X, y = load_breast_cancer(return_X_y=True)
    X, new_X, y, new_y = train_test_split(X, y, stratify=y, random_state=0)
    assert roc_auc_score(new_y, network(random_state=0).fit(X, y).predict_proba(new_X)[:, 1]) > 0.98


def test_cnn1d_treats_each_feature_alone_and_alike_until_it_flattens():
    model = CNN1D(widths=(4, 3), hidden=5, epochs=1, random_state=0).fit(np.eye(6).repeat(4, 0), [0, 1] * 12)
    # The convolutions, their batch norms, and the two linear layers with their biases.
    assert model.details_["parameters"] == (4 + 4 * 3) + 2 * (4 + 3) + (3 * 6 + 1) * 5 + (5 + 1) * 2
    blocks, rows = model.network_[:-4], torch.arange(12.0).view(2, 6)
    torch.testing.assert_close(blocks(rows.flip(1)), blocks(rows).flip(2))


@pytest.mark.parametrize(("size", "pool", "left"), [(8, None, 2), (7, None, 2), (120, None, 8), (120, 2, 30)])
def test_cnn2d_has_the_weights_that_its_image_calls_for(size, pool, left):
    model = CNN2D(widths=(2, 3), hidden=4, pool=pool, epochs=1)
    pipeline = SkewClassifier(model=model, representation=TSNEImage(size=size, cells="log"), thresholds=False)
    fitted = pipeline.set_params(random_state=0).fit(np.arange(24.0).reshape(12, 2), [0, 1] * 6).model_
    convolutions, norms = 2 * 3 * 3 + 3 * 2 * 5 * 5, 2 * (2 + 3)
    assert fitted.details_["parameters"] == convolutions + norms + (3 * left * left + 1) * 4 + (4 + 1) * 2


@pytest.mark.parametrize(
    ("network", "images"),
    [("cnn2d", DataShuffle()), ("cnn2d", TSNEImage(cells="embedded")), ("struct_class_net", TSNEImage())],
)
def test_either_image_network_takes_either_kind_of_image(network, images):
    (X, y), (new_X, new_y) = messy_table(), messy_table(seed=1)
    pipeline = SkewClassifier(model=quick("model", network), representation=images, thresholds=False, random_state=0)
    assert roc_auc_score(new_y, pipeline.fit(X, y).predict_proba(new_X)[:, 1]) > 0.9


def test_log_images_are_centred_for_the_network_and_shown_as_the_paper_has_them():
    X = 200 + np.random.default_rng(0).normal(size=(60, 2)) * [1, 9]
    images = TSNEImage(cells="log", random_state=0).fit(X)
    logs = np.log1p(X + X.min(0))
    centred = logs - logs.mean(0)
    np.testing.assert_allclose(images.encode(images._read(X)), centred / centred.std(), atol=1e-5)
    np.testing.assert_allclose(images.transform(X).max((1, 2, 3)), logs.max(1) / logs.max(), atol=1e-6)


def test_a_network_learns_images_that_vary_little_around_a_large_mean():
    rng = np.random.default_rng(0)
    y, images = np.arange(200) % 2, np.zeros((200, 1, 8, 8))
    images[:, 0, 2, 3] = 0.9 + 0.01 * (y + rng.normal(0, 0.1, 200))
    assert CNN2D(epochs=8, widths=[4], random_state=0).fit(images, y).score(images, y) > 0.95

import numpy as np
import pytest
import torch
from tables import blobs
from torch import nn

from skewlab.models import Logistic, Tree
from skewlab.models.losses import BatchLoss
from skewlab.models.training import Recipe, train
from skewlab.pipeline import SkewClassifier
from skewlab.resamplers import UWS, Weighted

LABELS = np.array([0, 0, 0, 0, 1, 1])


class Says(nn.Module):
    """A network that cannot learn, and whose answer is its input."""

    def __init__(self):
        super().__init__()
        self.unused = nn.Parameter(torch.zeros(1))

    def forward(self, inputs):
        return inputs + 0 * self.unused


def test_weights_after_two_epochs_of_the_training_loop_by_hand():
    sampler = UWS().row_sampler(LABELS)
    assert sampler.weights.tolist() == [0.75] * 4 + [1.5] * 2  # Su = 6 / 2, over 4 and over 2
    draws = iter([np.array([0, 0, 1, 2, 4, 5]), np.array([0, 3, 3, 4, 4, 4])])
    sampler.draw = lambda: next(draws)
    answers = torch.eye(2)[[1, 0, 0, 0, 0, 1]]  # rows 0 and 4 are wrong
    loss = BatchLoss("cross_entropy", torch.tensor([4.0, 2.0]))
    history = train(Says(), (answers, torch.tensor(LABELS)), None, sampler, loss, Recipe(2, 4, 0.1, 0, False, 9))
    # Epoch 1: one of three drawn rows of class 0 is wrong, and one of two of class 1. Epoch 2: one of two, one of one.
    assert sampler.weights == pytest.approx([0.75 + 1 / 3 + 1 / 2, 0.75, 0.75, 0.75, 1.5 + 1 / 2 + 1, 1.5])
    np.testing.assert_allclose(history.sampler_weights, [[0.75, 1.5], [0.75 + 1 / 3 / 4, 1.5 + 1 / 2 / 2]])


def test_draws_follow_the_weights_and_weighted_never_changes_them():
    sampler = Weighted(random_state=0).row_sampler(LABELS)
    sampler.update(np.arange(6), np.ones(6, bool))
    drawn = np.array([sampler.draw() for _ in range(3000)])
    assert drawn.shape == (3000, 6)
    assert np.bincount(drawn.ravel()) / drawn.size == pytest.approx([1 / 8] * 4 + [1 / 4] * 2, abs=0.01)


@pytest.mark.parametrize("model", [Tree(), Logistic()], ids=type)
def test_a_model_without_epochs_gains_weight_from_the_rows_it_did_not_draw(model):
    pipeline = SkewClassifier(model=model, resampler=UWS(), random_state=0).fit(*blobs((200, 100), gap=0.5))
    history = np.array(pipeline.model_.weight_history_)
    assert history[0] == pytest.approx([0.75, 1.5])
    assert (np.diff(history, axis=0) > 0).all()

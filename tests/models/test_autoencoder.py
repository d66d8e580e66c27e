import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics.pairwise import rbf_kernel
from torch import nn

from skewlab.data.errors import Refusal
from skewlab.models import Autoencoder
from skewlab.models.pretraining import copy_into_wider, pretrain
from skewlab.pipeline import SkewClassifier
from skewlab.resamplers import SpectralUnderSampler


def table(rows, seed, shift=0.0):
    rng = np.random.default_rng(seed)
    y = (np.arange(rows) % 8 == 0).astype(int)
    return pd.DataFrame(rng.normal(3 * y[:, None] + shift, size=(rows, 4)), columns=list("abcd")), y


def brief(**settings):
    return Autoencoder(widths=(8, 4), pretrain_epochs=1, epochs=1, random_state=0, **settings)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shift", "widths"), [(0.0, [8, 4]), (0.7, [12, 6])])
def test_it_widens_on_a_shifted_target_and_not_on_an_unshifted_one(seed, shift, widths):
    model = brief(unlabelled=table(200, seed + 10, shift)[0]).fit(*table(300, seed))
    assert model.details_["widened"] is (shift > 0)
    assert [layer.out_features for layer in model.network_[::2]] == [*widths, 2]


def test_the_recorded_discrepancy_is_between_the_rows_before_and_after_resampling():
    X, y = table(240, 0)
    pipeline = SkewClassifier(model=brief(), resampler=SpectralUnderSampler(), thresholds=False, random_state=0)
    details = pipeline.fit(X, y).model_.details_
    source = ((X - X.mean()) / X.std(ddof=0)).to_numpy()
    target = source[pipeline.resampled_.origin]
    within = [rbf_kernel(rows, gamma=1 / 8)[~np.eye(len(rows), dtype=bool)].mean() for rows in (source, target)]
    assert details["discrepancy"] == pytest.approx(sum(within) - 2 * rbf_kernel(source, target, 1 / 8).mean(), rel=1e-4)
    assert details["widened"]
    assert not pipeline.set_params(resampler=None).fit(X, y).model_.details_["widened"]


def test_unlabelled_rows_are_read_by_the_names_of_their_columns():
    (X, y), other = table(100, 0), table(100, 1)[0] * [1, 1, 1, 5]

    def found(unlabelled):
        pipeline = SkewClassifier(model=brief(unlabelled=unlabelled), thresholds=False).fit(X, y)
        return pipeline.model_.details_["discrepancy"]

    assert found(other[list("dcba")]) == found(other) > 0.01
    with pytest.raises(Refusal, match='the column "d"'):
        found(other[list("abc")])


def test_a_widened_network_is_rebuilt_from_its_weights():
    X, y = table(100, 0)
    model = brief(unlabelled=X + 3).fit(X, y)
    before = model.predict_proba(X)
    model.restore_network({name: part.numpy() for name, part in model.network_.state_dict().items()})
    assert model.widths_ == [12, 6]
    np.testing.assert_array_equal(model.predict_proba(X), before)


def test_pretraining_finds_the_plane_that_the_rows_lie_in():
    torch.manual_seed(0)
    rows, layer = torch.randn(256, 2) @ torch.randn(2, 10) / 2, nn.Linear(10, 3)
    (error,) = pretrain([layer], rows, 200)
    assert error < 0.05 * rows.var(0).mean()


def test_widening_keeps_what_the_old_units_compute():
    torch.manual_seed(0)
    narrow, wide = [nn.Linear(3, 4), nn.Linear(4, 2)], [nn.Linear(3, 6), nn.Linear(6, 3)]
    copy_into_wider(narrow, wide)
    rows = torch.randn(5, 3)
    old, new = (second(first(rows).sigmoid()) for first, second in (narrow, wide))
    torch.testing.assert_close(new[:, :2], old)
    assert new[:, 2].std() > 0


def test_it_learns_a_ring_that_no_line_can_part():
    X = np.random.default_rng(0).normal(size=(900, 2))
    y = np.hypot(*X.T) < 1.1
    assert Autoencoder(random_state=0).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from methods import messy_table
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from skewlab.resamplers import LGOS, OGPG, SMOTE, neighbours, oversampler


def quick_ogpg(**settings):
    return OGPG(**{"iterations": 20, "widths": (16,), "random_state": 0} | settings)


def beside_a_majority(minority, rows=600):
    majority = np.random.default_rng(9).normal(-30, 1, (rows, minority.shape[1]))
    return np.vstack([majority, minority]), np.repeat([0, 1], [rows, len(minority)])


def new_rows(sampler, X, y):
    return sampler.fit_resample(X, y)[0][sampler.origin_ < 0]


def line_with_strays():
    """Forty common rows from 0 and twenty rare ones from 100, and then one of each class among the other's."""
    return np.r_[np.arange(40), 100 + np.arange(20), 110.5, 20.5][:, None], np.repeat([0, 1, 0, 1], [40, 20, 1, 1])


def test_a_row_among_another_class_is_dropped():
    sampler = quick_ogpg()
    X, y = sampler.fit_resample(*line_with_strays())
    assert sampler.origin_.tolist() == [*range(60), *[-1] * 20]
    assert sampler.details_["dropped"] == {"0": 1, "1": 1}
    assert X[y == 1].min() > 90


def test_a_class_that_is_mostly_noise_is_kept_and_says_so():
    X, y = np.r_[np.arange(100), 5.5 + 10 * np.arange(9)][:, None], np.repeat([0, 1], [100, 9])
    for sampler in quick_ogpg(), quick_ogpg(max_noise=1):
        assert np.bincount(sampler.fit_resample(X, y)[1]).tolist() == [100, 100]
        assert sampler.origin_[:109].tolist() == list(range(109))
        assert "too many noisy rows" in sampler.notes_[0]


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"sampling_strategy": 0.75}, [40, 29]),  # 30 of 41, as imbalanced-learn rounds it, is 29 of 40
        ({"sampling_strategy": {1: 55}}, [40, 55]),
        ({"sampling_strategy": "minority"}, [40, 40]),
        ({"max_noise": 0}, [41, 41]),
    ],
)
def test_the_strategy_is_met_after_the_noise_is_dropped(settings, counts):
    sampler = quick_ogpg(**settings)
    assert np.bincount(sampler.fit_resample(*line_with_strays())[1]).tolist() == counts
    assert sampler.sampling_strategy_ == {1: (sampler.origin_ < 0).sum()}


def test_balanced_classes_stay_as_they_are_and_it_says_so():
    X, y = (part[20:] for part in line_with_strays())
    with pytest.warns(UserWarning, match="no rows were made"):
        np.testing.assert_array_equal(quick_ogpg().fit_resample(X, y)[0], X)


def test_its_share_of_the_rows_is_smotes():
    X, y = beside_a_majority(np.random.default_rng(0).normal(size=(20, 3)), rows=120)
    made = new_rows(quick_ogpg(smote_share=0.3), X, y)
    np.testing.assert_allclose(made[:30], new_rows(SMOTE(sampling_strategy={1: 50}, random_state=0), X, y))
    assert len(made) == len(new_rows(quick_ogpg(smote_share=0), X, y)) == 100


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("keep_spread", [True, False])
def test_the_gan_covers_three_blobs(seed, keep_spread):
    centres = np.array([[0, 0], [8, 0], [4, 7]])
    real = np.random.default_rng(seed).normal(centres.repeat(30, axis=0), 0.5)
    made = new_rows(OGPG(keep_spread=keep_spread, random_state=seed), *beside_a_majority(real))[-255:]
    assert ((cdist(made, centres) < 2).mean(0) > 0.2).all()
    np.testing.assert_allclose(made.std(0), real.std(0), rtol=0.25)


def test_heavy_tails_keep_their_spread_and_their_link():
    rng = np.random.default_rng(0)
    real = np.exp(1.5 * rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 300))
    made = new_rows(OGPG(iterations=1000, random_state=0), *beside_a_majority(real, rows=3000))
    np.testing.assert_allclose(made.std(0), real.std(0), rtol=0.2)
    np.testing.assert_allclose(np.median(made, axis=0), np.median(real, axis=0), rtol=0.1)
    assert spearmanr(made).statistic == pytest.approx(spearmanr(real).statistic, abs=0.1)


@pytest.mark.parametrize("method", [OGPG, LGOS])
@pytest.mark.parametrize("keep_spread", [True, False])
def test_new_rows_are_valid_and_their_fidelity_is_recorded(method, keep_spread):
    X, y = messy_table((120, 30, 20))
    X["children"] = np.where(X["price"].isna(), np.nan, X["visits"] // 2)  # whole numbers that gaps make floats
    sampler = method(iterations=20, widths=(16,), keep_spread=keep_spread, random_state=0)
    new_X, new_y = sampler.fit_resample(X, y)
    for label in ["yes", "maybe"]:
        made, real = new_X[(sampler.origin_ < 0) & (new_y == label)], X[y == label].replace(np.inf, np.nan)
        for column in ["size", "visits", "day", "price", "ratio", "constant", "children"]:
            assert made[column].dropna().between(real[column].min(), real[column].max()).all()
        assert set(made["shop"]) <= set(real["shop"])
        assert (made["children"].dropna() % 1 == 0).all()
        assert (made["day"] == made["day"].dt.normalize()).all()
        assert made["empty"].isna().all()
        assert made["size"].notna().all()
    details = json.loads(json.dumps(sampler.details_, allow_nan=False))
    assert set(details["fidelity"]) == {"yes", "maybe"}
    assert len(details["losses"]["generator"]) == len(details["losses"]["discriminator"]) == 20


def test_fidelity_is_that_of_the_returned_rows():
    X, y = beside_a_majority(np.random.default_rng(0).poisson(1, (40, 2)), rows=200)
    sampler, X = quick_ogpg(), pd.DataFrame(X.astype(int))
    ratios = new_rows(sampler, X, y).std(ddof=0) / X[y == 1].std(ddof=0)
    assert sampler.details_["fidelity"]["1"]["spread_ratio"] == pytest.approx(ratios.mean())


def test_a_wide_table_is_learned_as_components_and_keeps_its_structure():
    rng = np.random.default_rng(0)
    real = rng.normal(size=(30, 2)) @ rng.normal(size=(2, 1000)) + 0.1 * rng.normal(size=(30, 1000))
    sampler = OGPG(iterations=1000, smote_share=0, random_state=0)
    made = new_rows(sampler, *beside_a_majority(real, rows=150))
    assert "29 principal components" in sampler.notes_[0]
    assert np.median(made.std(0) / real.std(0)) == pytest.approx(1, abs=0.15)
    assert abs(np.corrcoef(made.T) - np.corrcoef(real.T)).mean() < 0.2


def test_a_class_of_identical_rows_is_left_to_smote():
    with pytest.warns(UserWarning, match="all the same"):
        assert (new_rows(quick_ogpg(), *beside_a_majority(np.full((8, 2), 0.5), rows=20)) == 0.5).all()


def test_one_missing_row_is_made_and_another_seed_makes_another():
    X, y = beside_a_majority(np.random.default_rng(0).normal(size=(19, 2)), rows=20)
    first, again, other = (new_rows(quick_ogpg(random_state=seed), X, y).tolist() for seed in (0, 0, 1))
    assert len(first) == 1
    assert first == again != other


def test_neighbours_are_exact_on_a_small_table_and_close_on_a_large_one(monkeypatch):
    rng = np.random.default_rng(0)
    labels = (rng.random(1500) < 0.2).astype(int)
    points = rng.normal(2 * labels[:, None], size=(1500, 2))
    exact = (labels[cdist(points, points).argsort(1)[:, 1:6]] != labels[:, None]).sum(1)
    np.testing.assert_array_equal(neighbours.other_class_neighbours(points, labels, 5), exact)
    for module in neighbours, oversampler:
        monkeypatch.setattr(module, "EXACT_ROWS", 1000)
    monkeypatch.setattr(neighbours, "CELL_ROWS", 200)
    assert sorted(np.concatenate(neighbours.cells(points, 200))) == list(range(1500))
    assert 0.9 < (neighbours.other_class_neighbours(points, labels, 5) == exact).mean() < 1
    sampler = quick_ogpg()
    sampler.fit_resample(points, labels)
    assert neighbours.APPROXIMATE in sampler.notes_


def test_it_does_not_import_torch():
    code = "import sys; from skewlab.resamplers import LGOS, OGPG; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

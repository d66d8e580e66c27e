import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from skewlab.resamplers import CBSO, cbso


def resample(common, rare, count, **settings):
    sampler = CBSO(sampling_strategy={1: len(rare) + count}, random_state=0, **settings)
    X, y = np.r_[common, rare].astype(float)[:, None], np.repeat([0, 1], [len(common), len(rare)])
    return sampler, sampler.fit_resample(X, y)[0][len(X) :, 0]


def test_rows_are_drawn_by_their_other_class_neighbours_and_stay_in_their_cluster():
    # Of their two nearest, 0 and 1 each have one common row; 50 and 51 have two and one; 100 to 102 have none.
    sampler, made = resample([-1, 49.5, 49.6], [0, 1, 50, 51, 100, 101, 102], 4000, k_neighbors=2)
    low, middle = (made >= 0) & (made <= 1), (made >= 50) & (made <= 51)
    assert (low | middle).all()
    assert low.mean() == pytest.approx(2 / 5, abs=0.03)
    assert np.quantile(made[low], [0.25, 0.75]) == pytest.approx([0.25, 0.75], abs=0.04)
    assert sampler.details_["copied"] == {"1": 0}


def test_a_row_alone_in_its_cluster_is_copied_and_it_says_so():
    with pytest.warns(UserWarning, match="alone in its cluster"):
        sampler, made = resample([49, 51], [0, 1, 50], 5, k_neighbors=1)
    assert made == pytest.approx([50] * 5)
    assert sampler.details_ == {"clusters": {"1": 2}, "copied": {"1": 5}}


@pytest.mark.parametrize(("rare", "reason"), [(range(100, 108), "neighbour of another class"), ([3.5] * 2, "the same")])
def test_smote_stands_in_when_it_has_nothing_to_work_on(rare, reason):
    with pytest.warns(UserWarning, match=f"{reason}.*SMOTE did"):
        assert len(resample(range(20), rare, 5)[1]) == 5


@given(seed=st.integers(0, 1000), rows=st.integers(2, 40), reach=st.floats(1.1, 4))
def test_clusters_are_scikit_learns(seed, rows, reach):
    points = np.random.default_rng(seed).normal(size=(rows, 3))
    limit = reach * np.sort(cdist(points, points))[:, 1].mean()
    wanted = AgglomerativeClustering(None, linkage="average", distance_threshold=limit).fit_predict(points)
    assert adjusted_rand_score(cbso.cluster_rows(points, reach), wanted) == 1


def test_clustering_in_parts_finds_nearly_the_same_clusters(monkeypatch):
    points = np.random.default_rng(0).normal(size=(2000, 2))
    whole = cbso.cluster_rows(points, 1.3)
    monkeypatch.setattr(cbso, "CELL_ROWS", 500)
    assert 0.9 < adjusted_rand_score(cbso.cluster_rows(points, 1.3), whole) < 1


def test_a_partner_is_any_other_row_of_the_cluster():
    drawn = np.arange(6).repeat(50)
    partners = cbso.cluster_partners(np.array([2, 0, 2, 1, 0, 2]), drawn, np.random.default_rng(0))
    assert [set(partners[drawn == row]) for row in range(6)] == [{2, 5}, {4}, {0, 5}, {3}, {1}, {0, 2}]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from skewlab.resamplers import DBSMOTE, CostSensitiveDBSMOTE, db_smote

CORNER = np.array([[0, 2], [0, 1], [0, 0], [1, 0], [2, 0]])  # an L; (0, 1) and (1, 0) are nearest its mean


def resample(rare, count, method=DBSMOTE, **settings):
    common = np.full((5, 2), -20.0)
    sampler = method(sampling_strategy={1: len(rare) + count}, random_state=0, **settings)
    X, y = np.vstack([common, rare]), np.repeat([0, 1], [len(common), len(rare)])
    return sampler, sampler.fit_resample(X, y)[0][len(X) :]


def test_new_rows_follow_the_paths_and_avoid_the_noise():
    sampler, made = resample(np.vstack([CORNER, [9, 9]]), 4000, min_samples=2, core_share=0.8)
    np.testing.assert_allclose(made.min(1), 0, atol=1e-9)
    assert made.max() <= 2
    # From either centre the four paths have 1, 1, 2 and 3 edges, of which 1, 0, 0 and 1 are at an end of the L.
    assert (made.max(1) > 1).mean() == pytest.approx((1 + 1 / 3) / 4, abs=0.03)
    assert (sampler.details_["clusters"], sampler.details_["noise"]) == ({"1": 1}, {"1": 1})


def test_no_row_lies_between_two_clusters():
    sampler, made = resample(np.vstack([CORNER, CORNER + 10]), 500, min_samples=2)
    assert sampler.details_["clusters"] == {"1": 2}
    assert set(made.min(1).round(6)) == {0, 10}


@given(seed=st.integers(0, 1000), eps=st.floats(0.3, 1.5))
def test_each_step_lies_on_a_shortest_path_to_the_centre(seed, eps):
    rows = np.random.default_rng(seed).normal(size=(40, 2))
    distances, clusters = cdist(rows, rows), DBSCAN(eps, min_samples=3).fit_predict(rows)
    edges = np.where(distances <= eps, distances, 0)
    towards = db_smote.next_towards_centre(rows, csr_matrix(edges), clusters)
    shortest = floyd_warshall(edges * (clusters == clusters[:, None]))
    assert (towards[clusters < 0] == -1).all()
    for row in np.flatnonzero(clusters >= 0):
        mine = clusters == clusters[row]
        centre = np.where(mine, cdist(rows, [rows[mine].mean(0)])[:, 0], np.inf).argmin()
        assert (towards[row] == -1) == (row == centre)
        if row != centre:
            assert shortest[row, centre] == pytest.approx(edges[row, towards[row]] + shortest[towards[row], centre])


@pytest.mark.parametrize(("rare", "reason"), [(CORNER, "no cluster"), (np.ones((4, 2)), "the same")])
def test_smote_stands_in_when_it_has_nothing_to_work_on(rare, reason):
    with pytest.warns(UserWarning, match=f"{reason}.*SMOTE did"):
        assert len(resample(rare, 5, eps=1e-3)[1]) == 5


def test_a_large_class_is_sampled_and_it_says_so(monkeypatch):
    monkeypatch.setattr(db_smote, "MOST_ROWS", 50)
    sampler, made = resample(np.random.default_rng(0).normal(size=(200, 2)), 300)
    assert "over 50 distinct rows" in sampler.notes_[0]
    assert len(made) == 300


def test_the_cost_sensitive_form_makes_the_same_rows_and_adds_costs():
    sampler, made = resample(CORNER, 20, CostSensitiveDBSMOTE)
    np.testing.assert_array_equal(made, resample(CORNER, 20)[1])
    assert sampler.costs(np.array([9, 1])) == pytest.approx([10 / 18, 5])

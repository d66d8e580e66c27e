import numpy as np
import pytest

from skewlab.models import BalancedForest, EasyEnsemble, SelfPaced
from skewlab.models.self_paced import draw_by_hardness
from skewlab.pipeline import SkewClassifier
from skewlab.resamplers import ClassWeight

ENSEMBLES = [BalancedForest(n_estimators=5), EasyEnsemble(members=5, n_estimators=2), SelfPaced(n_estimators=5)]


def first_trees(model):
    members = getattr(model, "estimator_", model).estimators_
    return [getattr(member, "estimators_", [member])[0].tree_ for member in members]


@pytest.mark.parametrize("model", ENSEMBLES, ids=lambda model: type(model).__name__)
def test_each_member_sees_balanced_rows_of_its_own(model):
    y = np.repeat([0, 1, 2], [200, 60, 12])
    trees = first_trees(model.set_params(random_state=0).fit(np.random.default_rng(0).normal(size=(272, 2)), y))
    assert [tree.n_node_samples[0] for tree in trees] == [36] * 5
    np.testing.assert_allclose([tree.value[0, 0] for tree in trees], 1 / 3)
    assert len({tuple(tree.threshold) for tree in trees}) == 5


@pytest.mark.parametrize("model", ENSEMBLES, ids=lambda model: type(model).__name__)
def test_costs_weigh_each_members_rows(model):
    X, y = np.random.default_rng(0).normal(size=(100, 2)), np.repeat([0, 1], [80, 20])
    fitted = SkewClassifier(model=model, resampler=ClassWeight(), thresholds=False, random_state=0).fit(X, y)
    np.testing.assert_allclose([tree.value[0, 0] for tree in first_trees(fitted.model_)], [[0.2, 0.8]] * 5)


@pytest.mark.parametrize("model", ENSEMBLES, ids=lambda model: type(model).__name__)
def test_constant_features_give_even_scores(model):
    assert model.fit(np.ones((30, 2)), [0] * 25 + [1] * 5).predict_proba([[1, 1]]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize(
    ("pace", "expected"),
    [(0.1, [30, 10, 6]), (1e16, [16, 15, 15])],  # 1 / 0.2, 1 / 0.6 and 1 / 1.0 are as 30, 10 and 6; then all are even
)
def test_self_paced_shares_worked_by_hand(pace, expected):
    errors = np.repeat([0.1, 0.5, 0.9], [500, 40, 20])
    drawn = draw_by_hardness(errors, 46, 5, pace, np.random.default_rng(0))
    assert len(set(drawn)) == 46
    assert np.unique(errors[drawn], return_counts=True)[1].tolist() == expected


def test_self_paced_repeats_the_rows_of_a_bin_that_is_smaller_than_its_share():
    errors = np.repeat([0.0, 1.0], [500, 2])
    assert errors[draw_by_hardness(errors, 40, 5, 1e16, np.random.default_rng(0))].sum() == 20


def test_self_paced_members_take_their_pace_and_errors_from_those_before(monkeypatch):
    calls = []

    def watched(errors, count, bins, pace, rng):
        calls.append((errors, pace))
        return draw_by_hardness(errors, count, bins, pace, rng)

    monkeypatch.setattr("skewlab.models.self_paced.draw_by_hardness", watched)
    X, y = np.random.default_rng(0).normal(size=(100, 2)), np.repeat([0, 1], [80, 20])
    model = SelfPaced(n_estimators=4, random_state=0).fit(X, y)
    (_, first), (errors, second), (_, last) = calls
    np.testing.assert_allclose([first, second, 1 / last], [3**-0.5, 3**0.5, 0], atol=1e-12)
    inputs = (X - X.mean(0)) / X.std(0)
    np.testing.assert_allclose(errors, np.mean([tree.predict(inputs[:80]) for tree in model.estimators_[:2]], axis=0))

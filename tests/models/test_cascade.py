import numpy as np
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from skewlab.models import Cascade


def test_each_cluster_has_a_rule_and_classes_of_its_own():
    rng = np.random.default_rng(0)
    place, sign = np.repeat([0, 1, 2], 40), np.tile([-1, 1], 60)
    X = np.c_[np.eye(3)[place], sign * rng.uniform(0.5, 1, 120)]
    y = np.choose(place, [sign > 0, sign < 0, 2])  # no one stump can tell these
    np.testing.assert_array_equal(Cascade(n_clusters=3, max_depth=1, random_state=0).fit(X, y).predict(X), y)


def test_with_one_cluster_it_is_an_entropy_tree():
    rng = np.random.default_rng(0)
    X, y = scale(rng.normal(size=(150, 3))), rng.integers(3, size=150)
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0).fit(X, y)
    np.testing.assert_allclose(Cascade(n_clusters=1, random_state=0).fit(X, y).predict_proba(X), tree.predict_proba(X))


def test_rows_that_are_all_alike_get_the_class_shares():
    model = Cascade(random_state=0).fit(np.ones((8, 2)), [0] * 6 + [1] * 2)
    assert model.predict_proba([[1, 1], [5, 0]]).tolist() == [[0.75, 0.25]] * 2

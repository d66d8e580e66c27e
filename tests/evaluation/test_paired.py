import itertools

import numpy as np
import pytest
from evaluation.false_alarms import false_alarms, knn, lda, score, tree
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from skewlab.evaluation.paired import corrected_t, holm, signed_rank


def test_corrected_t_by_hand():
    # Mean 0.03 and variance 0.00025, so the standard error is the root of (1/5 + 2/4) * 0.00025.
    error = 0.000175**0.5
    estimate = corrected_t(np.array([0.01, 0.02, np.nan, 0.03, 0.04, 0.05]), test_share=1 / 4)
    assert estimate.folds == 5
    assert estimate.p == pytest.approx(2 * stats.t.sf(0.03 / error, 4))
    assert (estimate.low, estimate.high) == pytest.approx(stats.t.interval(0.95, 4, 0.03, error))


def test_without_shared_rows_it_is_the_plain_t_test():
    values = np.random.default_rng(0).normal(size=(3, 8))
    assert corrected_t(values, 0).p == pytest.approx(stats.ttest_1samp(values, 0, axis=1).pvalue)


@pytest.mark.parametrize(
    ("values", "p"),
    [
        ([0.0] * 5, 1.0),
        ([0.1 + 0.2 - 0.3] * 5, 1.0),
        ([0.25] * 5, stats.binomtest(5, 5).pvalue),
        ([0.25], np.nan),
        ([np.nan, np.nan], np.nan),
    ],
)
def test_corrected_t_without_spread(values, p):
    assert corrected_t(np.array(values), 1 / 4).p == pytest.approx(p, nan_ok=True)


@pytest.mark.parametrize(("learner", "trials"), [(knn, 400), (lda, 400), (tree, 120)])
def test_false_alarms_stay_under_seven_percent(learner, trials):
    shares = false_alarms(learner, trials)
    assert shares["skewlab"].max(axis=None) <= 0.07
    assert shares["plain", "5 x 5 folds"].min() > 0.2


def test_a_true_difference_is_found():
    shares = false_alarms(lda, 40, shift=np.array([1.0, 0.3])[:, None, None])
    assert shares.loc["pr_auc", ("skewlab", "5 x 5 folds")] > 0.7


def test_the_simulation_scores_as_scikit_learn_does():
    from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

    random = np.random.default_rng(0)
    labels, scores = random.integers(2, size=50), random.integers(6, size=50) / 5
    expected = f1_score(labels, scores > 0.5), roc_auc_score(labels, scores), average_precision_score(labels, scores)
    assert score(labels, scores) == pytest.approx(expected)


def test_signed_rank_with_a_zero_and_a_tie_by_enumeration():
    differences = np.array([0.3 - 0.2, 0.1 - 0.2, 0.1 + 0.2 - 0.3, 0.2, 0.3, 0.4, 0.5])
    sums = np.array([np.dot(signs, [1.5, 1.5, 3, 4, 5, 6]) for signs in itertools.product([0, 1], repeat=6)])
    assert signed_rank(differences) == pytest.approx((19.5, 1.5, 2 * (sums >= 19.5).mean()))


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ([0] * 8, (0, 0, 1)),
        ([0] * 7 + [-1], (0, 1, 1)),
        ([1, 2, 3, 4, 5], (15, 0, np.nan)),
        ([1, 2, 3, 4, 5, 6], (21, 0, 2 / 64)),
        ([], (0, 0, np.nan)),
    ],
)
def test_signed_rank_with_little_data(differences, expected):
    assert signed_rank(np.array(differences, dtype=float)) == pytest.approx(expected, nan_ok=True)


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert adjusted == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_holm_is_closed_testing_with_bonferroni(p):
    subsets = [subset for size in range(len(p)) for subset in itertools.combinations(range(len(p)), size + 1)]
    slow = [max(min(1, len(s) * min(p[i] for i in s)) for s in subsets if one in s) for one in range(len(p))]
    assert holm(np.array(p)) == pytest.approx(slow)


@pytest.mark.parametrize(("pairs", "steps"), [(6, 3), (10, 4), (14, 3), (30, 5), (30, 10**9), (50, 10**9), (60, 10**9)])
def test_wilcoxons_p_is_scipys_with_and_without_ties(pairs, steps):
    rng = np.random.default_rng(pairs)
    differences = rng.integers(1, steps + 1, pairs) * rng.choice([-1.0, 1.0], pairs, p=[0.3, 0.7])
    assert signed_rank(differences)[2] == pytest.approx(stats.wilcoxon(differences).pvalue)

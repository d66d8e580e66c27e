import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score, make_index_balanced_accuracy, specificity_score
from sklearn import metrics

from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.record import SCORES
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline import Predictions
from skewlab.report.decision import DecisionReport


@given(st.integers(0, 10_000), st.sampled_from([(2, 0), (2, 1), (3, None), (5, None)]), st.sampled_from([4, 1000]))
@pytest.mark.filterwarnings("ignore")
def test_every_score_equals_that_of_scikit_learn_or_imbalanced_learn(seed, problem, steps):
    (classes, positive), rng = problem, np.random.default_rng(seed)
    labels = np.r_[np.arange(classes), rng.integers(classes, size=40)]
    scores = rng.multinomial(steps, rng.dirichlet(np.ones(classes), len(labels))) / steps  # few steps give ties
    probabilities, tuned = rng.dirichlet(np.ones(classes), len(labels)), rng.integers(classes, size=(2, len(labels)))
    said, hot = scores.argmax(1), np.eye(classes)[labels]
    how = {"average": "macro"} if positive is None else {"average": "binary", "pos_label": positive}
    truth, ranked = (hot, scores) if positive is None else (hot[:, positive], scores[:, positive])
    expected = {
        "f1": metrics.f1_score(labels, said, **how),
        "gmean": geometric_mean_score(labels, said),
        "auc": metrics.roc_auc_score(truth, ranked),
        "pr_auc": metrics.average_precision_score(truth, ranked),
        "precision": metrics.precision_score(labels, said, zero_division=0 if positive is None else np.nan, **how),
        "recall": metrics.recall_score(labels, said, **how),
        "specificity": specificity_score(labels, said, **how),
        "balanced_accuracy": metrics.balanced_accuracy_score(labels, said),
        "accuracy": metrics.accuracy_score(labels, said),
        "mcc": metrics.matthews_corrcoef(labels, said),
        "brier": metrics.brier_score_loss(labels, probabilities),
        "f1_tuned": metrics.f1_score(labels, tuned[0], **how),
        "gmean_tuned": geometric_mean_score(labels, tuned[1]),
        "kappa": metrics.cohen_kappa_score(labels, said),
        "iba": make_index_balanced_accuracy(alpha=0.1)(geometric_mean_score)(labels, said, **how),
    }
    assert list(expected) == SCORES
    found = fold_scores(labels, scores, positive, probabilities, {"f1": tuned[0], "gmean": tuned[1]})
    assert found == pytest.approx(expected, nan_ok=True)


def test_macro_precision_counts_a_class_that_is_never_predicted():
    labels = np.repeat([0, 1, 2], [90, 6, 4])
    assert fold_scores(labels, np.tile([1.0, 0, 0], (100, 1)), None)["precision"] == pytest.approx(0.3)


def test_without_a_positive_row_the_scores_that_need_one_are_undefined():
    found = fold_scores(np.zeros(4, int), np.array([[0.9, 0.1]] * 3 + [[0.2, 0.8]]), 1)
    assert {name: value for name, value in found.items() if not np.isnan(value)} == {
        "specificity": 0.75,
        "accuracy": 0.75,
    }


def test_the_decision_sentences_by_hand():
    probability = np.linspace(1, 0, 20)
    scores, labels = np.c_[1 - probability, probability], np.isin(np.arange(20), [0, 2, 3, 10]).astype(int)
    known = {"probabilities": scores, "label": labels, "decisions": {"rule": (probability > 0.85).astype(int)}}
    first, second = DecisionReport(
        Outcomes(Predictions.of_scores(["no", "yes"], 1, scores, **known)), "y", 0.85
    ).in_use()
    assert "y = yes reaches 0.85. That flags 3 of 20 rows and catches 50% of the 4 cases" in first
    assert "67% are right, against 20% by chance" in second
    assert "the top 5% hold 25% of the cases, the top 10% hold 25% and the top 20% hold 75%" in second

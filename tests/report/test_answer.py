import numpy as np
import pytest
from report.made_up import record, run

from skewlab.report.answer import answer

LOW, NEAR, HIGH = [0.30, 0.40, 0.35, 0.32, 0.38], [0.70, 0.60, 0.62, 0.66, 0.62], [0.61, 0.69, 0.66, 0.61, 0.68]
BLANK = [np.nan] * 5


def said(*runs, **about):
    return " ".join(answer(record(*runs, **about)))


def test_a_single_run_says_what_moving_the_threshold_gains():
    assert "F1 from 0.350 to 0.650" in said(run("a", "none", "knn", LOW, f1_tuned=HIGH))


def test_one_data_set_names_the_best_the_close_and_the_worse():
    text = said(run("a", "none", "knn", LOW), run("a", "none", "tree", NEAR), run("a", "none", "svm", HIGH))
    assert text.startswith("On a, svm+none has the best PR-AUC: 0.650")
    assert "cannot tell it from tree+none. Significantly worse is knn+none." in text
    assert "split.repeats" in text


def test_the_lowest_brier_score_wins():
    text = said(run("a", "none", "tree", HIGH), run("a", "none", "knn", LOW), metric="brier")
    assert "knn+none has the best Brier score: 0.350" in text


def test_a_tie_is_not_given_to_the_first():
    assert "knn+none and tree+none share the best" in said(run("a", "none", "knn", LOW), run("a", "none", "tree", LOW))


@pytest.mark.parametrize(
    ("baseline", "resampled", "expected"),
    [
        ({"f1_tuned": HIGH, "gmean_tuned": HIGH}, {}, "No resampler was significantly better than moving"),
        ({"gmean_tuned": HIGH}, {}, "Resampling beat moving the threshold in F1 with knn+smote."),
        ({"gmean_tuned": HIGH}, {"f1": LOW}, "With its own threshold moved too, it did in F1 with knn+smote."),
        ({"f1_tuned": BLANK, "gmean_tuned": BLANK}, {}, "there are no tuned scores"),
    ],
)
def test_resampling_against_moving_the_threshold(baseline, resampled, expected):
    assert expected in said(run("a", "none", "knn", LOW, **baseline), run("a", "smote", "knn", HIGH, **resampled))


def test_without_a_baseline_it_says_what_to_run():
    assert "resampler=none" in said(run("a", "smote", "knn", LOW), run("a", "ogpg", "knn", HIGH))


def test_many_data_sets_follow_the_critical_difference():
    # Mean ranks are 1, 2 and 3, and the critical difference is 2.343 * sqrt(2 / 8) = 1.17.
    methods = [("knn", LOW), ("tree", NEAR), ("svm", HIGH)]
    text = said(*(run(name, "none", model, scores) for name in "abcdefgh" for model, scores in methods))
    assert text.startswith("Over 8 data sets, svm+none has the best mean rank in PR-AUC: 1.00 among 3 methods.")
    assert "cannot tell it from tree+none. Significantly worse is knn+none." in text


@pytest.mark.parametrize(("names", "expected"), [("abcdef", "is significant"), ("abcde", "too few for a test")])
def test_two_methods_need_six_data_sets(names, expected):
    runs = [run(name, "none", model, scores) for name in names for model, scores in [("knn", LOW), ("svm", HIGH)]]
    assert expected in " ".join(answer(record(*runs))[:2])


def test_methods_that_share_no_data_set_are_not_compared():
    text = said(*(run(name, "none", f"model{place // 2}", LOW) for place, name in enumerate("abcdef")))
    assert text.startswith("Over 2 data sets, model0+none has a mean PR-AUC of 0.350")
    assert "best" not in text


def test_one_holdout_is_too_little():
    text = said(run("a", "none", "knn", [0.1], split="holdout"), run("a", "smote", "knn", [0.9], split="holdout"))
    assert "too little data for a test against knn+none" in text
    assert "significant" not in text


def test_trouble_is_said():
    made = record(
        run("a", "none", "knn", [None, None]),
        run("a", "adasyn", "knn", LOW, fell_back=True, brier=BLANK),
        run("a", "none", "cnn2d", []),
        metric="brier",
    )
    made.about["datasets"]["a"]["audit"]["findings"] = [{"kind": "leak", "serious": True, "text": "", "columns": []}]
    text = " ".join(answer(made))
    for piece in ("Brier score is undefined", "failed in knn+none", "folds of knn+adasyn", "Skipped: cnn2d", "audit"):
        assert piece in text

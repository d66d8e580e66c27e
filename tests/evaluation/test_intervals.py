from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from skewlab.evaluation.chance import chance_levels, random_average_precision
from skewlab.evaluation.intervals import mean_intervals, resampling_units
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline import Predictions


def score_intervals(labels, scores, positive, probabilities=None, tuned=None, units=None):
    known = {"label": labels, "probabilities": probabilities, "decisions": tuned or {}, "unit": units}
    return mean_intervals([Predictions.of_scores("abc"[: scores.shape[1]], positive, scores, **known)])


def drawn(rng, rows, share=0.1, shift=1.5):
    labels = (rng.random(rows) < share).astype(int)
    score = 1 / (1 + np.exp(1 - rng.normal(size=rows) - shift * labels))
    return labels, np.c_[1 - score, score]


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.sampled_from([(2, 0), (2, 1), (3, None)]), st.sampled_from([4, 1000]))
def test_the_errors_are_those_of_leaving_out_each_group(seed, problem, steps):
    (classes, positive), rng = problem, np.random.default_rng(seed)
    labels, groups = rng.integers(classes, size=60), np.arange(60) % 12
    scores = rng.multinomial(steps, rng.dirichlet(np.ones(classes), 60)) / steps
    tuned = rng.integers(classes, size=60)
    found = score_intervals(labels, scores, positive, scores, {"f1": tuned, "gmean": tuned}, units=groups)

    def scored(rows):
        return fold_scores(
            labels[rows], scores[rows], positive, scores[rows], dict.fromkeys(["f1", "gmean"], tuned[rows])
        )

    left_out = [scored(groups != group) for group in range(12)]
    for name, value in scored(groups >= 0).items():
        values = [one[name] for one in left_out]
        least = np.sqrt(value * (1 - value)) / found[name].units if name == "auc" else 0
        expected = value, max(np.sqrt(11 * np.var(values)), least), 11 * (np.mean(values) - value)
        assert found[name][:3] == pytest.approx(expected, abs=1e-9), name


def test_the_intervals_hold_the_true_scores_95_times_in_100():
    rng, names = np.random.default_rng(0), ["f1", "gmean", "auc", "pr_auc"]
    truth = fold_scores(*drawn(rng, 400_000), 1)
    trials = [score_intervals(*drawn(rng, 1000), 1) for _ in range(200)]
    for name in names:
        low, high = np.transpose([trial[name].bounds() for trial in trials])
        assert 0.91 <= np.mean((low < truth[name]) & (truth[name] < high)) <= 0.99


def test_copies_of_a_row_in_repeats_or_in_a_group_add_no_certainty():
    labels, scores = drawn(np.random.default_rng(0), 2000)
    once, rows = score_intervals(labels, scores, 1)["auc"].error, np.arange(2000)
    fold = Predictions.of_scores("ab", 1, scores, label=labels)
    assert mean_intervals([fold] * 5)["auc"].error == pytest.approx(once, rel=0.05)
    copies = np.tile(rows, 5)
    assert score_intervals(labels[copies], scores[copies], 1, units=copies)["auc"].error == pytest.approx(
        once, rel=0.02
    )


def test_a_perfect_score_on_few_rows_is_not_certain():
    labels = np.repeat([0, 1], [50, 10])
    # Wilson's bound for 10 of 10, with the t of 9 degrees of freedom.
    assert score_intervals(labels, np.eye(2)[labels], 1)["recall"].bounds() == pytest.approx(
        (10 / (10 + 2.262**2), 1), 1e-3
    )


def test_catching_none_of_ten_rows_does_not_rule_out_catching_some():
    labels, flagged = np.repeat([0, 1], [290, 10]), (np.arange(300) < 9).astype(int)
    assert score_intervals(labels, np.eye(2)[flagged], 1)["auc"].bounds()[1] > (0.2 + 281 / 290) / 2


def test_blocks_follow_time_and_keep_groups_whole():
    times = np.random.default_rng(0).permutation(200)
    assert (resampling_units(None, times) == times // 10).all()
    blocks = resampling_units(times // 25, times)
    assert len(set(zip(blocks, times // 25, strict=True))) == len(set(blocks)) == 8


def test_the_average_precision_of_a_random_order():
    orders = [average_precision_score([1, 1, 0, 0], order) for order in permutations(range(4))]
    assert random_average_precision(2, 4) == pytest.approx(np.mean(orders))


@pytest.mark.parametrize(("shares", "positive"), [([0.9, 0.1], 1), ([0.7, 0.2, 0.1], None)])
def test_chance_is_the_best_of_some_ways_to_guess(shares, positive):
    rng, classes = np.random.default_rng(0), len(shares)
    labels = rng.choice(classes, 30_000, p=shares)
    ways = [shares, np.ones(classes) / classes, *np.eye(classes)]
    guesses = [np.eye(classes)[rng.choice(classes, len(labels), p=way)] for way in ways]
    scores = [fold_scores(labels, guess, positive, np.tile(shares, (len(labels), 1))) for guess in guesses]
    for name, level in chance_levels(np.bincount(labels), positive).items():
        assert level == pytest.approx(np.nanmax([one[name.removesuffix("_tuned")] for one in scores]), abs=0.02), name

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, sem
from sklearn.metrics import roc_auc_score

from skewlab.evaluation.bands import bands, risk_by_band
from skewlab.evaluation.groups import clear_gaps, score_groups
from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.predictions_table import from_table
from skewlab.pipeline import Decision


def predictions(rows, seed, groups=2, lift=0.0):
    """Predictions in which the rows of group 0 that are no cases get scores higher by `lift`."""
    rng = np.random.default_rng(seed)
    is_case, group = rng.random(rows) < 0.2, rng.integers(groups, size=rows)
    probability = 1 / (1 + np.exp(1 - rng.normal(size=rows) - 1.5 * is_case - lift * ((group == 0) & ~is_case)))
    return pd.DataFrame(
        {
            "row": range(rows),
            "label": np.where(is_case, "yes", "no"),
            "probability": probability,
            "predicted_f1": np.where(probability > 0.5, "yes", "no"),
            "by_side": group.astype(str),
        }
    )


def outcomes_of(table, rule=None):
    table = table.assign(score=table["probability"])
    return Outcomes(from_table(table, ["no", "yes"], 1, rule or Decision()))


def groups_of(table):
    return score_groups(outcomes_of(table))


def test_a_groups_scores_and_intervals_are_those_of_its_rows():
    table = predictions(3000, seed=0, lift=0.8)
    for group in groups_of(table):
        own = table[table["by_side"] == group.value]
        is_case, flagged = own["label"] == "yes", own["predicted_f1"] == "yes"
        assert (group.rows, group.cases) == (len(own), is_case.sum())
        assert group.scores["auc"].score == pytest.approx(roc_auc_score(is_case, own["probability"]))
        rates = {"recall": flagged[is_case], "false_alarm_rate": flagged[~is_case], "precision": is_case[flagged]}
        for name, hits in rates.items():
            assert group.scores[name].score == pytest.approx(hits.mean())
            exact = binomtest(hits.sum(), len(hits)).proportion_ci()
            assert group.scores[name].bounds() == pytest.approx(tuple(exact))


def test_repeats_are_not_taken_for_more_rows():
    table = predictions(600, seed=1)
    once, thrice = groups_of(table)[0], groups_of(pd.concat([table] * 3))[0]
    assert thrice.rows == once.rows
    assert thrice.scores["recall"].bounds() == pytest.approx(once.scores["recall"].bounds())


def test_copies_in_one_unit_are_not_taken_for_more_rows():
    table = predictions(600, seed=1)
    copied = pd.concat([table.assign(unit=table["row"])] * 8).assign(row=range(4800))
    once, eight_times = (groups_of(one)[0].scores["recall"].bounds() for one in (table, copied))
    assert eight_times == pytest.approx(once, abs=0.02)


def test_a_real_gap_is_named_and_noise_is_not():
    gaps = clear_gaps(groups_of(predictions(3000, seed=2, groups=5, lift=0.8)))
    assert ("0", "false_alarm_rate", True) in [(gap.group.value, gap.score, gap.is_worse) for gap in gaps]
    assert "recall" not in [gap.score for gap in gaps]
    assert sum(bool(clear_gaps(groups_of(predictions(500, seed, groups=2 + seed % 4)))) for seed in range(40)) <= 3


def test_costs_by_hand():
    table = pd.DataFrame(
        {
            "row": range(4),
            "label": ["yes", "yes", "no", "no"],
            "probability": [0.9, 0.2, 0.6, 0.1],
            "predicted_rule": ["yes", "no", "yes", "no"],
            "miss_cost": [100.0, 30, 50, 70],
            "false_alarm_cost": [1.0, 2, 4, 8],
        }
    )
    outcomes = outcomes_of(pd.concat([table, table]), Decision(rule="top", share=0.5))
    assert outcomes.total_costs() == (34, 130, 12)
    assert outcomes.intervals["cost"][:2] == pytest.approx((34 / 4, sem([0, 30, 4, 0])))
    np.testing.assert_allclose(outcomes.cost_curve(), [[0, 1, 2, 3, 4], [130, 30, 34, 4, 12]])
    np.testing.assert_allclose(outcomes.hits_curve(), [[0, 1, 2, 3, 4], [0, 1, 1, 2, 2]])


@given(st.lists(st.floats(-1e9, 1e9) | st.just(np.nan) | st.sampled_from([0.0, 1.0]), min_size=1, max_size=60))
def test_bands_of_numbers_do_not_overlap(values):
    column = pd.Series(values)
    found = bands(column, ranges=4, categories=5)
    assert ((found == "(missing)") == column.isna()).all()
    ends = column.groupby(found).agg(["min", "max"]).dropna()
    assert len(ends) <= 12
    assert (ends["min"].to_numpy()[1:] > ends["max"].to_numpy()[:-1]).all()


def test_rare_categories_are_pooled_and_dates_are_ranges():
    words = pd.Series([*"aaabbcd", None], dtype="category")
    assert list(bands(words, 4, categories=2)) == [*"aaabb", "(others)", "(others)", "(missing)"]
    assert list(bands(words, 4, categories=3)) == [*"aaabb", "(others)", "(others)", "(missing)"]
    days = pd.Series(pd.date_range("2024-01-01", periods=20))
    first, *_ = risk_by_band(days, np.arange(20) < 3, np.full(20, 0.5))
    assert first == {"band": "2024-01-01 to 2024-01-04", "share": 0.2, "observed": 0.75, "predicted": 0.5}

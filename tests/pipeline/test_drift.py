import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from skewlab import SkewClassifier
from skewlab.data.rows import Rows
from skewlab.models import Logistic
from skewlab.pipeline.drift import DriftWarning
from skewlab.pipeline.drift.profile import Profile
from skewlab.pipeline.drift.shifts import FALSE_ALARMS, Shares, largest_change


def month(rows, seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "price": rng.uniform(20, 120, rows),
            "spend": rng.lognormal(5, 1, rows),
            "senior": (rng.random(rows) < 0.16).astype(int),
            "rare": (rng.random(rows) < 0.01).astype(int),
            "plan": rng.choice(["basic", "gold", "plus"], rows, p=[0.6, 0.1, 0.3]),
            "shop": [f"shop {number}" for number in rng.zipf(1.5, rows) % 900],
            "age": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 80, rows)),
        }
    )


@pytest.fixture(scope="module")
def fitted():
    table = month(5000, seed=0)
    labels = np.random.default_rng(0).random(5000) < 0.1 + 0.002 * table["age"].fillna(40)
    return SkewClassifier(model=Logistic(), random_state=0).fit(table, labels)


def test_an_unchanged_month_raises_no_alarm(fitted):
    sizes = [1, 7, 30, 200, 1500, 20_000] * 5
    assert all(fitted.drift(month(rows, seed)).empty for seed, rows in enumerate(sizes, 1))


@pytest.mark.parametrize(
    ("column", "change", "direction", "words"),
    [
        ("price", lambda price: price * 1.15, "up", "(+15%)"),
        ("spend", lambda spend: spend * 0.8, "down", "or more"),
        ("senior", lambda flag: flag * 0, "down", "0% of its values are 1 or more"),
        ("rare", lambda flag: flag * 0, "down", "(-100%)"),
        ("plan", lambda plan: plan.replace("plus", "gold"), "up", '"gold" is up, from 10% in training to 4'),
        ("plan", lambda plan: plan.mask(plan.index < 300, "new deal"), "up", 'new ("new deal")'),
        ("age", lambda age: age.mask(age.index < 1000), "up", "missing is up, from 10% in training to 3"),
        ("price", lambda price: price * 100, "up", "check its units"),
    ],
)
def test_a_change_is_named_alone_with_its_size_and_direction(fitted, column, change, direction, words):
    new = month(4000, seed=1)
    found = fitted.drift(new.assign(**{column: change(new[column])}))
    assert found[["column", "direction"]].to_numpy().tolist() == [[column, direction]]
    assert words in found["sentence"][0]


def test_several_rows_for_each_customer_raise_no_false_alarm():
    def statements(seed):
        customers = month(400, seed).loc[np.repeat(range(400), 10)]
        return customers.assign(price=month(4000, seed)["price"].to_numpy()).reset_index(drop=True)

    labels, customer = np.repeat(np.arange(400) % 4 == 0, 10), np.repeat(range(400), 10)
    fitted = SkewClassifier(model=Logistic(), random_state=0).fit(statements(0), labels, groups=customer)
    assert all(fitted.drift(statements(seed)).empty for seed in range(1, 11))
    assert fitted.drift(statements(1).eval("price = 1.15 * price"))["column"].tolist() == ["price"]


def test_the_shares_are_those_of_the_rows(fitted):
    old, new = month(5000, seed=0), month(1000, seed=2)
    new["price"] += 20
    (shift,) = fitted.drift(new).to_dict("records")
    edge = float(shift["what"].split()[0])
    assert shift["before"] == pytest.approx((old["price"] >= edge).mean(), abs=0.002)
    assert shift["now"] == pytest.approx((new["price"] >= edge).mean(), abs=0.002)
    with warnings.catch_warnings(record=True, action="always", category=DriftWarning) as caught:
        fitted.predict(new)
    assert shift["sentence"] in [str(warning.message) for warning in caught]


@given(st.integers(0, 60), st.integers(60, 400), st.integers(0, 30), st.integers(30, 100))
def test_no_alarm_is_raised_that_the_exact_test_would_not_raise(before, old_rows, now, new_rows):
    if largest_change(Shares(np.array([before]), old_rows), Shares(np.array([now]), new_rows), 1) is not None:
        assert fisher_exact([[before, old_rows - before], [now, new_rows - now]]).pvalue < FALSE_ALARMS


def test_made_up_rows_follow_each_column():
    rng = np.random.default_rng(0)
    values = np.c_[rng.normal(size=2000), rng.random(2000) < 0.2, rng.choice([0, 2, np.nan], 2000, p=[0.5, 0.2, 0.3])]
    levels = np.array([0, 0, 3])
    made = Profile.fit(Rows(values, levels)).made_up(levels, 200).values
    assert np.median(made[:, 0]) == pytest.approx(0, abs=0.15)
    np.testing.assert_allclose([made[:, 1].mean(), np.mean(made[:, 2] == 2)], 0.2, atol=0.03)
    assert np.isnan(made[:, 2]).mean() == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize("change", [lambda refund: refund * 0, lambda refund: refund * 4, lambda refund: refund / 4])
def test_a_change_in_a_column_that_is_mostly_zero_is_seen(change):
    def refunds(seed):
        rng = np.random.default_rng(seed)
        return pd.DataFrame({"refund": rng.gamma(3, 20, 6000) * (rng.random(6000) < 0.03), "z": rng.normal(size=6000)})

    fitted = SkewClassifier(model=Logistic(), random_state=0).fit(refunds(0), np.arange(6000) % 9 == 0)
    assert fitted.drift(refunds(1)).empty
    assert fitted.drift(refunds(1).assign(refund=change(refunds(1)["refund"])))["column"].tolist() == ["refund"]


def test_one_impossible_value_is_named_and_a_long_tail_is_not(fitted):
    table = month(2000, seed=3)
    table.loc[11, "age"], table.loc[12, "spend"] = 780, 3 * month(5000, seed=0)["spend"].max()
    with pytest.warns(DriftWarning) as caught:
        fitted.predict_proba(table)
    assert [str(one.message).partition(".")[0] for one in caught] == ['Column "age" has 780 in data row 12']

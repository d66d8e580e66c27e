import json

import numpy as np
import pandas as pd
import pytest

from skewlab.audit.auditing import audit_dataset
from skewlab.data.splits import Auto
from skewlab.report.findings import described

RNG = np.random.default_rng(0)
ROWS = 1000
RARE = np.arange(ROWS) % 10 == 0
NOISE, COIN = RNG.normal(size=ROWS).round(5), RNG.random(ROWS)
BASE = pd.DataFrame({"x": RNG.normal(size=ROWS), "y": np.where(RARE, "yes", "no")})


@pytest.fixture
def findings(load):
    def findings(frame):
        report = json.loads(json.dumps(audit_dataset(load(frame.to_csv(index=False)), Auto()).to_json()))
        assert report["classes"] == frame["y"].value_counts().to_dict()
        return {finding["kind"]: described(finding)._asdict() for finding in report["findings"]}

    return findings


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RARE.astype(int), "leak"),
        (np.where(RARE ^ (COIN < 0.01), "closed", "open"), "leak"),
        (NOISE + 20 * RARE, "leak"),
        (np.where(RARE, COIN, 2 + COIN) * np.sign(NOISE), "leak"),
        (np.where(RARE, 1 + COIN, 0), "leak"),
        (np.where(RARE & (COIN < 0.7), "moved away", "no reason"), "leak"),
        (np.where(RARE & (COIN < 0.7), 50 + NOISE, 0), "leak"),
        (np.where(RARE, NOISE, np.nan), "missing_leak"),
        (np.where(RARE & (COIN < 0.7), NOISE, np.nan), "missing_leak"),
    ],
)
def test_a_column_that_gives_the_label_away_is_named(findings, values, kind):
    found = findings(BASE.assign(after=values))[kind]
    assert (found["serious"], found["columns"]) == (True, ["after"])
    assert "dataset.keep=after" in found["text"]


def test_gaps_that_give_the_label_away_only_together(findings):
    first, second = np.where(RARE & (COIN < 0.5), np.nan, NOISE), np.where(RARE & (COIN >= 0.5), np.nan, NOISE)
    frame = BASE.assign(first=np.where(NOISE > 2.2, np.nan, first), second=np.where(NOISE < -2.2, np.nan, second))
    assert sorted(findings(frame)["missing_leak"]["columns"]) == ["first", "second"]


@pytest.mark.parametrize(
    "values", [NOISE + 3 * RARE, [f"shop {at}" for at in RNG.integers(0, 700, ROWS)], RARE ^ (COIN < 0.15)]
)
def test_strong_or_many_valued_columns_are_no_leak(findings, values):
    assert findings(BASE.assign(honest=values)) == {}


def test_noise_in_a_wide_table_with_few_rare_rows_is_no_leak(findings):
    frame = pd.DataFrame(RNG.normal(size=(30, 1000))).add_prefix("g")
    assert findings(frame.assign(y=["yes"] * 3 + ["no"] * 27)) == {}


def test_an_easy_task_is_not_called_a_leak(findings):
    found = findings(BASE.assign(**{name: RNG.normal(size=ROWS) + 20 * RARE for name in "abcd"}))
    assert found == {}


def test_copies_conflicts_gaps_and_identifiers_are_counted(findings):
    frame = BASE.assign(z=np.where(np.arange(ROWS) >= 950, np.nan, NOISE))
    frame = pd.concat([frame, frame.head(200), frame.iloc[300:305].assign(y=["no", "yes", "yes", "no", "no"])])
    found = findings(frame.assign(id=range(len(frame))))
    assert found["copies"]["text"].startswith("410 of 1,205 rows (34%)")
    assert found["conflicts"]["text"].startswith("6 rows")
    assert found["missing"]["text"].startswith('"z" is missing in 50 of the rows (4%)')
    assert (found["missing"]["columns"], found["identifier"]["columns"]) == (["z"], ["id"])
    assert [kind for kind, finding in found.items() if finding["serious"]] == ["copies"]


def test_rows_that_coincide_by_chance_are_no_copies(findings):
    frame = pd.DataFrame(RNG.choice(["yes", "no"], (ROWS, 4)), columns=list("abcy"))
    assert [(kind, finding["serious"]) for kind, finding in findings(frame).items()] == [("conflicts", False)]


@pytest.mark.parametrize("leaks", [True, False])
def test_the_days_between_two_dates_can_give_the_label_away(findings, leaks):
    rng = np.random.default_rng(1)
    start = pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(3000, size=ROWS), "D")
    days = np.where(RARE & leaks, rng.integers(30, size=ROWS), rng.integers(60, 120, size=ROWS))
    found = findings(BASE.assign(closed=start + pd.to_timedelta(days, "D"), opened=start))
    assert ("leak" in found) == leaks
    if leaks:
        assert found["leak"]["columns"] == ["closed"]
        assert found["leak"]["text"].startswith('The time from "opened" to "closed"')

"""What `fit` promises of its model, and how `evaluate` judges that."""

import re

import numpy as np
import pandas as pd
import pytest
from tables import blobs

import skewlab as library

pytestmark = [
    pytest.mark.usefixtures("skewlab"),
    pytest.mark.filterwarnings("ignore::skewlab.pipeline.drift.DriftWarning"),
]
QUICK = {"model": "logistic", "split": "cv", "page": False}


def month(seed, rows=6000, slope=2.0, bias=-3.0):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=rows)
    return pd.DataFrame({"z": z, "y": (rng.logistic(size=rows) < slope * z + bias).astype(int)})


def verdicts(model, table):
    check = library.evaluate(model, table)
    return check.summary.set_index("figure")["verdict"].dropna().to_dict() | {"all": check.verdict}


def broken(model, table):
    return {name for name, verdict in verdicts(model, table).items() if verdict == "fails"}


def test_a_large_unchanged_month_holds_and_a_small_one_is_inconclusive():
    model = library.fit(month(0), "y", **QUICK).model
    assert set(verdicts(model, month(1)).values()) == {"holds"}
    small = library.evaluate(model, month(2, rows=150))
    assert small.verdict == "inconclusive"
    assert "holds" not in small.answer


@pytest.mark.parametrize("rule", [{}, {"rule": "recall", "at_least": 0.8}, {"rule": "precision", "at_least": 0.6}])
def test_unchanged_months_seldom_fail(rule):
    models = [library.fit(month(seed, rows=800), "y", decision=rule, **QUICK).model for seed in range(5)]
    months = [month(100 + seed, rows) for seed, rows in enumerate([300, 1000, 3000, 9000])]
    assert sum(library.evaluate(model, later).verdict == "fails" for model in models for later in months) <= 1


def test_a_rule_whose_target_is_missed_fails_although_the_ranking_holds():
    model = library.fit(month(0), "y", decision={"rule": "precision", "at_least": 0.6}, **QUICK).model
    found = verdicts(model, month(1).assign(z=lambda later: later["z"] + 0.8))
    assert [found[name] for name in ("auc", "target", "flagged", "cases", "all")] == ["holds", *["fails"] * 4]


def test_a_least_recall_is_judged_too():
    model = library.fit(month(0), "y", decision={"rule": "recall", "at_least": 0.9}, **QUICK).model
    assert "target" in broken(model, month(1).assign(z=lambda later: later["z"] - 0.8))


@pytest.mark.parametrize("bias", [-1.9, -4.1])
def test_twice_or_half_the_expected_cases_fail(bias):
    model, later = library.fit(month(0), "y", **QUICK).model, month(1, bias=bias)
    check = library.evaluate(model, later)
    expected = model.predict_proba(later)[:, 1].sum()
    assert check.results[["cases", "expected_cases"]].squeeze().tolist() == pytest.approx([later["y"].sum(), expected])
    assert "cases" in broken(model, later) and not {"auc", "flagged"} & broken(model, later)
    assert check.findings[0].kind == "broken_promise"


def test_probabilities_that_are_right_only_on_average_fail():
    model = library.fit(month(0), "y", **QUICK).model
    found = verdicts(model, month(1, slope=0.4, bias=-2.0))
    assert (found["cases"], found["band"]) == ("holds", "fails")


def test_dearer_errors_fail_on_cost_alone():
    past, later = (table.assign(amount=table.index % 90 + 10) for table in (month(0), month(1)))
    rule = {"rule": "top", "share": 0.1, "miss_cost": "amount", "false_alarm_cost": 5}
    model = library.fit(past, "y", decision=rule, drop="amount", **QUICK).model
    assert not broken(model, later)
    assert broken(model, later.assign(amount=2 * later["amount"])) == {"cost", "all"}


@pytest.mark.parametrize("miss_cost", [8, "amount"])
def test_a_cost_is_promised_under_a_split_in_time_too(miss_cost):
    past, later = month(0).assign(amount=8), month(1).assign(amount=8)
    rule = {"rule": "gmean", "miss_cost": miss_cost, "false_alarm_cost": 1}
    model = library.fit(past, "y", decision=rule, drop="amount", **QUICK | {"split": "time"}).model
    errors = model.predict(later) - later["y"]
    cost = (8 * (errors < 0) + (errors > 0)).mean()
    assert model.promise_["scores"]["cost"]["score"] == pytest.approx(cost, rel=0.15)
    assert verdicts(model, later)["cost"] == "holds"


def test_rows_in_groups_count_for_less():
    def copied(seed, groups):
        table = month(seed, groups).rename_axis("who").reset_index()
        return table.loc[table.index.repeat(25)].assign(noise=np.random.default_rng(seed).normal(size=25 * groups))

    model = library.fit(copied(0, 400), "y", **QUICK | {"split": "group", "split__column": "who"}).model
    assert model.promise_["design_effect"] == pytest.approx(25, rel=0.05)
    assert not any(broken(model, copied(seed, 80)) for seed in range(1, 9))


def test_every_count_is_that_of_the_saved_threshold(skewlab):
    table = month(0, rows=3000, slope=0.6)
    table.to_csv("past.csv", index=False)
    said = skewlab("fit past.csv --target y model=logistic split=cv page=false -o out")
    tested, model = pd.read_csv("out/predictions.csv"), library.load("out")
    flagged = tested["probability"] >= model.threshold_
    assert flagged.sum() != tested["predicted_f1"].sum()
    assert f"reaches {model.threshold_:.3g}. That flags {flagged.sum():,} of 3,000 rows" in said
    assert model.promise_["scores"]["flagged"]["score"] == pytest.approx(flagged.mean())
    f1 = 2 * (flagged & tested["label"]).sum() / (flagged.sum() + tested["label"].sum())
    assert ["F1", f"{f1:.3f}"] in [line.split()[:2] for line in said.splitlines()]
    assert pd.read_csv("out/results.csv")["f1"].max() == 0 and "0.000" not in said


def test_a_saved_model_that_differs_from_its_folds_promises_its_own_figures():
    """The readings rise in the newest rows, so that many more of them pass any threshold."""
    shifted = [month(seed, 12_000).query("z > 0.3") for seed in (1, 2)]
    study = library.fit(
        pd.concat([month(0, 24_000), shifted[0]]), "y", **QUICK | {"model": "lightgbm", "split": "time"}
    )
    promised, found = study.model.promise_["scores"]["flagged"]["score"], study.model.predict(shifted[1]).mean()
    assert re.search(f"expect the saved model to have .*a share flagged of {promised:.0%}", study.answer)
    assert "may well lie outside the promised interval" in study.answer
    assert promised == pytest.approx(found, rel=0.2)
    assert study.predictions["predicted_saved"].mean() < 0.75 * found
    assert "flagged" not in broken(study.model, shifted[1])


def test_twice_the_expected_cases_fail_however_much_the_past_swung():
    past = pd.concat([month(seed, 2000, bias=-3 + 1.5 * (seed % 2)) for seed in range(6)])
    model, later = library.fit(past, "y", **QUICK | {"split": "time"}).model, month(9)
    assert model.promise_["swings"]["cases"] == 0.2
    for factor, is_broken in {1: False, 0.75: False, 0.5: True}.items():
        drawn = np.random.default_rng(0).random(len(later)) < factor * model.predict_proba(later)[:, 1]
        assert ("cases" in broken(model, later.assign(y=drawn * 1))) == is_broken


def test_each_of_several_classes_must_be_as_common_as_expected():
    X, y = blobs((3000, 1500, 600), gap=2)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    model, later = library.fit(table[:2500], "y", **QUICK).model, table[2500:]
    assert library.evaluate(model, later).verdict == "holds"
    check = library.evaluate(model, later.replace({"y": {2: 1}}))
    assert check.verdict == "fails" and 'rows of "2", and there were 0' in check.answer


def test_a_rarer_class_is_named_where_it_lowers_the_promised_pr_auc():
    model, later = library.fit(month(0), "y", **QUICK).model, month(1)
    thinned = later[(later["y"] == 0) | (later.index % 2 == 0)]
    lowered = model.promise_["scores"]["pr_auc"]["score"] * thinned["y"].mean() / month(0)["y"].mean()
    assert f"can lower PR-AUC to {lowered:.3f}" in library.evaluate(model, thinned).page

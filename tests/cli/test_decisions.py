"""`fit`, costs, capacity, groups and the page of one model."""

import html
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from tables import customers, read_text

import skewlab as library
from skewlab.models import Logistic
from skewlab.pipeline import Decision, Predictions

FIT = "fit churn.csv --target Churn model=logistic split=cv -o out"
NEW = customers(300, seed=1).drop(columns="Churn")


def bills(table):
    return table["Bill"].str[1:].astype(float).to_numpy()


def page_text(path):
    page = Path(path).read_text(encoding="utf-8").partition("<main>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def test_fit_is_run_with_other_defaults(skewlab, churn):
    fit = yaml.safe_load(skewlab("fit churn.csv --target y --by A --by B,C -o there seed=3 --cfg"))
    run = skewlab("run dataset.path=churn.csv dataset.target=y model=blend save=true by=A,B,C out=there seed=3 --cfg")
    assert fit == yaml.safe_load(run)


@pytest.mark.parametrize("drop", ["", "dataset.drop=Bill"])
def test_a_column_of_costs_gives_each_row_its_threshold(skewlab, churn, drop):
    said = skewlab(f"{FIT} {drop} page=false decision.rule=cost decision.miss_cost=Bill decision.false_alarm_cost=15")
    tested = pd.read_csv("out/predictions.csv")
    miss, is_case = bills(churn)[tested["row"]], tested["label"] == "Yes"
    flagged = tested["probability"] >= 15 / (15 + miss)
    assert (flagged == (tested["predicted_rule"] == "Yes")).all()
    totals = [miss[is_case & ~flagged].sum() + 15 * (flagged & ~is_case).sum(), miss[is_case].sum()]
    stated = re.search(r"rows is ([\d,]+) .* against ([\d,]+) for flagging nobody and ([\d,]+) for flagging ev", said)
    assert [float(one.replace(",", "")) for one in stated.groups()] == pytest.approx(
        [*totals, 15 * (~is_case).sum()], abs=0.5
    )

    NEW.to_csv("new.csv", index=False)
    skewlab("predict out new.csv -o scored.csv")
    scored = pd.read_csv("scored.csv")
    assert ((scored["probability"] >= 15 / (15 + bills(NEW))) == (scored["predicted"] == "Yes")).all()
    assert library.load("out").predict(NEW).tolist() == scored["predicted"].tolist()
    NEW.assign(Bill=NEW["Bill"].mask(NEW.index == 4, "")).to_csv("new.csv", index=False)
    assert '"Bill" is missing in data row 5' in skewlab("predict out new.csv -o scored.csv", status=2)


def test_top_flags_its_share_and_ranks_the_rows(skewlab, churn):
    said = skewlab(
        f"{FIT} page=false decision.rule=top decision.share=0.1 decision.miss_cost=9 decision.false_alarm_cost=1"
    )
    assert "for flagging everybody" in said
    tested = pd.read_csv("out/predictions.csv")
    for _, fold in tested.groupby("fold"):
        assert set(fold.index[fold["predicted_rule"] == "Yes"]) == set(fold["probability"].nlargest(8).index)
    NEW.to_csv("new.csv", index=False)
    said = skewlab("predict out new.csv -o scored.csv")
    scored = pd.read_csv("scored.csv").sort_values("rank")
    assert scored["predicted"].tolist() == ["Yes"] * 30 + ["No"] * 270
    assert scored["probability"].is_monotonic_decreasing
    np.testing.assert_allclose(scored["expected_hits"], scored["probability"].cumsum(), atol=0.006)
    assert f"Expect about {scored['probability'][:30].sum():.0f} hits" in said
    model = library.load("out")
    assert [model.predict(NEW.loc[[row]])[0] for row in scored.index[[0, -1]]] == ["Yes", "No"]


def test_ties_at_the_top_do_not_follow_the_order_of_the_rows():
    flagged = Predictions.of_scores("ab", 1, even := np.full((100, 2), 0.5), probabilities=even).decide(
        Decision(rule="top", share=0.07)
    )
    assert flagged.sum() == 7
    assert not flagged[:7].all()


def test_costs_from_python():
    table = NEW[["Calls", "Months"]].astype(int).assign(Worth=np.tile([0, 1e6], 150))
    rule = Decision(rule="cost", miss_cost="Worth", false_alarm_cost=0.001)
    fitted = library.SkewClassifier(model=Logistic(), decision=rule).fit(table, customers(300, seed=1)["Churn"])
    assert fitted.predict(table).tolist() == ["No", "Yes"] * 150
    with pytest.raises(ValueError, match="negative in data row 2"):
        fitted.predict(table.assign(Worth=-table["Worth"]))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--by Plna", 'no column "Plna". Did you mean "Plan"?'),
        ("by=Churn", "is the target"),
        ("decision.rule=top", "Set decision.share"),
        ("decision.rule=top decision.share=5", "between 0 and 1"),
        ("decision.rule=cost decision.miss_cost=-5 decision.false_alarm_cost=1", "above 0"),
        ("decision.rule=cost decision.miss_cost=Bil decision.false_alarm_cost=1", 'Did you mean "Bill"?'),
        ("decision.rule=cost decision.miss_cost=Age decision.false_alarm_cost=1", '"Age" is missing in data row'),
        ("decision.rule=cost decision.miss_cost=Plan decision.false_alarm_cost=1", "does not hold numbers"),
        ("decision.rule=cost decision.miss_cost=9 'decision.false_alarm_cost=Fee (net)'", "negative in data row 3."),
        ("decision.rule=gmean decision.miss_cost=9", "needs both"),
    ],
)
def test_bad_input_is_refused_before_any_work(skewlab, churn, words, message):
    churn.assign(**{"Fee (net)": np.where(churn.index == 2, -1, 3.5)}).to_csv("churn.csv", index=False)
    assert message in skewlab(f"{FIT} {words}", status=2)
    assert not Path("out").exists()


def test_groups_of_a_sweep_need_no_refit_and_survive_the_report(skewlab, churn):
    sweep = "run -m dataset.path=churn.csv dataset.target=Churn dataset.drop=Plan model=logistic,tree split=cv out=out"
    skewlab(f"{sweep} page=false")
    said = skewlab(f"{sweep} page=false by=Plan,Age")
    assert "0 fits to run" in said
    assert "logistic+none on churn: " in said
    groups = read_text("out/tables/groups.csv")
    own = groups.query("method == 'tree+none' and column == 'Plan'")
    assert dict(zip(own["group"], own["rows"].astype(int), strict=True)) == churn["Plan"].value_counts().to_dict()
    assert "(missing)" in set(groups.query("column == 'Age'")["group"])
    skewlab("report out")
    rebuilt = read_text("out/tables/groups.csv")
    pd.testing.assert_frame_equal(rebuilt[["group", "rows", "recall"]], groups[["group", "rows", "recall"]])
    assert "For whom it works" in page_text("out/report.html")


def test_the_page_leads_with_the_saved_rule_and_keeps_to_it(skewlab, churn):
    churn.assign(Plan=churn["Plan"].replace("gold", "<b>gold")).to_csv("churn.csv", index=False)
    skewlab(f"{FIT} --by Plan decision.rule=recall decision.at_least=0.95")
    tested, text = pd.read_csv("out/predictions.csv"), page_text("out/report.html")
    at_saved_threshold = np.where(tested["probability"] >= library.load("out").threshold_, "Yes", "No")
    assert tested["predicted_saved"].tolist() == at_saved_threshold.tolist() != tested["predicted_rule"].tolist()
    counts = pd.crosstab(tested["label"], at_saved_threshold)
    caught = counts.loc["Yes", "Yes"]
    recall = f"{caught / counts.loc['Yes'].sum():.0%}"
    assert text.startswith(
        f"Flag a row when its probability of Churn = Yes reaches {library.load('out').threshold_:.3g}."
    )
    assert f"flags {counts['Yes'].sum()} of 400 rows and catches {recall}" in text
    assert f"Yes {caught} {recall} caught {counts.loc['Yes', 'No']} " in text
    assert text.count("Confusion matri") == 1
    assert "<b>gold" in text
    page = Path("out/report.html").read_text(encoding="utf-8")
    captions = re.findall(r"<figcaption>(.*?)</figcaption>", page.partition("For the analyst")[0], re.DOTALL)
    assert len(captions) == 5
    assert all("threshold" in caption.lower() for caption in captions)
    risks = json.loads(Path("out/details.json").read_text())["risk_by_column"]
    assert {"Calls", "Months"} <= set(risks) <= set(churn)
    assert risks["Calls"][0]["observed"] == pytest.approx((churn["Churn"][churn["Calls"] == "0"] == "Yes").mean())
    shutil.copytree("out", "moved")
    skewlab("report moved")
    assert page_text("moved/report.html") == text


def test_the_page_of_a_useless_model_says_so_first(skewlab, churn):
    churn.assign(Churn=np.random.default_rng(0).permutation(churn["Churn"])).to_csv("churn.csv", index=False)
    skewlab(FIT)
    assert page_text("out/report.html").startswith("This model does not beat chance")


def test_a_rule_is_followed_even_without_thresholds(skewlab, churn):
    run = "run dataset.path=churn.csv dataset.target=Churn model=logistic page=false"
    for thresholds in ("true", "false"):
        skewlab(f"{run} decision.rule=recall decision.at_least=0.95 thresholds={thresholds} out={thresholds}_out")
    with_them, without = (pd.read_csv(f"{out}_out/predictions.csv") for out in ("true", "false"))
    assert without["predicted_rule"].equals(with_them["predicted_rule"])
    assert (without.query("label == 'Yes'")["predicted_rule"] == "Yes").mean() > 0.85

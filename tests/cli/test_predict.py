import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import blobs, customers, read_text

import skewlab as library


@pytest.fixture
def scored(skewlab, churn):
    """Train and save a model; then score a table, and give the output and what was said."""
    command = "run dataset.path=churn.csv dataset.target=Churn model=xgboost resampler=smote split=holdout"
    assert "skewlab predict out/model" in skewlab(f"{command} page=false save=true out=out")

    def score(table, options="", status=0, **saving):
        table.to_csv("new.csv", index=False, **saving)
        said = skewlab(f"predict out/model new.csv -o scored.csv {options}", status)
        return (None if status else read_text("scored.csv")), said

    return score


NEW = customers(300, seed=1).drop(columns="Churn")


def test_the_output_is_each_row_in_order_with_the_answers_that_python_gives(scored):
    table, said = scored(NEW)
    pd.testing.assert_frame_equal(table.iloc[:, :-2], NEW)
    model, frame = library.load("out/model"), pd.read_csv("new.csv")
    assert list(table)[-2:] == ["predicted", "probability"]
    np.testing.assert_array_equal(table["probability"].astype(float), model.predict_proba(frame)[:, 1])
    assert table["predicted"].tolist() == model.predict(frame).tolist()
    assert ((table["probability"].astype(float) >= model.threshold_) == (table["predicted"] == "Yes")).all()
    assert "Warning" not in said


def test_order_extra_columns_separators_and_single_rows_change_nothing(scored):
    expected = scored(NEW)[0]["probability"]
    assert scored(NEW[NEW.columns[::-1]].assign(Extra="x", Churn=""))[0]["probability"].equals(expected)
    assert scored(NEW, sep=";")[0]["probability"].equals(expected)
    assert scored(NEW, sep="\t")[0]["probability"].equals(expected)
    row = NEW.index[NEW["Plan"] == "007"][0]
    table, said = scored(NEW.loc[[row]])
    assert (table["Plan"][0], table["probability"][0]) == ("007", expected[row])
    assert "training did not have" not in said
    assert "Warning" not in said


def test_unseen_categories_and_new_gaps_are_scored_and_counted(scored):
    new = NEW.copy()
    new.loc[:2, "Plan"], new.loc[:1, "Calls"] = "platinum", ""
    table, said = scored(new)
    assert table["probability"].astype(float).between(0, 1).all()
    assert '"Plan": 3 of the rows have a category that training did not have' in said
    assert '"Calls": 2 of the rows have a missing value where training had none' in said


def test_a_shifted_column_and_share_are_named(scored):
    table, said = scored(NEW.assign(Calls=NEW["Calls"].astype(int) + 4))
    assert len(table) == len(NEW)
    assert [line.split('"')[1] for line in said.splitlines() if "Warning" in line] == ["Calls", "Yes"]


def test_threshold_and_top_need_no_retraining(scored):
    table = scored(NEW, "--threshold 0.7")[0]
    chances = table["probability"].astype(float)
    assert ((chances >= 0.7) == (table["predicted"] == "Yes")).all()
    for top, count in [("7", 7), ("5%", 15), ("0.1", 30), ("999", 300)]:
        flagged = scored(NEW, f"--top {top}")[0]["predicted"] == "Yes"
        assert sorted(flagged.index[flagged]) == sorted(chances.nlargest(count).index)
    for wrong in ["--threshold 70", "--top 0", "--top 2.5", "--top some", "dataset.target=x"]:
        assert scored(NEW, wrong, status=2)[1].startswith("skewlab: ")


def test_what_is_refused_overwrites_nothing(scored, skewlab):
    scored(NEW)
    before = Path("scored.csv").read_bytes()
    assert '"Months"' in scored(NEW.drop(columns="Months"), status=2)[1]
    NEW.to_csv("new.csv", index=False)
    assert "would be lost" in skewlab("predict out/model new.csv -o new.csv", status=2)
    assert "holds no saved model" in skewlab("predict nowhere new.csv -o scored.csv", status=2)
    for file in Path("out/model").glob("[!.r]*"):
        shutil.copytree("out/model", "cut", dirs_exist_ok=True)
        Path("cut", file.name).write_bytes(file.read_bytes()[:-9])
        assert "is damaged" in skewlab("predict cut new.csv -o scored.csv", status=2)
    manifest = json.loads(Path("out/model/model.json").read_text())
    Path("out/model/model.json").write_text(json.dumps(manifest | {"format_version": 99}))
    assert "Upgrade skewlab" in skewlab("predict out/model new.csv -o scored.csv", status=2)
    assert Path("scored.csv").read_bytes() == before


def test_the_users_own_column_of_that_name_is_kept(scored):
    table = scored(NEW.assign(probability="mine", Note="=1+1"))[0]
    assert set(table["probability"]) == {"mine"}
    assert table["skewlab_probability"].astype(float).between(0, 1).all()
    assert set(table["Note"]) == {"'=1+1"}


def test_several_classes_get_a_probability_each(skewlab):
    X, y = blobs((60, 30, 20), gap=4)
    pd.DataFrame(X).add_prefix("x").assign(y=np.array(list("abc"))[y]).to_csv("three.csv", index=False)
    skewlab("run dataset.path=three.csv dataset.target=y model=logistic page=false save=true out=out")
    skewlab("predict out three.csv -o scored.csv")
    table = pd.read_csv("scored.csv")
    np.testing.assert_allclose(table[["probability_a", "probability_b", "probability_c"]].sum(axis=1), 1)
    assert (table["predicted"] == table["y"]).mean() > 0.9
    assert "two classes" in skewlab("predict out three.csv --top 5", status=2)


def test_later_dates_are_scored_as_the_last_one_in_training(skewlab, churn):
    skewlab("run dataset.path=churn.csv dataset.target=Churn model=logistic split=holdout page=false save=true out=out")
    model = library.load("out")
    day = pd.Timestamp(churn["Joined"].max())
    days = (day, day.replace(year=day.year + 400))  # The calendar repeats, so weekday and season are the same.
    last, later = (model.predict_proba(NEW.assign(Joined=str(day.date()))) for day in days)
    np.testing.assert_allclose(later, last)


def test_totals_ties_and_other_currencies_are_pointed_out(scored):
    totals = pd.concat([NEW, pd.DataFrame({"Customer": ["Total"], "Bill": ["$9,999.00"]})])
    assert "passed over as a total" in scored(totals)[1]
    assert "Most values are missing in data row 301." in scored(pd.concat([totals, NEW]))[1]
    assert "5 rows tie at the cut" in scored(NEW.iloc[[0] * 5], "--top 2")[1]
    assert "amounts in $ in training" in scored(NEW.assign(Bill=NEW["Bill"].str.replace("$", "€")), status=2)[1]


def test_the_output_never_replaces_the_training_file(scored, skewlab):
    scored(NEW)
    assert "holds data of yours" in skewlab("predict out new.csv -o churn.csv", status=2)

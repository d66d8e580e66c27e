import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from saved_models import as_version_2, rewrite
from sklearn.metrics import average_precision_score, brier_score_loss, precision_score, recall_score, roc_auc_score
from tables import blobs, customers

import skewlab as library
from skewlab.evaluation.record import SCORES
from skewlab.models import Logistic

MARCH = customers(1500, seed=1)
SHUFFLED = MARCH.assign(Churn=np.random.default_rng(0).permutation(MARCH["Churn"].tolist()))


@pytest.fixture
def evaluate(skewlab, churn):
    """Fit a model and take it out of its run's folder; then evaluate a table, and give what was said."""
    skewlab("fit churn.csv --target Churn model=logistic split=cv page=false -o out")
    shutil.copytree("out/model", "model")

    def evaluate(table, options="", status=0):
        table.to_csv("march.csv", index=False)
        return skewlab(f"evaluate model march.csv -o march {options}", status)

    return evaluate


def test_the_scores_are_those_of_the_saved_models_predictions(evaluate, skewlab):
    said = evaluate(MARCH.assign(Side=np.tile(["01", "02"], 750)), "--by Side")
    skewlab("predict model march.csv -o scored.csv")
    scored, (found,) = (
        pd.read_csv("scored.csv", dtype={"Side": str}),
        pd.read_csv("march/results.csv").to_dict("records"),
    )
    is_case, flagged, probability = scored["Churn"] == "Yes", scored["predicted"] == "Yes", scored["probability"]
    expected = {
        "auc": roc_auc_score(is_case, probability),
        "pr_auc": average_precision_score(is_case, probability),
        "brier": brier_score_loss(is_case, probability),
        "rule_recall": recall_score(is_case, flagged),
        "rule_precision": precision_score(is_case, flagged),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert set(SCORES) <= set(found)
    recalls = flagged[is_case].groupby(scored["Side"]).mean()
    assert pd.read_csv("march/tables/groups.csv")["recall"].tolist() == pytest.approx(recalls.tolist())
    for text in (said, Path("march/report.html").read_text(encoding="utf-8")):
        assert "holds what cross-validation promised" in text
        assert "Each column looks as it did in training" in text
    assert "Warning" not in said


def test_shuffled_labels_fail_in_their_ranking_and_a_rarer_class_only_in_its_calibration(evaluate):
    said = evaluate(SHUFFLED, status=1)
    assert "clearly worse than promised: AUC" in said
    assert "calibration is off" in said
    assert pd.read_csv("march/results.csv")["worse_than_promised"].item()
    shutil.rmtree("march")
    said = evaluate(MARCH[(MARCH["Churn"] == "No") | (MARCH.index % 6 == 0)], status=1)
    verdicts = pd.read_csv("march/summary.csv", index_col="figure")["verdict"]
    assert verdicts["cases"] == "fails" and "fails" not in verdicts[["auc", "pr_auc", "balanced_accuracy"]].tolist()
    assert "calibration is off" in said


def test_other_spellings_names_and_unlabelled_rows(evaluate):
    evaluate(MARCH[100:])
    expected = pd.read_csv("march/results.csv")
    labels = MARCH["Churn"].map({"Yes": "1", "No": "0"}).mask(MARCH.index < 100, "")
    renamed = MARCH.assign(Churn=labels).rename(columns={"Churn": "Left", "Months": "Tenure: months"})
    assert "dataset.rename=" in evaluate(renamed, "--target Left", status=2)
    for pair in ("Tenure: months:Months", "Months:Tenure: months"):
        assert "no label: 100" in evaluate(renamed, f"--target Left 'dataset.rename={pair}'")
        pd.testing.assert_frame_equal(pd.read_csv("march/results.csv"), expected)


def test_a_renamed_column_gives_groups_under_either_name(evaluate):
    for name in ("Tariff", "Plan"):
        evaluate(MARCH.rename(columns={"Plan": "Tariff"}), f"--by {name} dataset.rename=Tariff:Plan")
        assert sorted(pd.read_csv("march/tables/groups.csv")["rows"]) == sorted(MARCH["Plan"].value_counts())


def test_bad_input_is_refused_and_loses_nothing(evaluate, skewlab):
    refused = [
        (MARCH.drop(columns="Churn"), "", 'no column "Churn", which should hold the labels'),
        (MARCH.assign(Churn="No"), "", 'only one class, "No"'),
        (MARCH.assign(Churn=""), "", "has no labels"),
        (MARCH.assign(Churn=MARCH["Churn"].replace("Yes", "Gone")), "", 'the class "Gone"'),
        (MARCH, "--by Plna", 'Did you mean "Plan"?'),
        (MARCH, "--by Churn", "is the target"),
        (MARCH, "dataset.rename=A:B", "does not pair"),
        (MARCH, "dataset.rename=Age:Months", 'two columns named "Months"'),
    ]
    for table, options, message in refused:
        assert message in evaluate(table, options, status=2)
    assert not Path("march").exists()
    before = Path("out/results.csv").read_bytes()
    assert "would be lost" in skewlab("evaluate model churn.csv -o out", status=2)
    assert Path("out/results.csv").read_bytes() == before


def test_another_months_evaluation_is_not_replaced(evaluate):
    evaluate(MARCH[:700])
    before = Path("march/report.html").read_bytes()
    assert "another file or model" in evaluate(MARCH[700:1400], status=2)
    assert Path("march/report.html").read_bytes() == before


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("negative", ["not Yes", "rest", "others"])
def test_an_unknown_label_is_no_negative_whatever_that_class_is_called(skewlab, churn, negative, released):
    for name, table in {"past": churn, "march": MARCH}.items():
        labels = table["Churn"].replace("No", negative).mask((table.index < 40) & (name == "march"), "pending")
        table.assign(Churn=labels).to_csv(f"{name}.csv", index=False)
    skewlab("fit past.csv --target Churn model=logistic split=holdout page=false -o out")
    if released:
        rewrite(Path("out/model"), as_version_2)
    assert 'the class "pending"' in skewlab("evaluate out march.csv -o march", status=2)
    assert "no label: 40" in skewlab("evaluate out march.csv -o march dataset.missing=pending")


def test_only_the_classes_that_training_joined_count_as_the_rest(skewlab, churn):
    def three_classes(table):
        return table.assign(Churn=table["Churn"].mask((table["Churn"] == "No") & (table.index % 2 == 0), "Paused"))

    three_classes(churn).to_csv("past.csv", index=False)
    three_classes(MARCH).to_csv("march.csv", index=False)
    three_classes(MARCH).replace("Paused", "pending").to_csv("april.csv", index=False)
    skewlab("fit past.csv --target Churn dataset.positive=Yes model=logistic split=holdout page=false -o out")
    skewlab("predict out march.csv -o scored.csv")
    expected = roc_auc_score(MARCH["Churn"] == "Yes", pd.read_csv("scored.csv")["probability"])
    assert 'the class "pending"' in skewlab("evaluate out april.csv -o april", status=2)
    for out in ("march", "released"):
        skewlab(f"evaluate out march.csv -o {out}")
        assert pd.read_csv(f"{out}/results.csv")["auc"].item() == pytest.approx(expected)
        rewrite(Path("out/model"), as_version_2)


def test_a_loaded_model_that_is_fitted_again_promises_nothing(evaluate):
    model = library.load("model")
    assert model.promise_
    assert not hasattr(model.fit(SHUFFLED.drop(columns="Churn"), SHUFFLED["Churn"]), "promise_")


def test_a_model_from_python_with_several_classes_is_set_beside_chance(skewlab):
    X, y = blobs((500, 250, 150), gap=2)
    table = pd.DataFrame(X).add_prefix("x")
    library.save(library.SkewClassifier(model=Logistic()).fit(table[:400], y[:400]), "model")
    table.assign(y=y)[400:].to_csv("later.csv", index=False)
    assert "--target" in skewlab("evaluate model later.csv -o out", status=2)
    assert "no promise" in skewlab("evaluate model later.csv --target y --by x1 -o out")
    skewlab("evaluate model later.csv --target y -o out")
    assert not Path("out/tables/groups.csv").exists()
    table.assign(y=np.random.default_rng(1).permutation(y)).to_csv("later.csv", index=False)
    assert "where chance gives 0.5" in skewlab("evaluate model later.csv --target y -o shuffled", status=1)


def test_a_model_of_format_1_is_evaluated_and_sees_drift(skewlab):
    with zipfile.ZipFile(Path(__file__).parents[1] / "storage/stored/version-1.zip") as stored:
        stored.extractall()
    MARCH.assign(Months=MARCH["Months"].astype(int) + 30).to_csv("march.csv", index=False)
    said = skewlab("evaluate logistic march.csv -o out")
    assert '"Months" has moved up' in said
    assert pd.read_csv("out/results.csv")["auc"].item() > 0.7

import pandas as pd
import pytest
from tables import read_text


@pytest.mark.parametrize("method", ["smote", "random_over", "borderline_smote2", "ogpg resampler.iterations=30"])
def test_the_balanced_table_is_in_the_users_spellings(skewlab, churn, method):
    skewlab(f"resample churn.csv --target Churn -o balanced.csv --method {method}")
    table = read_text("balanced.csv")
    real, added = (table[table["skewlab_synthetic"] == mark].iloc[:, :-1] for mark in "01")
    assert real.merge(churn).equals(real)
    assert len(real) == 400 or method.startswith("ogpg")
    assert table["Churn"].value_counts().nunique() == 1
    assert set(added["Churn"]) == {"Yes"}
    assert set(added["Plan"]) <= {"007", "010", "gold"}
    patterns = {"Calls": r"\d+", "Bill": r"\$\d+\.\d\d", "Age": r"\d*", "Joined": r"202[0-2]-\d\d-\d\d"}
    for column, pattern in patterns.items():
        assert added[column].str.fullmatch(pattern).all(), column


def test_a_run_on_the_balanced_table_equals_one_on_the_real_rows(skewlab, churn):
    skewlab("resample churn.csv --target Churn -o balanced.csv")
    for name in ("churn", "balanced"):
        said = skewlab(f"run dataset.path={name}.csv dataset.target=Churn model=knn page=false out={name}")
    assert "as synthetic" in said
    pd.testing.assert_frame_equal(read_text("churn/predictions.csv"), read_text("balanced/predictions.csv"))


def test_undersampling_keeps_real_rows_and_a_weighting_method_is_refused(skewlab, churn):
    skewlab("resample churn.csv --target Churn --method spectral -o fewer.csv")
    table = read_text("fewer.csv")
    assert set(table["skewlab_synthetic"]) == {"0"}
    assert len(table.merge(churn)) == 2 * (churn["Churn"] == "Yes").sum()
    assert "was undersampled" in skewlab("run dataset.path=fewer.csv dataset.target=Churn model=knn", status=2)
    assert "does not change the rows" in skewlab("resample churn.csv --target Churn --method uws -o x.csv", status=2)
    assert "would be lost" in skewlab("resample churn.csv --target Churn -o churn.csv", status=2)


@pytest.mark.parametrize("method", ["smote_enn", "enn"])
def test_a_table_from_which_real_rows_were_removed_is_refused(skewlab, churn, method):
    skewlab(f"resample churn.csv --target Churn --method {method} -o cleaned.csv")
    pd.read_csv("cleaned.csv").sample(frac=1, random_state=0).to_csv("copy.csv", index=False)
    for name in ("cleaned", "copy"):
        assert "real rows removed" in skewlab(f"run dataset.path={name}.csv dataset.target=Churn model=knn", status=2)

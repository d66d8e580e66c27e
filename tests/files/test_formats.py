"""Every format gives the same table, and what only some formats state is heeded."""

import bz2

import numpy as np
import pandas as pd
import pytest
from customer_files import (
    ARFF,
    CLEAN,
    EXPECTED,
    FILES,
    FRAME,
    KEEL,
    SAME,
    lines,
    workbook,
)

from skewlab.data.errors import Refusal


@pytest.mark.parametrize("way", SAME)
def test_the_same_table_saved_another_way(load, way):
    dataset = load(SAME[way], target="churn")
    pd.testing.assert_frame_equal(dataset.features, EXPECTED)
    assert dataset.labels.tolist() == FRAME["churn"].tolist()
    assert dataset.checksum == load(CLEAN, target="churn").checksum


def test_the_checksum_follows_the_content(load):
    changes = [("", ""), ("34,", "35,"), ("Zürich", "Bern"), ("15,no", "15,yes"), ("01-15", "01-16"), ("age", "old")]
    assert len({load(CLEAN.replace(*change), target="churn").checksum for change in changes}) == len(changes)


@pytest.mark.parametrize(
    "first", ["<DATE>,<OPEN>,<UP>", "[id],[size],[y]", "{a},b,y", "2024-01-01 12:30,2,a", "1 12:30,2,a", "FEA1,FEA2,y"]
)
def test_a_csv_that_starts_like_another_format(load, first):
    assert len(load(lines(first, *["u,1,a", "v,2,b"] * 3), target="last", categorical="1").schema.names) == 3


def test_a_sas_transport_file_keeps_its_zeros_and_its_last_row(load):
    dataset = load((FILES / "visits.xpt").read_bytes())
    np.testing.assert_array_equal(dataset.features["visits"], [0, 2.5, np.nan, 0])
    assert dataset.labels.tolist() == ["a", "b", "a", "b"]


@pytest.mark.parametrize("pack", [bytes, bz2.compress])
def test_libsvm(load, pack):
    dataset = load(pack(b"# made up\n-1\n+1 1:0.5 3:2e1 # a remark\n-1 qid:3 2:-1.5\n"), target=None)
    assert dataset.features.to_dict("list") == {
        "feature_1": [0, 0.5, 0], "feature_2": [0, 0, -1.5], "feature_3": [0, 20, 0]
    }  # fmt: skip
    assert (dataset.target, dataset.labels.tolist(), dataset.published) == ("label", ["-1", "1", "-1"], False)


def test_a_sheet_can_be_named(load):
    book = workbook(March=FRAME, April=FRAME.head(5))
    assert len(load(book, target="churn", sheet="April").features) == 5
    with pytest.raises(Refusal, match='Did you mean "April"'):
        load(book, target="churn", sheet="Apirl")


def test_arff_and_keel_name_their_own_target(load):
    assert load(ARFF, target=None).target == "churn"
    assert load(KEEL.replace("@outputs churn", "@output city"), target=None).target == "city"
    assert 'names "churn" as its output' in load(KEEL, target="city").notes[0]
    with pytest.raises(Refusal, match=r"Set dataset\.target.*age, income"):
        load(CLEAN, target=None)


def test_sparse_arff_rows_and_declared_categories(load):
    head = "@relation r\n@attribute x numeric\n@attribute k {5,6}\n@attribute y {a,'b c'}\n@data\n"
    dataset = load(head + "{0 2.5, 2 'b c'}\n{1 6}\n{}\n")
    assert dataset.features.to_numpy().tolist() == [[2.5, "5"], [0, "6"], [0, "5"]]
    assert dataset.labels.tolist() == ["b c", "a", "a"]


def test_what_an_arff_header_declares_is_final(load):
    declarations = [
        "amount REAL",
        "n integer",
        "code string",
        "k {Male,MALE,null}",
        "day date dd/MM/yyyy",
        "y {a,A,NA}",
    ]
    rows = [
        f"00{n}0,{n},{n % 2},{['Male', 'MALE', 'null'][n % 3]},01/02/2024,{['a', 'A', 'NA'][n % 3]}" for n in range(12)
    ]
    dataset = load(lines("@relation r", *(f"@attribute {text}" for text in declarations), "@data", *rows))
    assert dataset.features.iloc[2].tolist() == [20, 2, "0", "null", pd.Timestamp("2024-02-01")]
    assert dataset.features["k"].nunique() == 3
    assert dataset.labels[:3].tolist() == ["a", "A", "NA"]


def test_a_wide_table(load):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5000)).round(3)).add_prefix("g")
    pd.testing.assert_frame_equal(load(frame.assign(y=[0, 1] * 10).to_csv(index=False)).features, frame)

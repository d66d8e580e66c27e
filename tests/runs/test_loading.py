"""Labels, the rows that are left out, and what the split needs."""

import subprocess
import sys

import pandas as pd
import pytest

from skewlab.data.errors import Refusal
from skewlab.files.options import USER_KEYS


def labelled(*labels):
    return "x,y\n" + "".join(f"{at % 3}.5,{label}\n" for at, label in enumerate(labels))


@pytest.mark.parametrize(
    ("spellings", "labels"),
    [
        (["Yes", "yes", " YES", "Yes", "No"], ["Yes"] * 4 + ["No"]),
        (["1", "1.0", "'1'", "0"], ["1", "1", "1", "0"]),
        (["AA", "Aa", "aa", "AA"], ["AA", "Aa", "aa", "AA"]),
        (["NA", "EU", "None", "EU"], ["NA", "EU", "None", "EU"]),
    ],
)
def test_the_spellings_of_a_class_are_one_class(load, spellings, labels):
    assert load(labelled(*spellings)).labels.tolist() == labels


@pytest.mark.parametrize(
    ("classes", "named", "positive"),
    [
        (["No", "Yes"], None, "No"),
        (["No", "Yes"], True, "Yes"),
        (["No", "Yes"], "yes", "Yes"),
        (["Yes", "No"], False, "No"),
        (["FALSE", "TRUE"], True, "TRUE"),
        (["0", "1"], 1.0, "1"),
        (["1.0", "0.0"], 0, "0.0"),
    ],
)
def test_the_positive_class(load, classes, named, positive):
    assert load(labelled(*classes, classes[1]), positive=named).positive == positive


def test_several_classes_run_as_they_are_or_one_against_the_rest(load):
    assert load(labelled(*"abcabc")).positive is None
    assert load(labelled(*"abcabc"), positive="b").labels.tolist() == ["rest", "b", "rest"] * 2
    assert load(labelled("rest", "walk", "run"), positive="rest").labels.tolist() == ["rest", "others", "others"]
    with pytest.raises(Refusal, match=r'Did you mean "walk"\? Set dataset\.positive'):
        load(labelled("rest", "walk", "run"), positive="wlak")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "A", "a"], "only the class"),
        (["", "", ""], "no labels"),
        ([at / 7 for at in range(20)] * 5, "continuous"),
        (list(range(18, 80)) * 5, "continuous"),
        ([f"name {at}" for at in range(20)], "free text"),
    ],
)
def test_one_class_or_a_continuous_target_is_refused(load, labels, message):
    with pytest.raises(Refusal, match=message):
        load(labelled(*labels))


@pytest.mark.parametrize(
    ("classes", "stray", "count"),
    [
        (["No", "Yes"], "Noo", 3),
        (["No", "Yes"], "Ye", 1),
        (["No", "Yes"], "1", 20),
        (["0", "1"], "O", 2),
        (["0", "1"], "11", 2),
        (["stayed", "left"], "NA", 60),
        (["stayed", "left"], "unknown", 9),
        (["stayed", "left"], "satyed", 3),
        (["<=50K", ">50K"], ">50K.", 40),
        (["setosa", "virginica", "versicolor"], "virginca", 2),
    ],
)
def test_stray_labels_are_refused_with_their_rows_and_both_remedies_work(load, classes, stray, count):
    text = labelled(*classes * 100, *[stray] * count)
    with pytest.raises(Refusal, match=rf'"{stray}" in data row {100 * len(classes) + 1}.*dataset\.categorical=y'):
        load(text)
    assert set(load(text, missing=[stray]).labels) == set(classes)
    assert set(load(text, categorical=["y"]).labels) == {*classes, stray}


@pytest.mark.parametrize(
    "classes",
    [
        ["No", "Yes", "Maybe"],
        ["0", "1", "2"],
        ["A", "B", "C"],
        ["cp", "im", "imL"],
        ["class 1", "class 2", "class 3"],
        ["Stage I", "Stage II", "Stage III"],
        ["Type A", "Type B", "Type C"],
        ["AAA", "BBB", "AA"],
        ["typical", "other", "atypical"],
    ],
)
def test_a_small_class_is_usable(load, classes):
    assert set(load(labelled(*classes[:2] * 100, *classes[2:] * 3)).labels) == set(classes)


def test_rows_without_a_label_are_left_out_and_counted(load):
    dataset = load(labelled("yes", "", "no", "?", "NA", "no"))
    assert dataset.features.index.tolist() == [0, 2, 5]
    assert dataset.labels.tolist() == ["yes", "no", "no"]
    assert dataset.notes == ("Rows of table.csv left out for having no label: 3.",)


def test_synthetic_rows_are_left_out(load):
    dataset = load("x,y,skewlab_synthetic\n1.5,a,0\n9.5,b,1\n2.5,b,0\n", target="last")
    assert dataset.features.to_dict() == {"x": {0: 1.5, 2: 2.5}}
    assert "synthetic" in dataset.notes[0]


def test_columns_for_the_split_are_set_aside_even_if_they_look_like_identifiers(load):
    text = "id,who,day,x,y\n" + "".join(f"{at},p{at},2024-01-{at + 1:02d},0.5,{at % 2}\n" for at in range(20))
    dataset = load(text, aside=["id", "who", "day"], drop=["who"])
    assert dataset.features.columns.tolist() == [spec["name"] for spec in dataset.schema.columns] == ["x"]
    assert dataset.aside.iloc[3].tolist() == [3, "p3", pd.Timestamp("2024-01-04")]
    with pytest.raises(Refusal, match='Did you mean "day"'):
        load(text, aside=["days"])


def test_a_test_file_is_read_by_the_training_files_types(load, save):
    train = "code,x,y\n007,1.5,no\n010,2.5,yes\n007,3.5,no\n"
    dataset = load(train, test_path=str(save("y;x;code\nYES;4,5;12\n;1;1\nno;5,5;12\n", "test.csv")))
    assert dataset.features["code"].tolist() == ["007", "010", "007", "12", "12"]
    assert dataset.features["code"].dtype == "category"
    assert dataset.features["x"].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]
    assert dataset.features.index.tolist() == [0, 1, 2, 0, 2]
    assert dataset.held_out.tolist() == [False] * 3 + [True] * 2
    assert dataset.labels.tolist() == ["no", "yes", "no", "yes", "no"]
    assert dataset.schema == load(train).schema
    for content, message in [("code,x,y\n1,1,maybe\n", 'class "maybe"'), ("code,x\n1,1\n", 'column "y"')]:
        with pytest.raises(Refusal, match=message):
            load(train, test_path=str(save(content, "test.csv")))


def test_the_default_keys_change_nothing_and_a_wrong_value_is_refused(load):
    defaults = {key: value for key, value in USER_KEYS.items() if key not in ("path", "target")}
    assert load(labelled(*"aba"), **defaults).checksum == load(labelled(*"aba")).checksum
    with pytest.raises(Refusal, match="one of: point, comma"):
        load(labelled(*"aba"), decimal="dot")


def test_importing_the_loader_is_cheap():
    code = "import sys, skewlab.runs.loading; print({'torch', 'sklearn', 'pooch', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"

import pandas as pd
import pytest

import skewlab
from skewlab import read
from skewlab.columns.frames import conform
from skewlab.columns.labels import match_labels
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.runs.loading import load_dataset


def test_initials_beside_yes_and_no_are_the_same_classes(load):
    rows = "".join(f"{number}.5,{label}\n" for number, label in enumerate(["Yes", "Yes", "Y", "No", "No", "n"] * 3))
    assert load("x,y\n" + rows).labels.tolist() == (["Yes"] * 3 + ["No"] * 3) * 3


def test_gaps_that_pandas_made_of_two_different_things_are_refused(load, save):
    text = "plan,y\n" + "None,a\n,b\ngold,a\nN/A,b\n" * 3
    dataset = load(text)
    with pytest.raises(Refusal, match="keep_default_na=False"):
        conform(pd.read_csv(save(text)), dataset.schema)
    as_text = pd.read_csv(save(text), dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(conform(as_text, dataset.schema), dataset.features)


def test_a_label_that_pandas_read_from_our_csv_loses_its_guard():
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5], "y": ["'-ve", "'+ve", "'-ve", "-ve"]})
    assert skewlab.read(frame, "y")[1].tolist() == ["-ve", "+ve", "-ve", "-ve"]


@pytest.mark.parametrize(
    ("found", "classes", "positions"),
    [
        (["b", " B", "c"], ["a", "b"], [1, 1, None]),
        (["1.0", "true", "N", "2"], ["No", "Yes"], [1, 1, 0, None]),
        (["1", "true", "y"], ["1.0", "Yes"], [0, None, None]),
        (["Gold", "gold", "GOLD"], ["gold", "Gold"], [1, 0, None]),
        (["0", "f"], ["F", "M"], [None, 0]),
        (["0"], ["F", "T"], [0]),
    ],
)
def test_a_label_matches_by_spelling_then_by_key_then_by_truth(found, classes, positions):
    assert match_labels(found, classes) == positions


@pytest.mark.parametrize(
    "cells", [["0", "-1"], ["1.0", "2"], ["TRUE", "false"], ["007", "8"], ["1", "a"], ["1.5", "2"]]
)
def test_the_labels_of_a_file_have_the_values_that_pandas_gives_them(save, cells):
    path = save("x,y\n" + "".join(f"{row / 7},{cells[row % 2]}\n" for row in range(8)))
    expected = pd.read_csv(path)["y"].tolist()
    assert repr(sorted(load_dataset({"path": str(path), "target": "y"}).label_values.values())) == repr(
        sorted(expected[:2])
    )
    assert repr(read(path, "y")[1].tolist()) == repr(cells * 4 if "1.5" in cells else expected)


@pytest.mark.parametrize("dtype", [None, object, "category"])
@pytest.mark.parametrize("values", [[1, 0], [True, False], [2.0, 1.0], ["1", "0"], [" a", "b"]])
def test_the_labels_of_a_frame_keep_their_own_values(values, dtype):
    frame = pd.DataFrame({"y": pd.Series(values * 4, dtype=dtype), "x": [row / 7 for row in range(8)]})[::-1]
    assert repr(read(frame, "y")[1].tolist()) == repr(values[::-1] * 4)


def test_a_frame_takes_the_place_of_the_file_and_only_the_joined_class_is_text(tmp_path):
    frame = pd.DataFrame({"x": [row / 7 for row in range(9)], "g": list("abc") * 3, "y": [1, 2, 3] * 3})
    dataset = load_dataset({"path": "absent.csv", "target": "y", "positive": 2}, table=frame, aside=["g"])
    assert (dataset.label_values, dataset.published, list(dataset.aside)) == ({"2": 2, "rest": "rest"}, False, ["g"])
    X, y = read(frame, "y", positive=2)
    assert y.tolist() == ["rest", "2", "rest"] * 3
    X.to_parquet(tmp_path / "X.parquet")
    assert Schema.of(pd.read_parquet(tmp_path / "X.parquet")).joined == ["1", "3"]

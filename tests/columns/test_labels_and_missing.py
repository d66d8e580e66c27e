import pandas as pd
import pytest

import skewlab
from skewlab.columns.frames import conform
from skewlab.data.errors import Refusal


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

"""Cells that look like one kind of value and are another."""

import numpy as np
import pandas as pd
import pytest

import skewlab
from skewlab.models import Logistic


def test_a_month_with_a_day_is_no_month_with_a_year(load_column):
    days = pd.date_range("2023-01-01", periods=300, freq="3D").strftime("%b-%d").tolist()
    assert load_column(days).features["x"].dtype == "category"


def test_the_last_moment_of_sql_server_is_missing(load_column):
    cells = [f"2024-01-{day} 10:00:00.1234567" for day in range(11, 20)] + ["9999-12-31 23:59:59.9999999"]
    assert load_column(cells).features["x"].isna().tolist() == [False] * 9 + [True]


def test_a_bound_in_percent_lies_just_past_it(load_column):
    assert load_column([">90%", "91%", "90%", "45%"]).features["x"].tolist() == pytest.approx([0.905, 0.91, 0.9, 0.45])


def test_true_and_false_answer_a_question_that_has_other_answers_too():
    answers = np.tile(["yes", "no", "no", "unknown", "refused"], 40)
    model = skewlab.SkewClassifier(model=Logistic()).fit(pd.DataFrame({"smokes": answers}), answers == "yes")
    found, expected = (model.predict_scores(pd.DataFrame({"smokes": new})) for new in ([True, False], ["yes", "no"]))
    assert found.tolist() == expected.tolist()


def test_orc_is_refused_by_its_name(tmp_path):
    pd.DataFrame({"x": [1.5, 2.5], "y": [0, 1]}).to_orc(tmp_path / "rows.orc")
    with pytest.raises(ValueError, match="ORC format"):
        skewlab.read(tmp_path / "rows.orc", "y")

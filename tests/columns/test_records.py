"""A row given as a dict has the probability that it has in a file."""

import datetime
import warnings

import numpy as np
import pandas as pd
import pytest

import skewlab
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.data.errors import Refusal
from skewlab.models import Logistic

pytestmark = pytest.mark.filterwarnings("ignore::skewlab.pipeline.drift.DriftWarning")
HEADER = "Age;Bill;Plan;Extra;Joined;Paid"
ROWS = {
    "41;1,234;007;None;13.02.2021;yes": [41, 1.234, "007", "None", datetime.datetime(2021, 2, 13), True],
    "41;2,5;010;NA;02.03.2021;no": ["41", "2,5", 10, "NA", "02.03.2021", "No"],
    "19;3;gold;Roaming;02.03.2021;no": [np.int64(19), 3, " GOLD", "Roaming", datetime.date(2021, 3, 2), 0],
    "30;1;new;Roaming;02.03.2021;": [30.0, 1, "new", "Roaming", "2021-03-02", None],
    "50;;;;;yes": [50, None, None, None, None, "yes"],
}
RECORDS = [dict(zip(HEADER.split(";"), row, strict=True)) for row in ROWS.values()]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A model from a German file, and the probabilities of `ROWS` in another."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("records")
    table = {
        "Age": rng.integers(18, 70, 300),
        "Bill": rng.uniform(0, 5, 300).round(2),
        "Plan": rng.choice(["007", "010", "gold"], 300),
        "Extra": rng.choice(["None", "NA", "Roaming", ""], 300),
        "Joined": (pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 700, 300), "D")).strftime("%d.%m.%Y"),
        "Paid": rng.choice(["yes", "no"], 300),
        "y": rng.random(300) < 0.3,
    }
    pd.DataFrame(table).to_csv(folder / "past.csv", sep=";", decimal=",", index=False)
    (folder / "new.csv").write_text("\n".join([HEADER, *ROWS]))
    model = skewlab.SkewClassifier(model=Logistic(), thresholds=False).fit(*skewlab.read(folder / "past.csv", "y"))
    ((_, typed),) = read_for_scoring(folder / "new.csv", model.schema_)
    return model, model.predictions(model.coder_.encode(typed)).stated


@pytest.mark.parametrize("row", range(len(ROWS)))
@pytest.mark.parametrize("form", [dict, pd.Series, lambda one: [one], lambda one: one | {"tags": ["a", "b"]}])
def test_one_row(trained, row, form):
    model, expected = trained
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        np.testing.assert_allclose(model.predict_proba(form(RECORDS[row])), expected[[row]], rtol=1e-12)


@pytest.mark.parametrize("rows", [[0, 4], [1, 4], [2, 3, 4], [0, 1, 2, 3, 4]])
def test_a_list_of_dicts_and_a_dict_of_lists(trained, rows):
    model, expected = trained
    chosen = [RECORDS[row] for row in rows]
    sparse = [{name: value for name, value in one.items() if value is not None} for one in chosen]
    for table in (chosen, sparse, {name: [one[name] for one in chosen] for name in chosen[0]}):
        np.testing.assert_allclose(model.predict_proba(table), expected[rows], rtol=1e-12)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"Age": 41}, 'lacks .* "Bill"'),
        ({}, "Give a dict"),
        ({"Age": []}, "Give a dict"),
        ({"a": [1], "b": [1, 2]}, "equally"),
    ],
)
def test_what_is_no_table_of_the_models_columns_is_refused(trained, table, said):
    with pytest.raises(Refusal, match=said):
        trained[0].predict_proba(table)

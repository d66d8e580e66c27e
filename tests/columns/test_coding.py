import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from methods import messy_table
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.vectors import MOST_LEVELS, OneHotScaler
from skewlab.data.rows import Rows
from skewlab.files.writing import from_text, write_csv


def test_a_table_comes_back_from_its_codes():
    frame = messy_table()[0].drop(columns="ratio")
    coder = OrdinalCoder.fit(frame)
    pd.testing.assert_frame_equal(coder.decode(coder.encode(frame), frame), frame)


def test_only_the_categories_of_the_training_rows_are_known():
    kind = pd.CategoricalDtype(["a", "b", "only in test"])
    coder = OrdinalCoder.fit(pd.DataFrame({"c": pd.Series(["b", "a"], dtype=kind)}))
    rows = coder.encode(pd.DataFrame({"c": ["a", "only in test", "b", None]}))
    np.testing.assert_array_equal(rows.values[:, 0], [0, np.nan, 1, np.nan])
    assert rows.levels.tolist() == [2]


def test_numbers_are_imputed_and_scaled_as_by_scikit_learn():
    values = np.random.default_rng(0).normal(5, 3, size=(50, 3))
    values[::7, 1] = np.nan
    rows = Rows(values, np.zeros(3, int))
    expected = StandardScaler().fit_transform(SimpleImputer(strategy="median").fit_transform(values))
    np.testing.assert_allclose(OneHotScaler.fit(rows).encode(rows), np.c_[expected, np.isnan(values[:, 1])], atol=1e-12)


def test_ten_thousand_categories_stay_narrow_and_decode_to_real_ones():
    rows = Rows(np.arange(10_000.0)[:, None], np.array([10_000]))
    vectoriser = OneHotScaler.fit(rows)
    points = vectoriser.encode(rows)
    assert points.shape == (10_000, MOST_LEVELS + 1)
    decoded = vectoriser.decode(points, rows[5000:], np.random.default_rng(0)).values
    assert decoded.min() >= 5000
    assert len(np.unique(decoded)) > 1000


@given(st.lists(st.text("=+-@'a1. ,\"\n", min_size=1), min_size=1, max_size=5))
def test_text_survives_a_csv_and_never_starts_a_formula(tmp_path_factory, cells):
    frame = pd.DataFrame({"=name": cells, "number": -1.5})
    write_csv(path := tmp_path_factory.mktemp("csv") / "table.csv", frame)
    read = pd.read_csv(path, dtype={"'=name": str}, keep_default_na=False)
    assert not any(cell[0] in "=@" and len(cell) > 1 for cell in read["'=name"])
    pd.testing.assert_frame_equal(from_text(read), frame)


def test_numbers_and_signs_are_not_taken_for_formulas(tmp_path):
    cells = ["-1", "+", "-", "-3.5%", "-$40", "<=50K", "=SUM(A1)", "-2+A1", "@x"]
    write_csv(tmp_path / "table.csv", pd.DataFrame({"a": pd.Categorical(cells)}))
    assert (tmp_path / "table.csv").read_text().split() == ["a", *cells[:6], "'=SUM(A1)", "'-2+A1", "'@x"]

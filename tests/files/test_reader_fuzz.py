"""Whatever a file holds, it is read rightly or refused."""

import csv
import datetime
import io
import json

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skewlab.columns.numerals import is_numeral, parse_numerals
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.columns.spelling import spell
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema

fuzz = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
PIECES = [*"0159,,;\t \n\n\"'.-+%$()e/:?{}\\é", "\r\n", "NA", "inf", "2024-01-02", "1/2/24", "Mar", "kg", "y", "1e999"]
scraps = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
STARTS = ["", "x,z,y\n1,2,a\n3,4,b\n", "x y\n1 a\n", "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"]


@fuzz
@given(st.sampled_from(STARTS), st.lists(scraps, max_size=12).map("".join))
def test_any_text_is_read_or_refused(load, start, rest):
    try:
        dataset = load(start + rest, target="last")
    except Refusal as refusal:
        assert "table.csv" in str(refusal)
    else:
        assert len(dataset.features) == len(dataset.labels) >= len(set(dataset.labels)) > 1


@fuzz
@given(st.lists(scraps, min_size=2, max_size=6), st.sampled_from(",;\t"))
def test_scoring_reads_any_column_as_training_did(load, save, cells, separator):
    buffer = io.StringIO()
    rows = [["x", "k", "y"], *([cell, "1", "ab"[at % 2]] for at, cell in enumerate(cells))]
    csv.writer(buffer, delimiter=separator).writerows(rows)
    try:
        dataset = load(buffer.getvalue())
    except Refusal as refusal:
        assert 'column "x"' in str(refusal)
        return
    ((_, features),) = read_for_scoring(save(buffer.getvalue()), Schema(**json.loads(json.dumps(vars(dataset.schema)))))
    assert len(features) == len(spell(features, dataset.schema)) == len(cells)
    pd.testing.assert_frame_equal(features, dataset.features)


@given(st.lists(scraps, min_size=20, max_size=20), st.sampled_from(".,"))
def test_whatever_looks_like_a_number_has_a_value(cells, mark):
    spellings = pd.Series(cells, dtype="str")
    np.testing.assert_array_equal(np.isnan(parse_numerals(spellings, mark)), ~is_numeral(spellings, mark))


@fuzz
@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=2, max_size=4),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'")]),
    st.sampled_from([("", ""), ("$", ""), ("", " €"), ("EUR ", "")]),
)
def test_amounts_in_any_style_are_read_and_spelled_back(load_column, cents, marks, units):
    style = str.maketrans({".": marks[0], ",": marks[1]})
    cells = ["-" * (cent < 0) + f"{abs(cent) / 100:,.2f}".translate(style).join(units) for cent in cents]
    dataset = load_column(cells, separator=";")
    assert dataset.features["x"].tolist() == [cent / 100 for cent in cents]
    assert spell(dataset.features, dataset.schema)["x"].tolist() == cells


@fuzz
@given(
    st.lists(st.dates(datetime.date(1970, 1, 2), datetime.date(2060, 1, 1)), min_size=2, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%d %B %Y", "%d%b%Y"]),
)
def test_dates_are_read_rightly_or_refused_as_ambiguous(load_column, days, form):
    try:
        dataset = load_column([day.strftime(form) for day in days], name="due")
    except Refusal as refusal:
        assert "told apart" in str(refusal)
        assert max(day.day for day in days) <= 12
    else:
        assert dataset.features["due"].dt.date.tolist() == days

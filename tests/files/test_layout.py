"""The header, the data and the footnotes of a delimited file are told apart."""

import pytest
from customer_files import CLEAN, FRAME, LINES, lines

from skewlab.data.errors import Refusal


@pytest.mark.parametrize(
    "text",
    [
        lines(*LINES),
        "1.5,2,rare\n" + "2.5,3,common\n3.5,1,common\n" * 5,
        ">20,10+,rare\n" + "2.5,3,common\n3.5,1,common\n" * 5,
        "low,big,a\nlow,small,b\nhigh,big,a\nhigh,small,a\n",
        " 1.5   2 0\n11.5  12 1\n 3.5   2 0\n",
        "1,5;2,25;0\n2,5;3,75;1\n3,5;1,25;0\n",
        "1.5,,,,a\n" + "2.5,3,4,5,b\n3.5,1,1,1,a\n" * 3,
    ],
)
def test_without_a_header_the_first_row_stays_data(load, text):
    dataset = load(text, target="last")
    assert len(dataset.features) == len(text.splitlines())
    assert dataset.features.columns[0] == "column_1"
    assert "no header" in dataset.notes[0]


@pytest.mark.parametrize("header", ["0,1,2,label", "2019,2020,2021,label", "a,2020,2021,label"])
def test_a_header_of_numbers(load, header):
    dataset = load(lines(header, *["5,3,8,a", "1,9,2,b"] * 3), target="last")
    assert (dataset.target, len(dataset.features)) == ("label", 6)


def test_the_header_and_the_separator_can_be_stated(load):
    text = "7:3:9\n" + "5:3:0\n1:9:1\n" * 3
    assert load(text, target="9", header=True, separator=":").features.columns.tolist() == ["7", "3"]
    assert len(load("x,y\nu,v\n1,a\n2,b\n1,a\n", header=2).features) == 3
    assert len(load("a,b\nc,d\nx,y\n1,a\n2,b\n1,a\n", skip="2").features) == 3


def test_a_unit_over_a_single_column_is_refused_with_the_option(load):
    with pytest.raises(Refusal, match=r"dataset\.header=2"):
        load("x,y\nkg,label\n1.5,a\n2.5,b\n3.5,a\n4.5,b\n")


def test_a_header_repeated_by_joining_files_is_left_out(load):
    dataset = load(CLEAN + CLEAN, target="churn")
    assert dataset.features["age"].tolist() == FRAME["age"].tolist() * 2


def test_a_cell_may_hold_separators_and_line_breaks(load):
    dataset = load('x,note,y\n1,"a, b\nc",u\n2,"say ""hi""",v\n3,5" nail,u\n')
    assert dataset.features["note"].tolist() == ["a, b\nc", 'say "hi"', '5" nail']


def test_a_remark_and_a_footnote_far_down_a_long_file(load):
    rows = ["Bern,1.5,a,", "New York,2.5,b,"] * 50_000
    dataset = load(lines("city,x,y,", *rows, "Rome,3.5,a,checked", "Total,200003.5,,", "Made by the office of figures"))
    assert dataset.features.shape == (100_001, 2)
    assert len(dataset.notes) == 3


def test_a_last_row_that_only_looks_like_a_total_is_data(load):
    for word in ("Total", "Average", "Total Recall"):
        assert len(load(lines("film,kind,y", *["Up,u,a", "Her,v,b"] * 3, f"{word},u,a")).features) == 7

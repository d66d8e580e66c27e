from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skewlab.columns.spelling import spell_numbers


@pytest.mark.parametrize(
    ("values", "style", "expected"),
    [
        ([1234567.891, -0.001, 5], {"decimals": 2, "thousands": "."}, ["1.234.567,89", "0", "5"]),
        (
            [-123456.5, 999.999],
            {"decimals": 2, "padded": 2, "prefix": "€", "thousands": " "},
            ["-€123 456,50", "€1 000,00"],
        ),
        ([0.125, 0.0005], {"decimals": 2, "suffix": "%"}, ["12,5%", "0,05%"]),
        ([1e20, 0.1], {"decimals": 324}, ["100000000000000000000", "0,1"]),
        ([], {"decimals": 0}, []),
    ],
)
def test_numbers_take_their_columns_marks_and_units(values, style, expected):
    assert spell_numbers(np.array(values), style | {"decimal": ","}).to_pylist() == expected


@given(st.integers(-(10**14), 10**14), st.integers(0, 14))
def test_a_number_with_so_many_decimals_is_spelled_as_the_decimal_module_does(digits, decimals):
    number = Decimal(digits).scaleb(-decimals)
    style = {"decimal": ".", "thousands": ",", "decimals": decimals, "padded": decimals}
    assert spell_numbers(np.array([float(number)]), style).to_pylist() == [f"{number:,.{decimals}f}"]

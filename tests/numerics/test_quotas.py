import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skewlab.numerics.quotas import quotas


@pytest.mark.parametrize(
    ("total", "weights", "sizes", "expected"),
    [
        (10, [5, 3, 2], [9, 9, 9], [5, 3, 2]),
        (7, [5, 3, 2], [9, 9, 9], [4, 2, 1]),  # 3.5, 2.1 and 1.4
        (12, [8, 3, 1], [4, 20, 20], [4, 6, 2]),  # the 8 rows that are left go 3 to 1
        (12, [8, 3, 1], [4, 5, 20], [4, 5, 3]),  # and then the second is full too
        (5, [1, 0, 0], [2, 2, 4], [2, 1, 2]),  # groups without weight fill up by size
        (3, [9, 1], [0, 3], [0, 3]),
    ],
)
def test_quotas_worked_by_hand(total, weights, sizes, expected):
    assert quotas(total, np.array(weights, float), np.array(sizes)).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 50)), min_size=1, max_size=8), st.floats(0, 1))
def test_quotas_add_up_and_fit(groups, share):
    weights, sizes = np.array(groups).T
    total = round(share * sizes.sum())
    shares = quotas(total, weights / 7, sizes)
    assert shares.sum() == total
    assert ((shares >= 0) & (shares <= sizes)).all()

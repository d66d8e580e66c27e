import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from skewlab.resamplers import SMOTE

RNG = np.random.default_rng(0)
Y = (RNG.random(300) < 0.2).astype(int)
TABLE = pd.DataFrame(
    {
        "postcode": RNG.choice(RNG.integers(10_000, 99_999, 40), 300),
        "floor": RNG.choice([10, 11, 12, 14, 15], 300),
        "salary": RNG.integers(10**6, size=300),
        "note": [f"the customer rang {number} times about a bill" for number in range(300)],
    }
)


def test_synthetic_rows_hold_real_codes_and_texts_but_new_amounts():
    made = SMOTE(random_state=0).fit_resample(TABLE, Y)[0][300:]
    assert made["postcode"].isin(TABLE["postcode"][Y == 1]).all()
    assert made["note"].isin(TABLE["note"][Y == 1]).all()
    assert made["floor"].isin(TABLE["floor"]).all()
    assert not made["salary"].isin(TABLE["salary"]).any()


def test_codes_of_which_few_repeat_are_told_from_amounts_of_which_as_many_do():
    rng = np.random.default_rng(0)
    managers = rng.choice(10**6, 1000, replace=False)
    table = pd.DataFrame({"manager": rng.choice(managers, 300), "price": rng.integers(1000, size=300)})
    made = SMOTE(random_state=0).fit_resample(table, Y)[0][300:]
    assert made["manager"].isin(table["manager"][Y == 1]).all()
    assert made["price"].isin(table["price"]).mean() < 0.5


def test_a_code_comes_from_the_nearest_real_row_of_the_class_and_a_float_array_has_none():
    table = TABLE[["postcode", "salary"]].to_numpy(float)
    interpolated = SMOTE(random_state=0).fit_resample(table, Y)[0][300:]
    nearest = cdist(interpolated / table.std(0), table[Y == 1] / table.std(0)).argmin(1)
    made = SMOTE(random_state=0).fit_resample(pd.DataFrame(table), Y)[0][300:]
    np.testing.assert_array_equal(made, np.c_[table[Y == 1][nearest, 0], interpolated[:, 1]])
    assert not np.isin(interpolated[:, 0], table[:, 0]).all()

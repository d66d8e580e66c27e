import numpy as np
import pandas as pd
import pytest
import yaml

from skewlab.data.copies import copies_among, find_copies, first_equal_rows
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import config_folder


def test_groups_are_those_of_pandas():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.choice([0.0, -0.0, 1, np.nan], 200), "b": rng.choice(["x", "y", None], 200)})
    found = find_copies(frame)
    assert found.groups.tolist() == frame.groupby(["a", "b"], dropna=False, sort=False).ngroup().tolist()
    assert found.twins == frame.duplicated(keep=False).sum()


@pytest.mark.parametrize(("rows", "columns", "levels"), [(500, 3, 2), (2000, 12, 2), (300, 3, 12), (20_000, 5, 10)])
@pytest.mark.parametrize("seed", range(3))
def test_rows_that_coincide_by_chance_are_not_copies(rows, columns, levels, seed):
    found = copies_among(np.random.default_rng(seed).integers(levels, size=(rows, columns)).astype(float))
    assert found.together is None
    assert found.twins == pytest.approx(found.expected, rel=0.5)


def test_zero_rows_are_not_a_copied_record_but_copies_beside_them_are():
    values = np.random.default_rng(0).normal(size=(5000, 6))
    values[:3000] = 0
    assert copies_among(values).together is None
    values[3000:3100] = values[3100:3200]
    together = copies_among(values).together
    assert len(set(together[:3000])) == 3000
    assert together[3000:3100].tolist() == together[3100:3200].tolist()


def test_the_copies_of_diabetes_are_all_kept_together(public_data):
    features = load_dataset(yaml.safe_load((config_folder() / "dataset/diabetes.yaml").read_text())).features
    found = find_copies(features)
    assert round(found.twins / 520, 2) == 0.72
    assert len(set(found.together)) == 251


@pytest.mark.parametrize("zeros", [0, 0.8])
@pytest.mark.parametrize("originals", [3, 40])
def test_copies_stay_together_however_many_there_are(originals, zeros):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2000, 30)).round(1) * (rng.random((2000, 30)) >= zeros)
    source = np.concatenate([np.arange(2000), np.arange(2000) % originals])
    assert copies_among(values[source]).together.tolist() == source.tolist()


@pytest.mark.parametrize("blank", [0, -999, np.nan])
def test_blank_rows_of_several_regions_are_not_copies(blank):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(5000, 30))
    values[:1000], values[:, 0] = blank, rng.integers(1, 4, 5000)
    assert copies_among(values).together is None


def test_each_row_points_to_the_first_that_equals_it():
    values = np.random.default_rng(0).choice([0, 1, -1, 2.5, np.nan, -np.nan], (20_000, 5))
    seen = {}
    assert first_equal_rows(values).tolist() == [seen.setdefault(row.tobytes(), at) for at, row in enumerate(values)]

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skewlab.data.degrading import Degrading

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [100, 600, 300]))
TRAIN = np.flatnonzero(np.arange(1000) % 5)


def test_the_ratio_thins_only_the_rarest_class_and_a_higher_one_thins_it_further():
    before = np.bincount(LABELS[TRAIN])
    mild, hard = (Degrading(ratio).apply(LABELS, TRAIN, [0]) for ratio in (10, 40))
    assert np.bincount(hard.labels).tolist() == [round(before[1] / 40), before[1], before[2]]
    assert set(hard.indices) < set(mild.indices) < set(TRAIN)
    np.testing.assert_array_equal(hard.labels, LABELS[hard.indices])
    assert not hard.notes


@pytest.mark.parametrize(("ratio", "kept"), [(2, (LABELS[TRAIN] == 0).sum()), (5000, 2)])
def test_a_ratio_that_cannot_be_reached_is_noted(ratio, kept):
    rows = Degrading(ratio).apply(LABELS, TRAIN, [0])
    assert (rows.labels == 0).sum() == kept
    assert f"there are {kept}" in rows.notes[0]


def test_noise_flips_its_share_of_each_class():
    true = LABELS[TRAIN]
    mild, hard = (Degrading(label_noise=share).apply(LABELS, TRAIN, [0]).labels for share in (0.1, 0.3))
    np.testing.assert_array_equal(np.bincount(true[hard != true]), (0.3 * np.bincount(true)).round())
    np.testing.assert_array_equal(hard[mild != true], mild[mild != true])


def test_they_are_settings_of_the_data_that_leave_the_test_rows_alone(skewlab, churn):
    command = "run -m dataset.path=churn.csv dataset.target=Churn page=false thresholds=false split=holdout"
    skewlab(f"{command} model=tree,knn dataset.ratio=null,20 dataset.label_noise=0,0.2 out=out")
    assert json.loads(Path("out/run.json").read_text())["fitted"] == 8
    runs = list(Path("out/runs").iterdir())
    assert len({pd.read_csv(run / "predictions.csv")[["row", "label"]].to_csv() for run in runs}) == 1
    counts = [json.loads((run / "details.json").read_text())["folds"][0]["resampled_counts"] for run in runs]
    assert sorted(map(counts.count, counts)) == [2] * 8
    assert min(count["Yes"] / count["No"] for count in counts) == pytest.approx(1 / 20, abs=0.003)
    assert not pd.read_csv("out/significance.csv")[["a", "b"]].stack().str.contains("dataset").any()
    assert "dataset.label_noise is 10" in skewlab(f"{command} model=tree dataset.label_noise=10", status=2)

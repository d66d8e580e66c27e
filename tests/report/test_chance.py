"""What a run says of its score's interval, of chance, and of a target that it misses."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tables import blobs

from skewlab.evaluation.grid import Grid
from skewlab.evaluation.migrations import update_record
from skewlab.evaluation.record import read_record
from skewlab.report.answer import answer

RUN = "run dataset=file dataset.path=t.csv dataset.target=y model=logistic resampler=none page=false out=o"


@pytest.fixture
def table(tmp_path):
    """Write `t.csv`, in which runs of ten rows with one `who` are nearly the same."""

    def write(shift, classes=2, copies=1):
        rng = np.random.default_rng(1)
        y = np.maximum(rng.integers(8, size=800 // copies) - 8 + classes, 0)
        values = np.repeat(rng.normal(size=(len(y), 3)) + shift * y[:, None], copies, axis=0)
        rows = pd.DataFrame(values + rng.normal(0, 0.1, values.shape), columns=list("abc"))
        rows.assign(y=np.repeat(y, copies), who=np.arange(800) // 10).to_csv(tmp_path / "t.csv", index=False)
        return y

    return write


def test_a_model_of_noise_is_said_first_not_to_beat_chance(skewlab, table, tmp_path):
    share = table(shift=0).mean()
    said = " ".join(skewlab(f"{RUN} split=cv dataset.drop=who save=true").split())
    first, second, *_ = answer(read_record(tmp_path / "o"))
    assert "logistic+none does not beat chance" in first
    assert f"chance gives {share:.3f}" in second
    assert "catches" not in said
    assert "The saved model of logistic+none on t does not beat chance" in said


def test_a_precision_out_of_reach_is_in_the_answer(skewlab, table, tmp_path):
    table(shift=0.5)
    said = skewlab(f"{RUN} split=cv dataset.drop=who decision.rule=precision decision.at_least=0.9")
    assert "beat chance" not in said
    assert "A precision of at least 90% cannot be reached" in " ".join(answer(read_record(tmp_path / "o")))


def test_a_macro_average_is_named(skewlab, table, tmp_path):
    table(shift=1, classes=3)
    skewlab(f"{RUN} split=cv dataset.drop=who")
    assert re.search(r"mean macro PR-AUC of .* chance gives 0.333", answer(read_record(tmp_path / "o"))[0])
    assert "are macro averages" in (tmp_path / "o/summary.md").read_text(encoding="utf-8")


def test_groups_are_resampled_whole_also_in_old_results(skewlab, table, tmp_path):
    table(shift=0.7, copies=10)
    skewlab(f"{RUN} split=group split.column=who split.repeats=2")
    record = read_record(tmp_path / "o")
    (run,), whole = record.runs, replace(record.runs[0].tested, unit=None)

    def accuracy():
        grid = Grid(record)
        interval = grid.estimates("t", "logistic+none").intervals["accuracy"]
        assert interval.score == pytest.approx(record.results["accuracy"].mean())
        return interval

    by_group = accuracy()
    assert by_group.error > 0.8 * np.sqrt(by_group.score * (1 - by_group.score) / 80)
    run.tested = whole
    update_record(record)
    assert accuracy().error == pytest.approx(by_group.error, rel=0.4)
    run.tested = whole[(whole.repeat == 0) & (whole.fold < 2)]
    update_record(record)
    assert Grid(record).estimates("t", "logistic+none").bounds("auc")[0] < 0.5
    assert "beat chance" not in " ".join(answer(record))
    run.tested = whole
    assert accuracy().error < by_group.error / 2


def test_a_threshold_of_zero_is_recorded(skewlab, table, tmp_path):
    table(shift=0)
    skewlab(f"{RUN} split=holdout model=tree model.max_depth=1 decision.rule=recall decision.at_least=0.99")
    (run,) = read_record(tmp_path / "o").runs
    assert run.details["folds"][0]["threshold"] == 0
    assert (run.predictions["predicted_rule"] == "1").all()


@pytest.mark.parametrize("gap", [0, 2])
def test_one_tiny_class_does_not_hide_that_the_others_are_told_apart(skewlab, gap):
    X, y = blobs((300, 150, 8), gap=gap)
    X[y == 2, 0] -= 2 * gap
    pd.DataFrame(X).add_prefix("x").assign(y=np.array(["oak", "pine", "yew"])[y]).to_csv("trees.csv", index=False)
    said = skewlab("run dataset.path=trees.csv dataset.target=y model=logistic split=holdout page=false out=out")
    assert ("does not beat chance" in " ".join(said.split())) == (gap == 0)

import pytest
from report.made_up import record, run, sweep

from skewlab.data.errors import Refusal
from skewlab.evaluation.record import read_record, write_record
from skewlab.report.answer import answer
from skewlab.report.merging import merge
from skewlab.report.summary import summarise


def single(resampler="none"):
    return sweep(["a"], [resampler], ["knn"], rows=20)


def test_the_same_run_counts_once_and_the_result_can_be_written(tmp_path):
    write_record(single(), tmp_path / "again")
    again = read_record(tmp_path / "again")
    again.results["seconds"] = 9.0
    merged = merge([single(), single("smote"), again])
    write_record(merged, tmp_path / "merged")
    back = read_record(tmp_path / "merged")
    assert list(summarise(back)["folds"]) == [5, 5]
    assert len({one.folder for one in back.runs}) == 2
    assert answer(back) == answer(merged)


def test_one_folder_stays_as_it_is():
    assert [one.folder for one in merge([single(), single()]).runs] == ["."]


def test_a_skipped_run_is_kept_once():
    made = record(run("a", "none", "cnn2d", []))
    assert list(summarise(merge([made, made, single()]))["status"]) == ["skipped", "ok"]


def test_other_data_under_the_same_name_stay_apart():
    other = single()
    other.about["datasets"]["a"]["checksum"] = "other"
    merged = merge([single(), other, other])
    assert list(summarise(merged)["dataset"]) == [one.identity["dataset"] for one in merged.runs] == ["a", "a #2"]
    assert other.runs[0].identity["dataset"] == "a"


def test_different_results_of_one_run_are_refused():
    other = single()
    other.results.loc[2, "f1"] += 0.01
    with pytest.raises(Refusal, match=r"different results for dataset=a .*model=knn"):
        merge([single(), other])


def test_different_folds_under_one_seed_are_refused():
    other = single("smote")
    other.runs[0].tested.row[:] = other.runs[0].tested.row[::-1].copy()
    with pytest.raises(Refusal, match="different folds"):
        merge([single(), other])

"""A path finds its files, and a name its column."""

import pytest
from customer_files import CLEAN, FRAME, workbook

from skewlab.data.errors import Refusal
from skewlab.files.formats import dataset_files
from skewlab.runs.loading import load_dataset


def test_a_column_may_be_named_in_another_letter_case(load):
    text = 'Last,Age,"Size, m2",Shop,Churn\n' + "u,30,5,p,a\nv,40,6,q,b\n" * 2
    dataset = load(text, target="CHURN", drop="age,size, M2", aside=["shop"])
    assert (dataset.target, list(dataset.features), list(dataset.aside)) == ("Churn", ["Last"], ["Shop"])
    assert load(text, target="last").target == "Churn"
    assert load(workbook(Notes=FRAME.drop(columns="churn"), Data=FRAME), target="Churn").target == "churn"


def test_a_path_means_a_file_a_folder_or_a_pattern(save, tmp_path):
    second, first, odd = save(CLEAN, "b.csv"), save(CLEAN, "a.csv"), save(CLEAN, "c[1].dat")
    save("about", "README.md"), save("", ".hidden.csv")
    assert dataset_files(str(tmp_path)) == [first, second, odd]
    assert dataset_files(str(tmp_path / "*.csv")) == [first, second]
    assert dataset_files(str(odd)) == [odd]
    with pytest.raises(Refusal, match=r'no file .*Did you mean "a\.csv"'):
        dataset_files(str(tmp_path / "a.cvs"))
    for suffix in ("jsonl", "svm", "dta", "sas7bdat", "xpt"):
        assert save("", f"d.{suffix}") in dataset_files(str(tmp_path))
    with pytest.raises(Refusal, match="means 8 files"):
        load_dataset({"path": str(tmp_path), "target": "churn"})

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from tables import blobs

from skewlab import audit_table
from skewlab.data.errors import Refusal
from skewlab.files.formats import dataset_files, file_stem

HEADER = "@relation made\n@attribute a real\n@attribute b real\n@attribute Class {positive, negative}\n@data\n"


def write_partitions(folder, name, seed=0, noisy=False):
    """Five folds of a table with copies. Gives each fold's training and test rows."""
    X, y = blobs([80, 20], features=2, seed=seed)
    table = pd.DataFrame(X.round(2), columns=["a", "b"]).assign(Class=np.where(y, "positive", "negative"))
    table = pd.concat([table, table.head(30)])
    folder.mkdir(parents=True)
    (folder / f"{name}.dat").write_text(HEADER + table.to_csv(index=False, header=False))
    folds = []
    for fold, (train, test) in enumerate(StratifiedKFold(5).split(table, table["Class"]), 1):
        sides = {"tra": table.iloc[train].sample(frac=1, random_state=fold), "tst": table.iloc[test]}
        if noisy:
            sides["tra"].iloc[:5, 0] = 9.5
        for side, rows in sides.items():
            (folder / f"{name}-5-{fold}{side}.dat").write_text(HEADER + rows.to_csv(index=False, header=False))
        folds.append(list(sides.values()))
    return folds


@pytest.mark.parametrize("noisy", [False, True])
def test_each_fold_has_the_rows_of_its_two_files_in_their_order(tmp_path, noisy):
    given = write_partitions(tmp_path / "[folds]", "made-1_vs_2", noisy=noisy)
    audit = audit_table(tmp_path / "[folds]")
    table = audit.X.assign(Class=audit.y)
    assert len(table) == 130 + 25 * noisy
    for pair, files in zip(audit.split.split(), given, strict=True):
        assert [table.iloc[rows].to_numpy().tolist() for rows in pair] == [rows.to_numpy().tolist() for rows in files]


def test_a_folder_of_folders_is_a_sweep_on_the_published_folds(skewlab, tmp_path):
    given = {name: write_partitions(tmp_path / "keel" / f"{name}-5-fold", name, len(name)) for name in ("one", "other")}
    skewlab("run -m dataset.path=keel model=naive_bayes thresholds=false page=false out=out")
    results = pd.read_csv("out/results.csv")
    assert set(results["split"]) == {"given"}
    for name, folds in given.items():
        models = [GaussianNB().fit(train[["a", "b"]], train["Class"]) for train, _ in folds]
        expected = [
            roc_auc_score(test["Class"], model.predict_proba(test[["a", "b"]])[:, 1])
            for model, (_, test) in zip(models, folds, strict=True)
        ]
        assert results.loc[results["dataset"] == name, "auc"].tolist() == pytest.approx(expected)
    assert "Split: cv" in skewlab("audit keel/one-5-fold split=cv split.folds=3")
    assert "set split=cv" in skewlab("audit keel/one-5-fold split.folds=3", status=2)


def test_a_missing_partition_is_refused(tmp_path):
    write_partitions(tmp_path / "folds", "made")
    (tmp_path / "folds/made-5-4tst.dat").unlink()
    with pytest.raises(Refusal, match=r"lack made-5-4tst\.dat"):
        audit_table(tmp_path / "folds")


@pytest.mark.parametrize("path", ["keel", "keel/*", "keel/**/*.dat"])
def test_partitions_are_found_at_any_depth_and_stand_for_the_whole_file(tmp_path, path):
    for name, folder in [("near", "near-5-fold"), ("far", "far/far-5-fold"), ("hidden", ".trash/hidden")]:
        write_partitions(tmp_path / "keel" / folder, name)
    for download in ("near.dat", "near.zip", "near-5-fold.zip", "far/far.dat", "other.dat"):
        (tmp_path / "keel" / download).touch()
    assert [file_stem(file) for file in dataset_files(str(tmp_path / path))] == ["far", "near", "other"]

import json
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from methods import every, quick
from sklearn.preprocessing import FunctionTransformer
from tables import customers

import skewlab
from skewlab.data.errors import Refusal
from skewlab.evaluation.record import read_record
from skewlab.models import Logistic
from skewlab.pipeline import SkewClassifier, saving
from skewlab.report.analysis import Analysis
from skewlab.report.writing import write_analysis
from skewlab.runs.loading import load_dataset

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def dataset(churn, tmp_path):
    return load_dataset({"name": "file", "path": str(tmp_path / "churn.csv"), "target": "Churn"})


@pytest.fixture
def folder(dataset, tmp_path):
    saving.save(SkewClassifier(model=Logistic()).fit(dataset.features, dataset.labels), dataset, tmp_path / "model")
    return tmp_path / "model"


def rewrite(folder, change):
    """Change a saved model as someone would who knows its format."""
    manifest = json.loads((folder / "model.json").read_text())
    del manifest["sha256"]
    change(manifest)
    manifest["files"] = {
        name: saving.hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in manifest["files"]
    }
    (folder / "model.json").write_text(json.dumps(manifest | {"sha256": saving._digest(manifest)}))


@pytest.mark.parametrize("model", every("model"))
def test_saved_and_loaded_it_gives_the_same_scores_without_pickle(dataset, tmp_path, monkeypatch, model):
    model.set_params(**{"epochs": 2} if "epochs" in model.get_params() else {})
    pipeline = SkewClassifier(model=model, resampler=quick("resampler", "smote_cs"), random_state=0)
    saving.save(pipeline.fit(dataset.features, dataset.labels), dataset, tmp_path / "model")
    assert {file.suffix for file in (tmp_path / "model").glob("[!.]*")} <= {
        ".json",
        ".safetensors",
        ".ubj",
        ".skops",
        ".txt",
        ".cbm",
    }
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    loaded, as_read = skewlab.load(tmp_path / "model"), pd.read_csv(tmp_path / "churn.csv")
    np.testing.assert_array_equal(loaded.predict_proba(as_read), pipeline.predict_proba(dataset.features))
    np.testing.assert_array_equal(loaded.predict(as_read), pipeline.predict(dataset.features))
    assert repr(loaded) == repr(pipeline)


def test_a_model_that_names_other_code_is_refused(folder):
    rewrite(folder, lambda manifest: manifest["pipeline"].update({"class": "Popen"}))
    with pytest.raises(Refusal, match="damaged.*Popen"):
        skewlab.load(folder)
    skops.io.dump([FunctionTransformer(os.getcwd)], folder / "estimators.skops")
    rewrite(folder, lambda manifest: None)
    with pytest.raises(Refusal, match="Untrusted types.*getcwd"):
        skewlab.load(folder)


def test_a_library_that_scores_differently_is_noticed(folder, monkeypatch):
    monkeypatch.setattr(Logistic, "_predict", lambda self, inputs: np.full((len(inputs), 2), 0.5))
    with pytest.raises(Refusal, match="scores rows differently here.*scikit-learn"):
        skewlab.load(folder)


@pytest.fixture(scope="module")
def version_1(tmp_path_factory):
    """What `scripts/store_formats.py` wrote with the first release. It is never written again."""
    zipfile.ZipFile(STORED / "version-1.zip").extractall(folder := tmp_path_factory.mktemp("version-1"))
    return folder


def stored_models(version):
    files = zipfile.ZipFile(STORED / f"version-{version}.zip").namelist()
    return sorted(name.partition("/")[0] for name in files if name.endswith("/model.json"))


@pytest.mark.parametrize("name", stored_models(1))
def test_a_version_1_model_still_opens_and_scores_as_it_did(version_1, name):
    expected = pd.read_csv(version_1 / f"{name}.csv")
    found = skewlab.load(version_1 / name).predict_proba(pd.read_csv(version_1 / "new.csv"))[:, 1]
    np.testing.assert_allclose(found, expected["probability"], atol=1e-4)


def test_version_1_results_still_open_whole(version_1, tmp_path):
    record = read_record(version_1 / "sweep")
    assert [len(run.predictions) for run in record.runs] == [len(customers(120, 0))] * 4
    write_analysis(Analysis(record), tmp_path, page=False)
    for name in ("summary.csv", "significance.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / name), pd.read_csv(version_1 / "sweep" / name))

import io
import os
import pickle
import re
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import skops.io
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.over_sampling import SMOTE
from lightgbm import LGBMClassifier
from methods import every, quick
from saved_models import STORED, rewrite
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures
from tables import customers
from xgboost import XGBClassifier

import skewlab
from skewlab import models
from skewlab.data.errors import Refusal
from skewlab.evaluation.record import read_record
from skewlab.models import Logistic
from skewlab.models.extra_trees import ExtraTrees
from skewlab.pipeline import SkewClassifier
from skewlab.report.analysis import Analysis
from skewlab.report.writing import write_analysis
from skewlab.runs.loading import load_dataset
from skewlab.storage import saving


@pytest.fixture
def dataset(churn, tmp_path):
    return load_dataset({"name": "file", "path": str(tmp_path / "churn.csv"), "target": "Churn"})


@pytest.fixture
def folder(dataset, tmp_path):
    saving.save(SkewClassifier(model=Logistic()).fit(dataset.features, dataset.labels), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("model", every("model"))
def test_saved_and_loaded_it_gives_the_same_scores_without_pickle(dataset, tmp_path, monkeypatch, model):
    model.set_params(**{"epochs": 2} if "epochs" in model.get_params() else {})
    pipeline = SkewClassifier(model=model, resampler=quick("resampler", "smote_cs"), random_state=0)
    saving.save(pipeline.fit(dataset.features, dataset.labels), tmp_path / "model")
    assert {file.suffix for file in (tmp_path / "model").glob("[!.]*")} <= {
        ".json",
        ".safetensors",
        ".ubj",
        ".skops",
        ".txt",
    }
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    loaded, as_read = skewlab.load(tmp_path / "model"), pd.read_csv(tmp_path / "churn.csv")
    np.testing.assert_array_equal(loaded.predict_proba(as_read), pipeline.predict_proba(dataset.features))
    np.testing.assert_array_equal(loaded.predict(as_read), pipeline.predict(dataset.features))
    assert repr(loaded) == repr(pipeline)


def small(estimator):
    return estimator.set_params(**{"n_estimators": 3} if "n_estimators" in estimator.get_params() else {})


LIBRARY_MODELS = [
    BalancedBaggingClassifier(),
    CalibratedClassifierCV(cv=2),
    ensemble.ExtraTreesClassifier(),
    ensemble.GradientBoostingClassifier(),
    ensemble.HistGradientBoostingClassifier(max_iter=3),
    LGBMClassifier(verbose=-1),
    make_pipeline(PolynomialFeatures(), ensemble.RandomForestClassifier(3)),
    RidgeClassifier(),
    XGBClassifier(),
]


@pytest.mark.parametrize("model", LIBRARY_MODELS, ids=lambda model: type(model).__name__)
def test_a_librarys_estimator_is_saved_from_python(model, tmp_path):
    X = customers(200, seed=0)
    y = (X.pop("Churn") == "Yes").astype(int)
    settings = {"resampler": SMOTE(), "device": "auto", "thresholds": False, "random_state": np.random.RandomState(0)}
    classifier = SkewClassifier(model=small(model), **settings).fit(X, y)
    skewlab.save(classifier, str(tmp_path / "model"))
    loaded = skewlab.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X), classifier.predict_proba(X))
    np.testing.assert_array_equal(loaded.predict(X), classifier.predict(X))


@pytest.mark.parametrize(
    "model",
    [models.XGBoost(), models.LightGBM(), models.CatBoost(), XGBClassifier(tree_method="exact", gamma=3)],
    ids=["xgboost", "lightgbm", "catboost", "pruned"],
)
@pytest.mark.parametrize("informative", [True, False])
def test_sound_trees_of_any_shape_are_not_taken_for_damaged(model, informative, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"few": rng.choice(list("abc"), 400), "many": rng.choice([f"k{at}" for at in range(70)], 400)})
    X["number"] = np.where(rng.random(400) < 0.2, np.nan, rng.random(400))
    y = (X["many"].str[1:].astype(int) + (X["few"] == "a") + (X["number"] > 0.5)) % 3
    if not informative:
        X, y = X.iloc[:12, [0]], np.arange(12) % 3
    classifier = SkewClassifier(model=small(model), thresholds=False, random_state=0).fit(X, y)
    skewlab.save(classifier, tmp_path / "model")
    np.testing.assert_allclose(skewlab.load(tmp_path / "model").predict_scores(X), classifier.predict_scores(X))


def test_what_cannot_be_saved_is_refused_and_leaves_nothing(dataset, tmp_path):
    holds_code = SkewClassifier(model=make_pipeline(FunctionTransformer(lambda x: x), RidgeClassifier()))
    for classifier, reason in [
        (Logistic(), "Wrap the model"),
        (SkewClassifier(), "not fitted"),
        (holds_code.fit(dataset.features, dataset.labels), "holds no code.*lambda"),
    ]:
        with pytest.raises(Refusal, match=reason):
            skewlab.save(classifier, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def damage_scikit_learn(field, value):
    def damage(folder):
        before = zipfile.ZipFile(io.BytesIO((folder / "estimators.skops").read_bytes()))
        with zipfile.ZipFile(folder / "estimators.skops", "w") as after:
            for name in before.namelist():
                content = io.BytesIO(before.read(name))
                if name.endswith(".npy") and field in ((nodes := np.load(content)).dtype.names or ()):
                    nodes[field][0] = value
                    np.save(content := io.BytesIO(), nodes)
                after.writestr(name, content.getvalue())

    return damage


def damage_bytes(pattern, value):
    def damage(folder):
        (path,) = folder.glob("booster-*")
        content, count = re.subn(pattern, lambda found: found[1] + value, path.read_bytes(), count=1, flags=re.DOTALL)
        assert count
        path.write_bytes(content)

    return damage


def damage_array(position, value):
    """Of the first bare tree, whose arrays are its votes, its left and right children, and its features."""

    def damage(folder):
        name = re.search(r'"tree": \[\d+, (.*?)\]', (folder / "model.json").read_text())[1].split('"')[3 + 4 * position]
        arrays = safetensors.numpy.load_file(folder / "arrays.safetensors")
        arrays[name][0] = value
        safetensors.numpy.save_file(arrays, folder / "arrays.safetensors")

    return damage


FAR = 10**8
DAMAGES = [
    (models.Tree(), [damage_scikit_learn(*bad) for bad in [("left_child", FAR), ("right_child", 0), ("feature", FAR)]]),
    (ExtraTrees(), [damage_array(1, FAR), damage_array(2, 0), damage_array(3, FAR)]),
    (models.BalancedForest(), [damage_scikit_learn("right_child", -1)]),
    (models.KNN(), [damage_scikit_learn("idx_end", FAR)]),
    (ensemble.ExtraTreesClassifier(), [damage_scikit_learn("left_child", -7), damage_scikit_learn("feature", -FAR)]),
    (ensemble.HistGradientBoostingClassifier(max_iter=3), [damage_scikit_learn("left", FAR)]),
    (
        models.XGBoost(),
        [
            damage_bytes(rb"(left_children\[\$l#L.{8})....", FAR.to_bytes(4)),
            damage_bytes(rb"(right_children\[\$l#L.{8})....", bytes(4)),
            damage_bytes(rb"(split_indices\[\$l#L.{8})....", FAR.to_bytes(4)),
            damage_bytes(rb"(parents\[\$l#L.{12})....", FAR.to_bytes(4)),
        ],
    ),
    (
        models.LightGBM(),
        [damage_bytes(rb"(\n%s=)-?\d+" % key, b"999") for key in (b"left_child", b"split_feature")]
        + [damage_bytes(rb"(\nright_child=)-?\d+", value) for value in (b"0", b"-999")],
    ),
    (models.CatBoost(), [damage_bytes(rb'("split_index":\s*)\d+', b"99999999")]),
]


@pytest.mark.parametrize(("model", "damages"), DAMAGES, ids=[type(model).__name__ for model, _ in DAMAGES])
def test_a_tree_with_a_bad_index_is_refused_even_under_right_checksums(tmp_path, model, damages):
    X, y = make_classification(100, 4, random_state=0)
    skewlab.save(SkewClassifier(model=small(model), thresholds=False).fit(X, y), tmp_path / "sound")
    for number, damage in enumerate(damages):
        folder = shutil.copytree(tmp_path / "sound", tmp_path / str(number))
        damage(folder)
        rewrite(folder, lambda manifest: None)
        with pytest.raises(Refusal, match="damaged.*bad index"):
            skewlab.load(folder)


def test_a_model_that_names_other_code_is_refused(folder):
    rewrite(folder, lambda manifest: manifest["pipeline"].update({"class": "Popen"}))
    with pytest.raises(Refusal, match="damaged.*Popen"):
        skewlab.load(folder)
    skops.io.dump([FunctionTransformer(os.getcwd)], folder / "estimators.skops")
    rewrite(folder, lambda manifest: None)
    with pytest.raises(Refusal, match="getcwd, which skewlab does not trust"):
        skewlab.load(folder)


def test_a_model_opens_after_git_has_changed_its_line_ends(dataset, tmp_path):
    pipeline = SkewClassifier(model=small(models.LightGBM())).fit(dataset.features, dataset.labels)
    saving.save(pipeline, tmp_path / "model")
    for path in (tmp_path / "model").iterdir():
        if b"\0" not in path.read_bytes():  # as git tells text from other files
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert b"\r\n" in (tmp_path / "model/booster-0.txt").read_bytes()
    loaded = skewlab.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_scores(dataset.features), pipeline.predict_scores(dataset.features))


def test_a_library_that_scores_differently_is_noticed(folder, monkeypatch):
    monkeypatch.setattr(Logistic, "_predict", lambda self, inputs: np.full((len(inputs), 2), 0.5))
    with pytest.raises(Refusal, match="scores rows differently here.*scikit-learn"):
        skewlab.load(folder)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """What `scripts/store_formats.py` wrote for each format version. It is never written again."""
    folder = tmp_path_factory.mktemp("stored")
    for archive in STORED.glob("*.zip"):
        zipfile.ZipFile(archive).extractall(folder / archive.stem)
    return folder


@pytest.fixture
def version_1(stored):
    return stored / "version-1"


def stored_models(version):
    files = zipfile.ZipFile(STORED / f"version-{version}.zip").namelist()
    return sorted(name.partition("/")[0] for name in files if name.endswith("/model.json"))


@pytest.mark.parametrize(
    ("version", "name"), [(version, name) for version in (1, 2) for name in stored_models(version)]
)
def test_a_stored_model_still_opens_and_scores_as_it_did(stored, version, name):
    folder = stored / f"version-{version}"
    expected = pd.read_csv(folder / f"{name}.csv")
    found = skewlab.load(folder / name).predict_proba(pd.read_csv(folder / "new.csv"))[:, 1]
    np.testing.assert_allclose(found, expected["probability"], atol=1e-4)


def test_version_1_results_still_open_whole(version_1, tmp_path):
    record = read_record(version_1 / "sweep")
    assert [len(run.predictions) for run in record.runs] == [len(customers(120, 0))] * 4
    write_analysis(Analysis(record), tmp_path, page=False)
    for name in ("summary.csv", "significance.csv"):
        old = pd.read_csv(version_1 / "sweep" / name)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / name).iloc[: len(old), : old.shape[1]], old)
    fold = record.runs[0].predictions.query("repeat == 0 and fold == 0")
    assert record.results.loc[0, "kappa"] == pytest.approx(cohen_kappa_score(fold["label"], fold["predicted"]))
    assert pd.read_csv(tmp_path / "tables/times.csv")["Total"].gt(0).all()

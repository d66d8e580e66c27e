"""Someone else's model runs no code, and reads no file outside its folder."""

import collections
import functools
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import imblearn.ensemble
import lightgbm
import numpy as np
import pytest
import skops.io
from saved_models import STORED, as_version_2, rewrite
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils import all_estimators
from tables import blobs

import skewlab as library
from skewlab.data.errors import Refusal
from skewlab.pipeline import Blend, SkewClassifier
from skewlab.storage.library_estimators import dump_estimators, load_estimators
from skewlab.storage.trusted_types import ESTIMATORS

X, y = blobs((90, 30), features=8)

# Loads each folder twice. The first time imports what it needs, and the second is watched.
WATCHED = """
import json, sys
import skewlab

def load(folder):
    try:
        return skewlab.load(folder) and "loaded"
    except ValueError as error:
        return str(error)

WATCHED = ("open", "os.listdir", "os.scandir", "os.mkdir", "pickle.", "subprocess.", "os.fork", "os.exec", "socket.")
events, seen = [], {}
sys.addaudithook(lambda event, values: event.startswith(WATCHED) and events.append([event, str(values[0])]))
for folder in sys.argv[1:]:
    load(folder)
    events[:] = [one for one in events if "elsewhere" in one[1]]
    seen[folder] = {"outcome": load(folder), "events": events.copy(), "torch": "torch" in sys.modules}
print(json.dumps(seen))
"""


def watched(*folders):
    """For each folder: how loading ended, what it did besides opening its own files, and whether PyTorch is loaded."""
    done = subprocess.run([sys.executable, "-c", WATCHED, *folders], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = []
    for folder, seen in json.loads(done.stdout).items():
        assert ["open", f"{folder}/model.json"] in seen["events"]
        others = [one for one in seen["events"] if one[0] != "open" or Path(one[1]).parent != Path(folder)]
        others = [one for one in others if not one[1].startswith(("/proc/self/", "/sys/fs/cgroup/"))]  # counting cores
        found.append((seen["outcome"], others, seen["torch"]))
    return found


def saved(model, folder):
    library.save(SkewClassifier(model=model, thresholds=False, random_state=0).fit(X, y), folder)
    return folder


def with_estimator(folder, change):
    """A saved pipeline whose fitted estimator has been exchanged for what `change` makes of it."""
    saved(make_pipeline(StandardScaler(), LogisticRegression()), folder)
    estimators = load_estimators((folder / "estimators.skops").read_bytes())
    skops.io.dump([*estimators[:-1], change(estimators[-1])], folder / "estimators.skops")
    rewrite(folder)
    return folder


def test_loading_unpickles_nothing_and_opens_only_its_own_files(tmp_path):
    zipfile.ZipFile(STORED / "version-2.zip").extractall(tmp_path)
    folders = [path.parent for path in tmp_path.glob("*/model.json")]
    folders.append(saved(BaggingClassifier(n_estimators=4, n_jobs=2), tmp_path / "parallel"))
    assert len(folders) > 15
    assert [seen[:2] for seen in watched(*folders)] == [("loaded", [])] * len(folders)


def test_no_blend_and_no_estimator_of_scikit_learn_imports_pytorch(tmp_path):
    zipfile.ZipFile(STORED / "version-2.zip").extractall(tmp_path)
    blend = saved(Blend(epochs=2, n_estimators=5, trust=0), tmp_path / "new")
    assert '"tree": [' in (blend / "model.json").read_text() and not (blend / "estimators.skops").exists()
    assert watched(blend, tmp_path / "blend", tmp_path / "logistic") == [("loaded", [], False)] * 3


def test_a_cache_that_a_released_model_names_is_forgotten_and_never_read(tmp_path):
    folder = with_estimator(tmp_path / "model", lambda fitted: fitted.set_params(memory=str(tmp_path / "elsewhere")))
    with pytest.raises(Refusal, match="memory, which names a path"):
        library.load(folder)
    rewrite(folder, as_version_2)
    assert library.load(folder).model_.estimator_.memory is None
    assert watched(folder)[0][:2] == ("loaded", [])


def stacked(fitted):
    """Scoring with it would fit the inner pipeline, and so read that pipeline's cache."""
    stack = StackingClassifier([])
    stack.estimators_, stack.stack_method_ = [fitted], ["fit_predict"]
    return stack


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (stacked, "StackingClassifier"),
        (
            lambda fitted: FixedThresholdClassifier(fitted, response_method="fit"),
            "which names a method",
        ),
        (lambda fitted: SelectFromModel(fitted, importance_getter="__class__"), "importance_getter"),
        (lambda fitted: HashingVectorizer(input="filename"), "HashingVectorizer"),
        (lambda fitted: FunctionTransformer(lightgbm.Booster), "(lightgbm.basic.Booster|a class to call)"),
        (lambda fitted: FunctionTransformer(str), "func, which names a class to call"),
        (lambda fitted: lightgbm.LGBMClassifier(forcedsplits_filename="elsewhere"), "names a path"),
    ],
)
def test_an_unlisted_class_and_a_setting_that_names_a_path_or_a_method_are_refused(tmp_path, change, named):
    with pytest.raises(Refusal, match=f"damaged.*{named}"):
        library.load(with_estimator(tmp_path / "model", change))
    with pytest.raises(Refusal, match=f"cannot hold.*{named}"):
        dump_estimators([change(LogisticRegression())])


def in_array(value):
    array = np.empty(1, object)
    array[0] = value
    return array


@pytest.mark.parametrize(
    "box",
    [
        lambda value: {value},
        lambda value: (value,),
        lambda value: collections.defaultdict(list, inner=value),
        in_array,
        lambda value: np.ma.masked_array(in_array(value), mask=True),
        lambda value: functools.partial(np.exp, value),
    ],
)
def test_no_container_hides_a_setting(box):
    outer = BaggingClassifier()
    outer.estimators_ = box(make_pipeline(LogisticRegression(), memory="elsewhere"))
    with pytest.raises(ValueError, match="names a path|does not trust"):
        load_estimators(skops.io.dumps([outer]))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (
            {"__loader__": "ConstructorFromReduceNode", "__module__": "xgboost.core", "__class__": "Booster"},
            "a call of",
        ),
        ({"protocol": 0}, "never wrote"),
    ],
)
def test_a_trusted_class_cannot_be_called(keys, reason):
    schema = json.loads(zipfile.ZipFile(io.BytesIO(skops.io.dumps([]))).read("schema.json"))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("schema.json", json.dumps(schema | keys))
    with pytest.raises(ValueError, match=reason):
        load_estimators(content.getvalue())


def test_a_link_or_a_name_that_leads_out_of_the_folder_is_refused(tmp_path):
    folder = saved(LogisticRegression(), tmp_path / "model")
    (tmp_path / "elsewhere").write_text("private")
    rewrite(folder, lambda manifest: manifest["files"].update({"../elsewhere": ""}))
    linked = saved(LogisticRegression(), tmp_path / "linked")
    (linked / "arrays.safetensors").rename(tmp_path / "elsewhere.safetensors")
    (linked / "arrays.safetensors").symlink_to(tmp_path / "elsewhere.safetensors")
    for outcome, events, _ in watched(folder, linked):
        assert "leads out of the model's folder" in outcome and not events


def test_a_class_of_skewlab_that_reads_files_is_refused(tmp_path):
    folder = saved(LogisticRegression(), tmp_path / "model")
    reader = {"class": "skewlab.pipeline.file_scoring.FileScorer", "state": {"path": "elsewhere"}}
    rewrite(folder, lambda manifest: manifest["pipeline"]["state"].update(calibration_=reader))
    with pytest.raises(Refusal, match="damaged.*FileScorer"):
        library.load(folder)


@pytest.mark.filterwarnings("ignore")
def test_a_listed_classifier_can_be_saved_once_it_is_fitted_too():
    of_imblearn = [(name, getattr(imblearn.ensemble, name)) for name in imblearn.ensemble.__all__]
    listed = [cls for name, cls in [*all_estimators("classifier"), *of_imblearn] if name in ESTIMATORS]
    assert len(listed) > 35
    for cls in listed:
        model = cls(LogisticRegression()) if cls.__name__.startswith(("OneVs", "Fixed", "Self")) else cls()
        known = model.get_params()
        model.set_params(**{key: value for key, value in {"n_estimators": 2, "nu": 0.2}.items() if key in known})
        (loaded,) = load_estimators(dump_estimators([model.fit(np.abs(X), y)]))
        assert loaded.predict(np.abs(X)).tolist() == model.predict(np.abs(X)).tolist()


LOGISTIC = "{_target_: sklearn.linear_model.LogisticRegression}"


@pytest.mark.parametrize(
    ("target", "arguments"),
    [
        ("ensemble.VotingClassifier", "estimators: []"),
        ("ensemble.StackingClassifier", "estimators: []"),
        ("model_selection.GridSearchCV", f"estimator: {LOGISTIC}\nparam_grid: {{C: [1, 2]}}"),
        ("model_selection.TunedThresholdClassifierCV", f"estimator: {LOGISTIC}"),
    ],
)
def test_what_cannot_be_saved_is_refused_before_any_training(skewlab, churn, target, arguments):
    Path("own.yaml").write_text(f"_target_: sklearn.{target}\n{arguments}")
    said = skewlab("fit churn.csv --target Churn model=own -o out", status=2)
    assert target.rpartition(".")[2] in said and not Path("out").exists()

"""A saved model scores in an environment that holds only what its `requirements.txt` names."""

import os
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement

import skewlab as package
from skewlab.storage.requirements import requirements

RUN = "run dataset.path=churn.csv dataset.target=Churn split=holdout page=false save=true out=out"
OPTIONAL = {"catboost", "imbalanced-learn", "lightgbm", "matplotlib", "skops", "torch", "xgboost"}


def pins(folder):
    lines = Path(folder, "requirements.txt").read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def optional_packages(folder):
    return {pin.name.removesuffix("-cu13") for pin in pins(folder)} & OPTIONAL


def link_packages(wanted, folder):
    """What `pip install` would put in an empty environment, linked from this one."""
    for requirement in wanted:
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        installed = distribution(requirement.name)
        assert installed.version in requirement.specifier
        names = {file.parts[0] for file in installed.files} - {"..", "__pycache__"} - set(os.listdir(folder))  # noqa: PTH208
        for name in names:
            (folder / name).symlink_to(installed.locate_file(name))
        if names:
            link_packages(map(Requirement, installed.requires or ()), folder)


def predict_with(folder):
    command = "from skewlab.cli.main import main; main('predict out churn.csv -o light.csv dataset.skip=0'.split())"
    paths = os.pathsep.join([str(folder), str(Path(package.__file__).parents[1])])
    environment = os.environ | {"PYTHONPATH": paths}
    return subprocess.run([sys.executable, "-S", "-c", command], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("method", "needed"),
    [("model=xgboost resampler=ogpg resampler.iterations=2", {"xgboost"}), ("model=blend", {"lightgbm"})],
)
def test_a_model_without_a_network_scores_without_pytorch(skewlab, churn, tmp_path, method, needed):
    skewlab(f"{RUN} {method}")
    skewlab("predict out churn.csv -o full.csv")
    assert optional_packages("out/model") == needed
    (light := tmp_path / "environment").mkdir()
    link_packages(pins("out/model"), light)
    assert not (light / "torch").exists()
    scored = predict_with(light)
    assert scored.returncode == 0, scored.stderr
    pd.testing.assert_frame_equal(pd.read_csv("light.csv"), pd.read_csv("full.csv"))


@pytest.mark.parametrize(
    ("method", "needed"),
    [
        ("model=mlp model.epochs=1", {"torch"}),
        ("model=logistic resampler=smote", {"skops"}),
        ("model=rusboost model.n_estimators=2", {"imbalanced-learn", "skops"}),
    ],
)
def test_each_model_lists_its_own_libraries(skewlab, churn, method, needed):
    skewlab(f"{RUN} {method}")
    assert optional_packages("out/model") == needed


def test_a_library_is_pinned_under_the_package_that_provides_it(tmp_path, monkeypatch):
    (record := tmp_path / "booster_cpu-3.1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: booster_cpu\nVersion: 3.1\n")
    (record / "RECORD").write_text("booster/__init__.py,,\n")
    (tmp_path / "booster").mkdir()
    (tmp_path / "booster/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert "booster-cpu==3.1" in requirements(["booster.core"]).split()


def test_a_missing_library_is_named_and_is_not_called_damage(skewlab, churn, monkeypatch):
    skewlab(f"{RUN} model=logistic")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "skops.io", None)
        assert "needs skops" in skewlab("predict out churn.csv", status=2)

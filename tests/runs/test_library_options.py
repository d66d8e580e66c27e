import re
from pathlib import Path

import numpy as np
import pytest
from methods import names
from tables import blobs

from skewlab.composing.configs import option_defaults
from skewlab.composing.options import find_option, option_names
from skewlab.data.errors import Refusal
from skewlab.models import Logistic
from skewlab.pipeline import SkewClassifier
from skewlab.runs.methods import build

OPTIONS = [
    (group, name) for group in ("resampler", "model") for name in option_names(group) if name not in names(group)
]


@pytest.mark.parametrize(("group", "name"), OPTIONS)
def test_an_option_of_imbalanced_learn_runs_with_its_defaults(group, name):
    X, y = blobs((40, 10), features=2, gap=2.5)
    parts = {"model": Logistic(), group: build(option_defaults(group, name)[0], 0)}
    labels = np.array(["no", "yes"])[y]
    assert SkewClassifier(**parts, thresholds=False).fit(X, labels).score(X, labels) > 0.75


def test_they_are_listed_with_a_description(skewlab):
    listed = skewlab("list")
    assert all(re.search(rf"^  {name} +[A-Z]\w+ \w+", listed, re.MULTILINE) for _, name in OPTIONS)


def test_a_users_file_with_an_options_name_is_never_passed_over_in_silence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("near_miss", "mwmote"):
        Path(f"{name}.yaml").write_text("_target_: mine.Sampler")
    assert find_option("resampler", "near_miss") == tmp_path / "near_miss.yaml"
    with pytest.raises(Refusal, match=r"set resampler=mwmote\.yaml"):
        find_option("resampler", "mwmote")

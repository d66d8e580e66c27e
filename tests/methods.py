"""Every method that the configs offer, at a size that tests can afford, and small tables to try them on."""

import numpy as np
import pandas as pd
import pytest
import yaml
from hydra.utils import get_class

from skewlab.runs.paths import config_folder

# Settings that make a method quick, for whichever method has the parameter.
QUICK = {"iterations": 20, "pretrain_epochs": 1, "n_estimators": 8, "members": 2, "random_state": 0}


def method_class(group, name):
    config = yaml.safe_load((config_folder() / group / f"{name}.yaml").read_text())
    return get_class(config.get(group, config)["_target_"])


def names(group):
    """The options of a group, without those that only name a class of imbalanced-learn."""
    paths = (config_folder() / group).glob("*.yaml")
    return sorted(path.stem for path in paths if "_target_: imblearn." not in path.read_text())


def quick(group, name, **settings):
    method = method_class(group, name)()
    known = method.get_params()
    method.set_params(**{key: value for key, value in QUICK.items() if key in known})
    if "widths" in known:
        method.set_params(widths=tuple(min(width, 16) for width in known["widths"]))
    if name == "blend":
        method.set_params(members=1, epochs=2, n_estimators=5)
    if getattr(method, "least_steps", 0):
        method.set_params(epochs=method.most_epochs)
    return method.set_params(**settings)


def every(group, where=lambda method: True):
    return [pytest.param(method, id=name) for name in names(group) if where(method := quick(group, name))]


def messy_table(counts=(120, 30), seed=0):
    """Classes that differ, in numbers, whole numbers, categories, dates, gaps, infinities and empty columns."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    rows = len(codes)
    frame = pd.DataFrame(
        {
            "size": rng.normal(3 * codes, 1),
            "visits": rng.poisson(2 + 4 * codes),
            "colour": pd.Categorical(
                np.array(["red", "green", "blue", "NA"])[(codes + rng.binomial(1, 0.2, rows)) % 4]
            ),
            "shop": [f"shop {number}" for number in rng.integers(100, size=rows)],
            "member": rng.random(rows) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=rows), unit="D"),
            "price": np.where(rng.random(rows) < 0.2, np.nan, rng.lognormal(3, 1, rows)),
            "ratio": np.where(rng.random(rows) < 0.05, np.inf, rng.normal(size=rows)),
            "constant": 0.1,
            "empty": np.nan,
        }
    )
    frame.loc[rng.random(rows) < 0.1, "colour"] = np.nan
    return frame, np.array(["no", "yes", "maybe", "never"], dtype=object)[codes]

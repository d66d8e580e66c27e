"""Made-up tables with every type of column, and the splits and models to try on them.

`SKEWLAB_CASES=50 pytest tests/invariants` tries each property on 50 seeds, which go round every split and model.
"""

import os
from functools import cache
from itertools import cycle, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import skewlab

SPLITS = {
    "cv": "split=cv",
    "group": "split=group split.column=Who",
    "time": "split=time split.column=At",
    "auto": "split=auto",  # which must find Who by itself
    "copies": "split=cv",
}
MODELS = {
    "logistic": "model=logistic",
    "xgboost": "model=xgboost model.n_estimators=25",
    "lightgbm": "model=lightgbm model.n_estimators=25",
    "catboost": "model=catboost model.n_estimators=25",
    "blend": "model=blend model.n_estimators=10 model.epochs=2",
}
WORDS = ["the", "parcel", "came", "today", "and", "we", "asked", "about", "my", "order", "again", "before", "noon"]
ROWS, GROUP_SIZE = 480, 4


class Case(NamedTuple):
    split: str
    model: str
    seed: int

    def table(self, rows=ROWS, draw=0):
        """Tables of one seed come from one distribution, and each `draw` has other customers."""
        rng, is_grouped = np.random.default_rng([self.seed, draw]), self.split in ("group", "auto")
        who = np.arange(rows) // (GROUP_SIZE if is_grouped else 1)
        size, shop, angry = rng.normal(size=rows), rng.integers(80, size=rows), rng.random(rows) < 0.3
        plan, member = rng.choice(["basic", "plus", "gold"], rows), rng.random(rows) < 0.4
        at = pd.Timestamp("2023-01-01", tz="UTC") + pd.to_timedelta(rng.choice(700_000, rows, replace=False), "min")
        logit = -3.2 + 1.6 * size + 1.5 * angry + (plan == "basic") - member + (shop % 4 == 0)
        logit += is_grouped * rng.normal(0, 3, rows)[who]
        table = pd.DataFrame(
            {
                "Amount": (100 + 20 * size).round(3),
                "Age": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 80, rows)),
                "Plan": pd.Series(plan).mask(rng.random(rows) < 0.05),
                "Shop": [f"shop {number}" for number in shop],
                "Member": member,
                "At": at.tz_convert("Europe/Berlin"),
                "Note": [" ".join([*rng.choice(WORDS, 7), "refund" if one else "fine"]) for one in angry],
                "Left": np.where(rng.logistic(size=rows) < logit, "yes", "no"),
            }
        )
        if is_grouped:
            table["Who"] = [f"C{draw}-{number:04}" for number in who]
        order = rng.integers(rows // 2, size=rows) if self.split == "copies" else rng.permutation(rows)
        return table.iloc[order].reset_index(drop=True)

    @property
    def words(self):
        return f"{SPLITS[self.split]} split.folds=2 {MODELS[self.model]} seed={self.seed} page=false".split()

    def fit(self, table, *words, target="Left", **keys):
        """The whole run; `save=False` leaves out the fit on all rows."""
        return skewlab.fit(table, target, *self.words, *words, **keys)

    @cache  # noqa: B019
    def study(self):
        """The run on the unchanged table, which several properties compare with."""
        return self.fit(self.table())


def cases(*pairs, splits=SPLITS, models=MODELS):
    """Run a test on some pairs such as "time blend". It holds for all of `splits` and `models`."""
    chosen = [Case(*pair.split(), seed=0) for pair in pairs]
    if count := int(os.environ.get("SKEWLAB_CASES", 0)):
        every = cycle(product(splits, models))
        chosen = [Case(*next(every), seed) for seed in range(1, count + 1)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: "-".join(map(str, case)))


def risk(model, table):
    return model.predict_proba(table)[:, 1]


def thresholds(study):
    return [fold["threshold"] for fold in study.record.runs[0].details["folds"]]

"""How often drift alarms are false, and which changes they catch: python tests/evaluation/drift_alarms.py FILE...

Each file's last column is its target, unless `FILE:TARGET` names one. Its rows are shuffled 40 times; the first half is
training, and the next 50, 300 and all remaining rows are an unchanged month. In that last month each column of
positive measurements is also raised by 15%, and each 0/1 column is set to 0, in the first shuffle.
"""

import sys

import numpy as np
import pandas as pd

from skewlab.columns.coding import OrdinalCoder
from skewlab.pipeline.drift.profile import Profile
from skewlab.pipeline.drift.watch import DriftWatch
from skewlab.runs.loading import load_dataset

SHUFFLES = 40


def watched(profile, coder, month):
    watch = DriftWatch(profile, coder, None)
    watch.see(month, coder.encode(month), np.zeros(0, int))
    return watch


def moved_columns(profile, coder, month):
    return {shift.column for shift in watched(profile, coder, month).shifts()}


def measure(table):
    texts = [position for position, dtype in enumerate(table.dtypes) if dtype == "str"]
    alarms, caught = [], {"a value named": [], "+15%": [], "zeros": []}
    for seed in range(SHUFFLES):
        shuffled = table.sample(frac=1, random_state=seed)
        training, later = shuffled[: len(table) // 2], shuffled[len(table) // 2 :]
        coder = OrdinalCoder.fit(training, texts)
        profile = Profile.fit(coder.encode(training))
        for watch in (watched(profile, coder, later[:rows]) for rows in (50, 300, None)):
            alarms.append(bool(watch.shifts()))
            caught["a value named"].append(any(watch.implausible.values()))
        for name, column in later.select_dtypes("number").items() if seed == 0 else ():
            if set(column.dropna()) == {0, 1}:
                caught["zeros"].append(name in moved_columns(profile, coder, later.assign(**{name: 0.0})))
            elif column.min() >= 0 and column.nunique() > 50:
                caught["+15%"].append(name in moved_columns(profile, coder, later.assign(**{name: column * 1.15})))
    return {name: f"{sum(found)} of {len(found)}" for name, found in {"false alarms": alarms, **caught}.items()}


if __name__ == "__main__":
    results = {}
    for word in sys.argv[1:]:
        path, _, target = word.partition(":")
        dataset = load_dataset({"name": "file", "path": path, "target": target or "last"})
        results[dataset.name] = measure(dataset.features.drop(columns="fold", errors="ignore"))
    print(pd.DataFrame(results).T.to_string())

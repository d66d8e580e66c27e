"""How often `evaluate` fails a sound model, and a broken one: python tests/evaluation/promise_alarms.py FILE:TARGET...

Each file is shuffled twice. LightGBM is fitted on its first 60%, and the rest is cut into months of three sizes. A
month is evaluated as it is, and with its labels shuffled.
"""

import contextlib
import io
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from skewlab import load
from skewlab.cli.main import main
from skewlab.runs.evaluating import check_model


def measure(table, target, folder):
    found = {"failed as it is": [], "calibration off": [], "failed when shuffled": []}
    for seed in range(2):
        rows, out = table.sample(frac=1, random_state=seed), folder / str(seed)
        rows[: int(0.6 * len(rows))].to_csv(folder / "train.csv", index=False)
        words = ["model=lightgbm", "split=cv", "split.folds=3", "page=false", "executor.workers=1"]
        with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
            main(["fit", str(folder / "train.csv"), "--target", target, "-o", str(out), *words])
        pipeline, later = load(out), rows[int(0.6 * len(rows)) :]
        for month in [later[start::months] for months in (1, 2, 5) for start in range(months)]:
            checks = []
            for labels in (month[target], np.random.default_rng(seed).permutation(month[target])):
                month.assign(**{target: labels}).to_csv(folder / "month.csv", index=False)
                checks.append(check_model(pipeline, out, folder / "month.csv", None, [], {})[0])
            found["failed as it is"].append(checks[0].is_worse)
            found["calibration off"].append("calibration is off" in " ".join(checks[0].sentences()))
            found["failed when shuffled"].append(checks[1].is_worse)
    return {name: f"{sum(outcomes)} of {len(outcomes)}" for name, outcomes in found.items()}


if __name__ == "__main__":
    for word in sys.argv[1:]:
        path, _, target = word.rpartition(":")
        table = pd.read_csv(path, dtype=str, keep_default_na=False).drop(columns="fold", errors="ignore")
        with tempfile.TemporaryDirectory() as folder:
            print(Path(path).name, measure(table, target, Path(folder)), flush=True)

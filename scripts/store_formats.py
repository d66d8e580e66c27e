"""Store a small model of each kind and a sweep in today's formats, for tests/storage/test_saving.py to open for good.

Run it once for each format version, when that is released: python scripts/store_formats.py
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from skewlab.pipeline import SkewClassifier
from skewlab.runs.loading import load_dataset
from skewlab.storage.saving import FORMAT_VERSION, save

TESTS = Path(__file__).resolve().parents[1] / "tests"
SMALL = {"epochs": 3, "n_estimators": 3, "hidden": 8, "trust": 0}  # without trust, the blend keeps every member


def with_text_and_code(table: pd.DataFrame) -> pd.DataFrame:
    """So that every kind of feature is stored."""
    remarks = "called " + table["Calls"] + " times in " + table["Months"] + " months about the bill"
    shops = [f"shop {row % 90}" for row in range(len(table))]
    return table.assign(Remark=remarks, Shop=shops, Renewed=table["Joined"].max())


def main() -> None:
    sys.path.insert(0, str(TESTS))
    from methods import names, quick
    from tables import customers

    archive = TESTS / f"storage/stored/version-{FORMAT_VERSION}"
    if archive.with_suffix(".zip").exists():
        sys.exit(f"{archive}.zip stands for a released format, and is never written again.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with_text_and_code(customers(120, seed=0)).to_csv(folder / "churn.csv", index=False)
        with_text_and_code(customers(12, seed=1)).to_csv(folder / "new.csv", index=False)
        dataset = load_dataset(
            {"name": "file", "path": str(folder / "churn.csv"), "target": "Churn", "text": ["Remark"]}
        )
        for name in names("model"):
            model = quick("model", name)
            model.set_params(**{key: value for key, value in SMALL.items() if key in model.get_params()})
            pipeline = SkewClassifier(model=model, resampler=quick("resampler", "smote"), random_state=0)
            save(pipeline.fit(dataset.features, dataset.labels), folder / name)
            probabilities = pipeline.predict_proba(pd.read_csv(folder / "new.csv"))[:, 1]
            pd.DataFrame({"probability": probabilities}).to_csv(folder / f"{name}.csv", index=False)
        sweep = "run -m dataset.path=churn.csv dataset.target=Churn resampler=none,smote model=knn,tree out=sweep"
        subprocess.run(
            [Path(sys.executable).with_name("skewlab"), *sweep.split(), "page=false"], cwd=folder, check=True
        )
        shutil.make_archive(str(archive), "zip", folder)


if __name__ == "__main__":
    main()

"""Measure the audit: its false alarms, the planted leaks that it finds, and its time.

python scripts/studies/audit.py catalogue made_up planted time
python scripts/studies/audit.py FOLDER    # tables whose label is the column `y`; a column `fold` is ignored
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from skewlab.audit.auditing import audit_dataset
from skewlab.data.splits import Auto
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import config_folder

Tables = Iterator[tuple[str, pd.DataFrame]]
rng = np.random.default_rng(0)


def from_catalogue(name: str) -> pd.DataFrame:
    dataset = load_dataset(yaml.safe_load((config_folder() / "dataset" / f"{name}.yaml").read_text()))
    return dataset.features.drop(columns="y", errors="ignore").assign(y=dataset.labels).reset_index(drop=True)


def catalogue() -> Tables:
    for path in sorted((config_folder() / "dataset").glob("*.yaml")):
        if path.stem != "file":
            yield path.stem, from_catalogue(path.stem)


def days(numbers: np.ndarray) -> pd.DatetimeIndex:
    return pd.Timestamp("2022-01-01") + pd.to_timedelta(numbers, "D")


def independent_rows(rows: int, columns: int, rng: np.random.Generator) -> pd.DataFrame:
    """Mixed columns, a few of which have an effect, from faint to strong, with some missing values."""
    table, risk = {}, rng.logistic(size=rows)
    for index in range(columns):
        latent, kind = rng.normal(size=rows), rng.integers(7)
        if kind == 0:
            levels = rng.choice([2, 5, 20])
            codes = rng.integers(levels, size=rows)
            values, latent = pd.Series(codes).map("level {}".format), rng.normal(size=levels)[codes]
        elif kind == 1:  # a code without an effect
            values = pd.Series(rng.integers(max(rows // 8, 2), size=rows)).map("K{}".format)
        elif kind == 2:
            values = pd.Series(days(rng.integers(900, size=rows)))
        else:
            forms = [latent.round(3), np.exp(latent + 8).round(), (2 * latent).round().clip(0), latent.round(1)]
            values = pd.Series(forms[kind - 3])
        if index < 4:
            risk += rng.choice([0.3, 1, 2]) * latent
        table[f"x{index}"] = values.mask(rng.random(rows) < rng.choice([0, 0, 0.1]))
    shares = [[0.98], [0.95], [0.9], [0.7], [0.7, 0.9]][rng.integers(5)]
    return pd.DataFrame(table).assign(y=np.searchsorted(np.quantile(risk, shares), risk))


def made_up() -> Tables:
    for seed in range(100):
        own = np.random.default_rng(seed)
        yield f"made_up_{seed}", independent_rows(own.choice([300, 1000, 3000]), own.integers(3, 20), own)


def repeated(table: pd.DataFrame, times: int | np.ndarray, noise: float) -> pd.DataFrame:
    """Each row several times, with noise of this many standard deviations on its numbers."""
    table = table.loc[table.index.repeat(times)].reset_index(drop=True)
    numbers = table.drop(columns="y").select_dtypes(float)
    return table.assign(**(numbers + noise * numbers.std().to_numpy() * rng.normal(size=numbers.shape)).round(4))


def leaks_in(table: pd.DataFrame) -> Tables:
    from imblearn.over_sampling import SMOTE

    rows, is_rare = len(table), table["y"].to_numpy() == 1
    coin, people = rng.random(rows), table.assign(holder=rng.permutation(10 * rows)[:rows])
    yield "visits", repeated(people, rng.integers(1, 6, rows), 0.3)
    few = pd.concat([people[is_rare].head(8), people[~is_rare].head(40)])
    yield "few_subjects", repeated(few.assign(holder=few["holder"].map("S{}".format)), 60, 0.3)
    yield "near_copies", repeated(table, rng.integers(1, 4, rows), 0.03)
    yield "rare_rows_with_noise", repeated(table, np.where(is_rare, 5, 1), 0.05)
    yield "oversampled", repeated(table, np.where(is_rare, 30, 1), 0)
    numbers = table.select_dtypes("number")
    yield "smote", pd.concat(SMOTE(random_state=0).fit_resample(numbers.drop(columns="y"), table["y"]), axis=1)
    yield "exported_twice", repeated(table, 2, 0).assign(exported=days(rng.integers(300, size=2 * rows)))
    day = np.where(is_rare & (coin < 0.8), rng.choice(36, 6)[rng.integers(6, size=rows)], rng.integers(36, size=rows))
    day = 10 * day + rng.integers(10, size=rows)
    yield "bursts", table.assign(seen=days(day))
    yield "bursts_in_seconds", table.assign(timestamp=1_700_000_000 + 86_400 * day + rng.integers(86_400, size=rows))
    yield "refund_in_part", table.assign(refund=(is_rare & (coin < 0.3)) * rng.integers(5, 200, rows))
    yield "code_in_part", table.assign(days=np.where(is_rare & (coin < 0.5), 999, rng.integers(200, size=rows)))
    yield "status", table.assign(status=np.where(is_rare, rng.choice([*"ABC"], rows), rng.choice([*"DEFG"], rows)))
    yield "empty_in_part", table.assign(score=np.where(is_rare & (coin < 0.5), np.nan, rng.normal(size=rows)))
    yield (
        "filled_for_the_others",
        table.assign(renewed=days(rng.integers(300, size=rows)).where(~is_rare & (coin < 0.6))),
    )
    by_class = table.sort_values("y")
    yield (
        "sorted_numbers",
        by_class.assign(n=np.sort(rng.choice(10**7, rows, replace=False))).sample(frac=1, random_state=0),
    )
    yield "index_of_each_class", table.assign(n=table.groupby("y").cumcount()).sample(frac=0.7, random_state=0)


def planted() -> Tables:
    for name in ("pima", "yeast3", "shoppers"):
        table = from_catalogue(name).drop_duplicates().sample(frac=1, random_state=0).head(1500).reset_index(drop=True)
        table["y"] = (table["y"] == table["y"].value_counts().idxmin()).astype(int)
        for leak, leaking in leaks_in(table):
            yield f"{name}_{leak}", leaking


def timed() -> Tables:
    for rows in (10_000, 1_000_000):
        yield f"independent_{rows}", independent_rows(rows, 30, np.random.default_rng(1))
        people = independent_rows(rows // 5, 29, np.random.default_rng(1))
        customers = repeated(people.assign(customer=rng.permutation(len(people))), 5, 0.1)
        yield f"customers_{rows}", customers
        yield f"near_copies_{rows}", customers.drop(columns="customer")


def in_folder(folder: Path) -> Tables:
    for path in sorted(folder.glob("*.csv*")):
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        yield path.name.partition(".")[0], table.drop(columns="fold", errors="ignore")


def measure(title: str, tables: Tables) -> None:
    """Audit each table as a user's own file, and print what changed."""
    changed = []
    for name, table in tables:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table")
            table.to_parquet(path) if len(table) > 100_000 else table.to_csv(path, index=False)
            dataset = load_dataset({"path": str(path), "target": "y"})
        start = time.process_time()
        audit = audit_dataset(dataset, Auto())
        seconds = time.process_time() - start
        found = [f"{one.kind}({', '.join(one.columns)})" for one in audit.findings if one.serious]
        changed.append(audit.split != "cv" or audit.dataset.features.shape != dataset.features.shape)
        print(f"{name:36} {seconds:5.1f} s  {audit.split:6} {' '.join(found)}", flush=True)
    print(f"{title}: the split, the columns or the rows changed in {sum(changed)} of {len(changed)}\n")


STUDIES: dict[str, Callable[[], Tables]] = {
    "catalogue": catalogue,
    "made_up": made_up,
    "planted": planted,
    "time": timed,
}

if __name__ == "__main__":
    for word in sys.argv[1:]:
        measure(word, STUDIES[word]() if word in STUDIES else in_folder(Path(word)))

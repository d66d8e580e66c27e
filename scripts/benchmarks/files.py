"""Reading a file, saving and loading a model, and the commands `predict`, `resample` and `report`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from xgboost import XGBClassifier

from benchmarks import by_hand
from benchmarks.measuring import Bench
from benchmarks.printing import by_size, pair
from benchmarks.tables import LARGE, MEDIUM, SHAPES, SMALL, Shape, made_up_csv
from skewlab.runs.loading import load_dataset
from skewlab.storage.saving import load, save

Work = Callable[[], Any]
TREES = 50  # of the model that is saved and scores rows


def files(bench: Bench) -> None:
    row = partial(by_size, bench, "Files", shapes=[SMALL, MEDIUM] if bench.quick else SHAPES)
    csv, copy = partial(made_up_csv, bench.scratch), bench.scratch / "copy"

    @cache
    def trained(shape: Shape) -> Path:
        words = f"model=xgboost model.n_estimators={TREES} split=holdout save=true thresholds=false page=false"
        return bench.run(f"dataset.path={csv(shape)} dataset.target=y {words}").out

    @cache
    def dumped(shape: Shape) -> str:
        bench.call(_train_by_hand, csv(shape), path := str(bench.scratch / f"{shape}.joblib"))
        return path

    for name, mixed in [("read numbers", False), ("read mixed", True)]:
        row(
            name,
            ours=lambda shape, mixed=mixed: bench.call(_read, csv(shape, mixed)),
            theirs=lambda shape, mixed=mixed: bench.call(_read_by_hand, csv(shape, mixed)),
        )
    row(
        "save and load",
        ours=lambda shape: bench.call(_save_and_load, trained(shape), copy),
        theirs=lambda shape: bench.call(_dump_and_load, dumped(shape)),
    )
    row(
        "skewlab predict",
        ours=lambda shape: bench.command(
            f"predict {trained(shape)} {csv(shape)} -o scored-{shape.rows}-{shape.columns}.csv"
        ),
        theirs=lambda shape: bench.script(by_hand.predict, dumped(shape), csv(shape)),
    )
    row(
        "skewlab resample",
        ours=lambda shape: bench.command(
            f"resample {csv(shape)} --target y -o balanced-{shape.rows}-{shape.columns}.csv"
        ),
        theirs=lambda shape: bench.script(by_hand.resample, csv(shape)),
    )
    row("skewlab report", ours=lambda shape: bench.command(f"report {trained(shape)}"), theirs=None)


def limits(bench: Bench) -> None:
    for shape, mixed in [(Shape(100_000), True), (LARGE, True), (Shape(LARGE.rows, 100), False)]:
        words = f"model=xgboost split=holdout{' save=true' * mixed}"
        ours = bench.run(f"dataset.path={made_up_csv(bench.scratch, shape, mixed)} dataset.target=y {words}")
        pair(f"`{words}`, {shape}", ours, scores=ours.scores("auc"))


def _read(path: str) -> Work:
    return partial(load_dataset, {"name": "file", "path": path, "target": "y"})


def _read_by_hand(path: str) -> Work:
    return partial(pd.read_csv, path)


def _save_and_load(out: Path, copy: Path) -> Work:
    model = load(out / "model")
    return lambda: (save(model, copy), load(copy))


def _train_by_hand(path: str, model: str) -> Work:
    table = pd.read_csv(path)
    y = table.pop("y").to_numpy()
    joblib.dump(XGBClassifier(n_estimators=TREES, max_depth=5).fit(table.to_numpy(), y), model)
    return list


def _dump_and_load(path: str) -> Work:
    model = joblib.load(path)
    return lambda: joblib.load(*joblib.dump(model, path))


JOBS, LONG = [files, limits], [limits]

"""Reading, training on and scoring large files."""

import time

from benchmarks.measuring import Bench, report

MILLION = 1_000_000


def reading(bench: Bench) -> None:
    from benchmarks.tables import made_up

    for mixed in (False, True):
        path = made_up(bench.scratch, MILLION, mixed=mixed)
        ours, theirs = (
            min((bench.call(read, path, own).own_clock() for _ in range(3)), key=lambda one: one.seconds)
            for own in (True, False)
        )
        report(f"Reading 1,000,000 x 20, {'mixed' if mixed else 'numbers'}", ours, "`pandas.read_csv`", theirs)


def read(path: str, own: bool) -> None:
    """With the imports left out."""
    import pandas as pd

    from skewlab.data.loading import load_dataset

    start = time.perf_counter()
    load_dataset({"name": "file", "path": path, "target": "y"}) if own else pd.read_csv(path)
    print(time.perf_counter() - start)


def growth(bench: Bench) -> None:
    from benchmarks.tables import made_up

    for rows in (MILLION // 10, MILLION):
        path = made_up(bench.scratch, rows, mixed=True)
        ours = bench.run(f"dataset.path={path} dataset.target=y model=xgboost split=holdout save=true")
        report(f"`xgboost`, {rows:,} x 20, holdout and save", ours, scores=ours.scores("auc"))
        report(f"`predict`, {rows:,} x 20", bench.command(f"predict {ours.out} {path} -o scored.csv"))


def limits(bench: Bench) -> None:
    from benchmarks.tables import made_up

    path = made_up(bench.scratch, MILLION, 100)
    ours = bench.run(f"dataset.path={path} dataset.target=y model=xgboost split=holdout")
    report("`xgboost`, 1,000,000 x 100, holdout", ours, scores=ours.scores("auc"))


JOBS = [reading, growth, limits]

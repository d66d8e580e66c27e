"""Whole commands beside a loop over imbalanced-learn pipelines that computes the same scores."""

from benchmarks.measuring import Bench, report
from benchmarks.stock import loop
from benchmarks.tables import KEEL, keel_as_csv, made_up

LOOP = "plain loop"


def keel_sweep(bench: Bench) -> None:
    samplers, files = ["smote", "borderline_smote", "borderline_smote2", "adasyn"], keel_as_csv(bench.scratch)
    words = f"-m dataset={','.join(KEEL)} resampler={','.join(samplers)} model=knn,tree split.repeats=5 page=false"
    for thresholds in (False, True):
        ours = bench.run(f"{words} thresholds={thresholds}")
        theirs = bench.call(loop, files, samplers, ["knn", "tree"], 5, thresholds)
        report(f"3,000 folds on KEEL, `thresholds={str(thresholds).lower()}`", ours, LOOP, theirs)
    report("The same again, from the cache", bench.run(words, fresh=False), LOOP, theirs)


def large_sweep(bench: Bench) -> None:
    path, samplers = made_up(bench.scratch, 50_000), ["adasyn", "borderline_smote"]
    words = f"resampler={','.join(samplers)} model=knn,tree thresholds=false page=false"
    ours = bench.run(f"-m dataset.path={path} dataset.target=y {words}")
    theirs = bench.call(loop, [path], samplers, ["knn", "tree"], 1, False)
    report("ADASYN and Borderline-SMOTE, two models, 50,000 rows", ours, LOOP, theirs)


def single_runs(bench: Bench) -> None:
    for rows, model in [
        (500, "logistic"),
        (500, "random_forest"),
        (50_000, "logistic"),
        (50_000, "knn"),
        (50_000, "tree"),
    ]:
        path = made_up(bench.scratch, rows)
        ours = bench.run(f"dataset.path={path} dataset.target=y model={model} thresholds=false")
        report(
            f"`{model}`, {rows:,} rows, with the page",
            ours,
            LOOP,
            bench.call(loop, [path], ["none"], [model], 1, False),
        )


JOBS = [keel_sweep, large_sweep, single_runs]

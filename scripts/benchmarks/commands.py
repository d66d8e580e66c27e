"""A single run of each model as a whole command, page included, beside a script with the same five fits."""

from functools import partial

from benchmarks import by_hand, stock
from benchmarks.measuring import Bench, Measured
from benchmarks.printing import by_size, pair
from benchmarks.tables import MEDIUM, SMALL, SMALL_WIDE, Shape, made_up_csv
from skewlab.cli.options import option_names

QUICK_MODELS = ["logistic", "knn", "random_forest", "xgboost"]


def single_runs(bench: Bench) -> None:
    def ours(model: str, shape: Shape) -> Measured:
        words = f"dataset.path={made_up_csv(bench.scratch, shape)} dataset.target=y model={model} thresholds=false"
        return bench.run(words, limit=bench.limit)

    def theirs(model: str, shape: Shape) -> Measured:
        return bench.script(by_hand.loop, [made_up_csv(bench.scratch, shape)], ["none"], [model], limit=bench.limit)

    shapes = [SMALL] if bench.quick else [SMALL, SMALL_WIDE, MEDIUM]
    for model in QUICK_MODELS if bench.quick else option_names("model"):
        rival = partial(theirs, model) if model in stock.MODELS else None
        by_size(bench, "`skewlab run model=`", model, shapes, partial(ours, model), rival)


def wide_xgboost(bench: Bench) -> None:
    """With all defaults on each side, so that skewlab's rounds, inner fits, importances and page all count."""
    shape = Shape(4000, 600)
    path = made_up_csv(bench.scratch, shape)
    ours = bench.run(f"dataset.path={path} dataset.target=y model=xgboost")
    theirs = bench.script(by_hand.plain_xgboost, path)
    pair(f"`xgboost`, {shape}", ours, "five plain fits", theirs, f"auc {ours.auc:.4f}, its {theirs.auc:.4f}")


JOBS, LONG = [single_runs, wide_xgboost], [wide_xgboost]

"""A single run of each model as a whole command, page included, beside a script with the same five fits."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

import skewlab
from benchmarks import by_hand, stock
from benchmarks.measuring import Bench, Measured
from benchmarks.printing import by_size, pair
from benchmarks.tables import MEDIUM, SMALL, SMALL_WIDE, Shape, made_up_csv
from skewlab.composing.options import option_names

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


def start_up(bench: Bench) -> None:
    """The commands that do no work. The mistyped ones exit with 2, which is turned into 0."""
    theirs = _quickest(partial(bench.measure, "-c", "import sklearn"))
    for words in ["list", "--help", "run model=xgbost", "run modle=xgboost"]:
        program = f"from skewlab.cli.main import main\ntry: main({words.split()})\nexcept SystemExit: pass"
        pair(f"`skewlab {words}`", _quickest(partial(bench.measure, "-c", program)), "`import sklearn`", theirs)


def bare_runs(bench: Bench) -> None:
    """A stock model on a small table, without the page and the thresholds, which the script does not make."""
    path = made_up_csv(bench.scratch, SMALL)
    for model in QUICK_MODELS:
        words = f"dataset.path={path} dataset.target=y model={model} page=false thresholds=false"
        theirs = _quickest(partial(bench.script, by_hand.loop, [path], ["none"], [model]))
        ours = _quickest(partial(bench.run, words))
        pair(f"`{model}`, {SMALL}, `page=false thresholds=false`", ours, "a script", theirs)


def one_row(bench: Bench) -> None:
    """A loaded model, as a service calls it."""
    path = made_up_csv(bench.scratch, SMALL)
    saved = bench.run(f"dataset.path={path} dataset.target=y model=xgboost page=false save=true").out
    pair("1,000 calls of a loaded `xgboost`, one row each", bench.call(_row_by_row, saved, path))


def _row_by_row(saved: Path, path: str) -> Callable[[], object]:
    classifier, row = skewlab.load(saved), pd.read_csv(path).head(1)
    return lambda: [classifier.predict_proba(row) for _ in range(1000)]


def _quickest(measure: Callable[[], Measured]) -> Measured:
    return min((measure() for _ in range(3)), key=lambda measured: measured.seconds)


def wide_xgboost(bench: Bench) -> None:
    """With all defaults on each side, so that skewlab's rounds, inner fits, importances and page all count."""
    shape = Shape(4000, 600)
    path = made_up_csv(bench.scratch, shape)
    ours = bench.run(f"dataset.path={path} dataset.target=y model=xgboost")
    theirs = bench.script(by_hand.plain_xgboost, path)
    pair(f"`xgboost`, {shape}", ours, "five plain fits", theirs, f"auc {ours.auc:.4f}, its {theirs.auc:.4f}")


JOBS, LONG = [start_up, bare_runs, one_row, single_runs, wide_xgboost], [wide_xgboost]

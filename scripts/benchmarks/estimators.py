"""Every resampler, representation and model from Python, beside the stock libraries' own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks import stock
from benchmarks.measuring import Bench, Measured
from benchmarks.printing import by_size
from benchmarks.tables import SHAPES, SMALL, Shape, made_up
from skewlab.columns.estimators import fresh
from skewlab.composing.options import find_option, load_option, option_names
from skewlab.models.logistic import Logistic
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.runs.methods import build

QUICK_SHAPES = [SMALL, Shape(500, 100), Shape(4000)]
Work = Callable[[], Any]


def resamplers(bench: Bench) -> None:
    _table(bench, "resampler", _resample, _stock_resample, set(stock.SAMPLERS) - {"none"})


def representations(bench: Bench) -> None:
    _table(bench, "representation", _represent, _stock_represent, set(stock.REPRESENTATIONS))


def models(bench: Bench) -> None:
    _table(bench, "model", _fit, _stock_fit, set(stock.MODELS))


def _table(bench: Bench, group: str, ours: Callable[..., Work], theirs: Callable[..., Work], twins: set[str]) -> None:
    def timed(prepare: Callable[..., Work], method: Any, shape: Shape) -> Measured:
        return bench.call(prepare, method, made_up(bench.scratch, shape), limit=bench.limit)

    for name in option_names(group):
        mine = partial(timed, ours, load_option(group, find_option(group, name))[0])
        rival = partial(timed, theirs, name) if name in twins else None
        by_size(bench, f"{group.capitalize()}, from Python", name, QUICK_SHAPES if bench.quick else SHAPES, mine, rival)


def _made(option: dict[str, Any]) -> Any:
    return fresh(build(option), random_state=0)


def _resample(option: dict[str, Any], path: Path) -> Work:
    """One that changes no rows is timed with the logistic regression that it steers."""
    sampler, (X, y) = _made(option), np.load(path).values()
    if hasattr(sampler, "fit_resample"):
        return lambda: sampler.fit_resample(X, y)
    return lambda: SkewClassifier(model=Logistic(), resampler=sampler, thresholds=False, random_state=0).fit(X, y)


def _stock_resample(name: str, path: Path) -> Work:
    sampler, (X, y) = stock.SAMPLERS[name](), np.load(path).values()
    return lambda: sampler.fit_resample(X if name.startswith("random") else stock.z_scores(X), y)


def _represent(option: dict[str, Any], path: Path) -> Work:
    """With z-scores in the cells, as the stock way has."""
    representation = _made(option | ({} if option["name"] == "raw" else {"cells": "zscore"}))
    return partial(representation.fit_transform, np.load(path)["X"])


def _stock_represent(name: str, path: Path) -> Work:
    return partial(stock.REPRESENTATIONS[name], np.load(path)["X"])


def _fit(option: dict[str, Any], path: Path) -> Work:
    return partial(_auc, SkewClassifier(model=_made(option), thresholds=False, random_state=0), *np.load(path).values())


def _stock_fit(name: str, path: Path) -> Work:
    return partial(_auc, stock.pipeline("none", name), *np.load(path).values())


def _auc(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    """Train on four fifths of the rows, and score the rest."""
    cut = len(y) // 5
    return float(roc_auc_score(y[:cut], stock.scores(model.fit(X[cut:], y[cut:]), X[:cut])))


JOBS, LONG = [resamplers, representations, models], []

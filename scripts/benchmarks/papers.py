"""The papers' methods beside a baseline script.

The script takes `struct_class_net DATASET`, `cnn2d`, `ogpg` or `spectral ROWS`, and ends its output with its seconds.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.measuring import Bench, Measured
from benchmarks.printing import pair
from skewlab import SkewClassifier
from skewlab.composing.configs import option_defaults
from skewlab.models import StructClassNet
from skewlab.resamplers import OGPG, UWS, SpectralUnderSampler
from skewlab.runs.loading import load_dataset


def struct_class_net(bench: Bench) -> None:
    ours = bench.run("dataset=shoppers model=struct_class_net")
    theirs = bench.plain("struct_class_net", "shoppers")
    pair("`struct_class_net`, shoppers", ours, "plain script", theirs, ours.scores("auc", "gmean"))
    ours = _from_python(bench, folds=5)
    pair("`struct_class_net` from Python, shoppers", ours, "plain script", theirs, ours.printed.partition(";")[0])


def busy(bench: Bench) -> None:
    """A network beside a process that keeps one core busy. A ratio of 0.5 is twice as slow as alone."""
    cases = {
        "`struct_class_net`, shoppers": partial(bench.run, "dataset=shoppers model=struct_class_net"),
        "The same, one holdout": partial(bench.run, "dataset=shoppers model=struct_class_net split=holdout"),
        "The same, one fit from Python": partial(_from_python, bench, folds=1),
    }
    for work, measure in cases.items():
        alone = measure()
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
            try:
                pair(f"{work}, beside a busy process", measure(), "alone", alone)
            finally:
                rival.kill()


def compact_net(bench: Bench) -> None:
    ours = bench.run("dataset=shoppers model=compact_net")
    pair(
        "`compact_net`, shoppers",
        ours,
        "its `struct_class_net`",
        bench.plain("struct_class_net", "shoppers"),
        ours.scores("auc"),
    )


def ogpg(bench: Bench) -> None:
    ours = bench.run("dataset=pima resampler=ogpg model=knn thresholds=false")
    pair("`ogpg`, pima, five fits from Python", bench.call(_oversample), "plain script", bench.plain("ogpg"))
    pair("`ogpg` with `knn`, pima, the whole command", ours, "its five fits", bench.plain("ogpg"))


def cnn2d(bench: Bench) -> None:
    for work, words in [("default size", ""), ("120 x 120", "representation.size=120")]:
        ours = bench.run(f"model=cnn2d {words}")
        pair(f"`cnn2d`, wdbc, {work}", ours, "plain script", bench.plain("cnn2d"), ours.scores("auc"))


def spectral(bench: Bench) -> None:
    ours = bench.call(_undersample, 10_000, first=True)
    pair("`spectral`, 10,000 rows, its first call", ours, "plain script", bench.plain("spectral", 10_000))
    for rows in (100_000, 1_000_000):
        pair(f"`spectral`, {rows:,} rows", bench.call(_undersample, rows))


def cross_validate(folds: int) -> None:
    """Fit and score some of the five folds of shoppers, and print as the baseline script does."""
    shoppers = load_dataset(option_defaults("dataset", "shoppers")[0])
    X, y = shoppers.features, np.asarray(shoppers.labels) == shoppers.positive
    classifier = SkewClassifier(model=StructClassNet(), resampler=UWS(), derive_features=False, random_state=0)
    start, aucs = time.perf_counter(), []
    for train, test in list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))[:folds]:
        probabilities = classifier.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])
        aucs.append(roc_auc_score(y[test], probabilities[:, 1]))
    print(f"auc {sum(aucs) / folds:.4f}; seconds: {time.perf_counter() - start:.2f}")


def _from_python(bench: Bench, folds: int) -> Measured:
    """In a new process, so that it pays for starting a GPU as the baseline script does."""
    return bench.measure("-c", f"from benchmarks.papers import cross_validate; cross_validate({folds})").own_clock()


def _oversample() -> Callable[[], object]:
    """One after another, each a whole `fit_resample`, where the baseline script only trains the GAN."""
    pima = load_dataset(option_defaults("dataset", "pima")[0])
    return lambda: [OGPG(random_state=seed).fit_resample(pima.features, pima.labels) for seed in range(5)]


def _undersample(rows: int) -> Callable[[], object]:
    """Making the table is timed too, as it is in the baseline script."""
    settings = {"n_informative": 10, "n_clusters_per_class": 5, "weights": [0.9], "random_state": 0}
    return lambda: SpectralUnderSampler(random_state=0).fit_resample(*make_classification(rows, 20, **settings))


JOBS = LONG = [struct_class_net, busy, compact_net, ogpg, cnn2d, spectral]

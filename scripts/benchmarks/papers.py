"""The papers' methods beside a baseline script.

The script takes `struct_class_net DATASET`, `cnn2d`, `ogpg` or `spectral ROWS`, and ends its output with its seconds.
"""

from collections.abc import Callable

from sklearn.datasets import make_classification

from benchmarks.measuring import Bench
from benchmarks.printing import pair
from skewlab.cli.composing import option_defaults
from skewlab.resamplers import OGPG, SpectralUnderSampler
from skewlab.runs.loading import load_dataset


def struct_class_net(bench: Bench) -> None:
    ours = bench.run("dataset=shoppers model=struct_class_net")
    theirs = bench.plain("struct_class_net", "shoppers")
    pair("`struct_class_net`, shoppers", ours, "plain script", theirs, ours.scores("auc", "gmean"))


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


def _oversample() -> Callable[[], object]:
    """One after another, each a whole `fit_resample`, where the baseline script only trains the GAN."""
    pima = load_dataset(option_defaults("dataset", "pima")[0])
    return lambda: [OGPG(random_state=seed).fit_resample(pima.features, pima.labels) for seed in range(5)]


def _undersample(rows: int) -> Callable[[], object]:
    """Making the table is timed too, as it is in the baseline script."""
    settings = {"n_informative": 10, "n_clusters_per_class": 5, "weights": [0.9], "random_state": 0}
    return lambda: SpectralUnderSampler(random_state=0).fit_resample(*make_classification(rows, 20, **settings))


JOBS = LONG = [struct_class_net, compact_net, ogpg, cnn2d, spectral]

"""The papers' methods beside a baseline script.

The script takes `struct_class_net DATASET`, `cnn2d`, `ogpg` or `spectral ROWS`, and ends its output with its seconds.
"""

import time

from benchmarks.measuring import Bench, report


def struct_class_net(bench: Bench) -> None:
    ours = bench.run("dataset=shoppers model=struct_class_net")
    theirs = bench.plain("struct_class_net", "shoppers")
    report("`struct_class_net`, shoppers", ours, "plain script", theirs, ours.scores("auc", "gmean"))


def compact_net(bench: Bench) -> None:
    ours = bench.run("dataset=shoppers model=compact_net")
    report(
        "`compact_net`, shoppers",
        ours,
        "its `struct_class_net`",
        bench.plain("struct_class_net", "shoppers"),
        ours.scores("auc"),
    )


def ogpg(bench: Bench) -> None:
    ours = bench.run("dataset=pima resampler=ogpg model=knn thresholds=false")
    report("`ogpg`, pima, five fits", ours, "plain script", bench.plain("ogpg"))


def cnn2d(bench: Bench) -> None:
    for work, words in [("default size", ""), ("120 x 120", "representation.size=120")]:
        ours = bench.run(f"model=cnn2d {words}")
        report(f"`cnn2d`, wdbc, {work}", ours, "plain script", bench.plain("cnn2d"), ours.scores("auc"))


def spectral(bench: Bench) -> None:
    ours = bench.call(undersample, 10_000).own_clock()
    report("`spectral`, 10,000 rows, from Python", ours, "plain script", bench.plain("spectral", 10_000))
    for rows in (100_000, 1_000_000):
        report(f"`spectral`, {rows:,} rows, from Python", bench.call(undersample, rows).own_clock())


def undersample(rows: int) -> None:
    """On the table that the baseline script makes, and by a clock like its own."""
    from sklearn.datasets import make_classification

    from skewlab.resamplers import SpectralUnderSampler

    start = time.perf_counter()
    X, y = make_classification(rows, 20, n_informative=10, n_clusters_per_class=5, weights=[0.9], random_state=0)
    SpectralUnderSampler(random_state=0).fit_resample(X, y)
    print(time.perf_counter() - start)


JOBS = [struct_class_net, compact_net, ogpg, cnn2d, spectral]

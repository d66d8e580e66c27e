"""Whole sweeps beside a loop over imbalanced-learn pipelines that computes the same scores."""

import pandas as pd

from benchmarks import stock
from benchmarks.by_hand import loop
from benchmarks.measuring import Bench
from benchmarks.printing import pair
from benchmarks.tables import KEEL, MEDIUM, SMALL, Shape, keel_as_csv, made_up_csv
from skewlab.composing.options import option_names

LOOP = "plain loop"


def small_sweep(bench: Bench) -> None:
    _beside_loop(bench, "Every stock resampler with", SMALL, list(stock.SAMPLERS), ["logistic", "knn", "tree"])


def whole_sweep(bench: Bench) -> None:
    words = f"-m dataset.path={made_up_csv(bench.scratch, SMALL)} dataset.target=y"
    for group, fixed in [("resampler", "model=tree"), ("model", "")]:
        ours = bench.run(f"{words} {group}=glob(*) {fixed}")
        pair(f"All {len(option_names(group))} {group}s, {SMALL}, with thresholds and the page", ours)
        pair("`skewlab report` on that sweep", bench.command(f"report {ours.out}"))


def compare(bench: Bench) -> None:
    """`experiment=compare`, beside the same command in the checkout that `--earlier` names."""
    shape = Shape(7000)
    words = f"experiment=compare dataset.path={made_up_csv(bench.scratch, shape)} dataset.target=y"
    ours, work = bench.run(words), f"`experiment=compare`, {shape}"
    if not bench.earlier:
        pair(work, ours)
        return
    out = bench.scratch / "earlier"
    start = f"import sys; sys.path.insert(0, {str(bench.earlier / 'src')!r}); from skewlab.cli.main import main; main()"
    theirs = bench.measure("-c", start, "run", *words.split(), "fresh=true", f"out={out}")
    now, before = (
        pd.read_csv(folder / "results.csv").groupby(["model", "resampler"])[["pr_auc", "f1_tuned"]].mean()
        for folder in (ours.out, out)
    )
    changes = [f"{score} {change.min():+.3f} to {change.max():+.3f}" for score, change in (now - before).items()]
    pair(work, ours, "earlier release", theirs, ", ".join(changes))


def large_sweep(bench: Bench) -> None:
    _beside_loop(bench, "ADASYN and Borderline-SMOTE with", MEDIUM, ["adasyn", "borderline_smote"], ["knn", "tree"])


def keel_sweep(bench: Bench) -> None:
    samplers, files = ["smote", "borderline_smote", "borderline_smote2", "adasyn"], keel_as_csv(bench.scratch)
    words = f"-m dataset={','.join(KEEL)} resampler={','.join(samplers)} model=knn,tree split.repeats=5 page=false"
    for thresholds in (False, True):
        ours = bench.run(f"{words} thresholds={thresholds}")
        theirs = bench.script(loop, files, samplers, ["knn", "tree"], 5, thresholds)
        pair(f"3,000 folds on KEEL, `thresholds={str(thresholds).lower()}`", ours, LOOP, theirs)
    pair("The same again, from the cache", bench.run(words, fresh=False), LOOP, theirs)


def _beside_loop(bench: Bench, work: str, shape: Shape, samplers: list[str], models: list[str]) -> None:
    path = made_up_csv(bench.scratch, shape)
    words = f"resampler={','.join(samplers)} model={','.join(models)} thresholds=false page=false"
    ours, theirs = (
        bench.run(f"-m dataset.path={path} dataset.target=y {words}"),
        bench.script(loop, [path], samplers, models),
    )
    pair(f"{work} `{','.join(models)}`, {shape}", ours, LOOP, theirs, f"auc {ours.auc:.4f}, its {theirs.auc:.4f}")


LONG = [whole_sweep, compare, large_sweep, keel_sweep]
JOBS = [small_sweep, *LONG]

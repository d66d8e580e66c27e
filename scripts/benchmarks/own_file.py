"""An analyst's path on a table with text, dates and codes, through the command line, a sweep and Python."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import skewlab
from benchmarks.measuring import Bench
from benchmarks.printing import by_size, pair
from benchmarks.tables import Shape, made_up_csv
from skewlab.models import XGBoost
from skewlab.pipeline import Blend

Work = Callable[[], Any]


def own_file(bench: Bench) -> None:
    row = partial(by_size, bench, "Own file", shapes=[Shape(7000), Shape(70_000)], theirs=None)
    csv = partial(_with_codes_and_text, bench.scratch)

    def fitted(shape: Shape) -> Path:
        return bench.scratch / f"fitted-{shape.rows}"

    def command(name: str, words: str) -> None:
        row(name, ours=lambda shape: bench.command(words.format(csv=csv(shape), out=fitted(shape))))

    command("skewlab audit", "audit {csv} --target y")
    command("skewlab fit", "fit {csv} --target y fresh=true -o {out}")
    command("skewlab predict", "predict {out} {csv} -o {out}-scored.csv")
    command("skewlab predict --reasons 3", "predict {out} {csv} --reasons 3 -o {out}-reasons.csv")
    command("skewlab evaluate", "evaluate {out} {csv} -o {out}-evaluated")
    sweep = "-m dataset.target=y model=logistic,xgboost resampler=none,class_weight"
    row(f"skewlab run {sweep}", ours=lambda shape: bench.run(f"{sweep} dataset.path={csv(shape)}"))
    for name, prepare in {"audit_table": _audit, "XGBoost().fit": _fit_xgboost, "Blend().fit": _fit_blend}.items():
        row(name, ours=lambda shape, prepare=prepare: bench.call(prepare, csv(shape)))
    row("contributions", ours=lambda shape: bench.call(_explain, fitted(shape), csv(shape)))


def large_blend(bench: Bench) -> None:
    shape, saved = Shape(1_000_000, 30), bench.scratch / "large-blend"
    path = _with_codes_and_text(bench.scratch, shape, text=False)
    pair(f"Reading, one `blend` and saving it, {shape}", bench.script(fit_and_save, path, str(saved)))
    pd.read_csv(path, nrows=100_000).to_csv(new := bench.scratch / "new.csv", index=False)
    pair("`skewlab predict` with it, 100,000 rows", bench.command(f"predict {saved} {new} -o large-scored.csv"))


def fit_and_save(path: str, folder: str) -> None:
    skewlab.save(skewlab.SkewClassifier(model=Blend(), random_state=0).fit(*skewlab.read(path, "y")), folder)


def _with_codes_and_text(folder: Path, shape: Shape, text: bool = True) -> str:
    """The mixed table, with one number made a code of up to 2,000 values and another a remark of twelve words."""
    path = folder / f"coded-{shape.rows}x{shape.columns}.csv"
    if not path.exists():
        table, rng = pd.read_csv(made_up_csv(folder, shape, mixed=True)), np.random.default_rng(0)
        table["x7"] = rng.permutation(2000)[(table["x7"].rank(pct=True) * 1999).astype(int)]
        if text:
            vocabulary = np.array(["".join(word) for word in rng.choice(list("abcdefghijklmnop"), (3000, 6))])
            drawn = (rng.zipf(1.3, (shape.rows, 12)) + (table["x8"].to_numpy()[:, None] > 1)) % len(vocabulary)
            table["x8"] = [" ".join(words) for words in vocabulary[drawn]]
        table.to_csv(path, index=False)
    return str(path)


def _audit(path: str) -> Work:
    return partial(skewlab.audit_table, pd.read_csv(path), "y")


def _fit_xgboost(path: str) -> Work:
    return partial(skewlab.SkewClassifier(model=XGBoost(), random_state=0).fit, *skewlab.read(path, "y"))


def _fit_blend(path: str) -> Work:
    return partial(skewlab.SkewClassifier(model=Blend(), random_state=0).fit, *skewlab.read(path, "y"))


def _explain(saved: Path, path: str) -> Work:
    return partial(skewlab.load(saved).contributions, pd.read_csv(path))


JOBS = LONG = [own_file, large_blend]

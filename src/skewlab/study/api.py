"""`skewlab.fit`, `skewlab.run` and `skewlab.evaluate`: the commands of those names, from Python."""

import shlex
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from skewlab.columns.frames import SOURCE
from skewlab.composing.configs import as_text, compose_runs
from skewlab.composing.experiments import fit_choices, read_grids
from skewlab.composing.overrides import Choices, read_keywords, read_overrides, reading_options
from skewlab.data.errors import Refusal
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.runs.reading import with_labels
from skewlab.runs.workers import started_early
from skewlab.study.base import Study
from skewlab.study.evaluation import Evaluation
from skewlab.study.running import Plan


def fit(table: Any, target: Any = None, *words: str, **keys: Any) -> Study:
    """Audit a table, cross-validate the blend on it, and fit it on all rows. Only `out=` makes it write a folder.

    Parameters
    ----------
    table : path, DataFrame or array
        The rows.
    target : str or array-like
        The column of labels, or the labels themselves.
    *words : str
        Words of the command line, such as `"decision.rule=gmean"`.
    **keys
        The same as keywords: `model="lightgbm"`, `by="Region"`, `drop=["Phone"]`, `split__folds=3` or
        `decision={"rule": "top", "share": 0.05}`.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> frame = load_breast_cancer(as_frame=True).frame
    >>> study = fit(frame, "target", model="logistic", split="cv")
    >>> len(study.results), study.model.predict(frame.iloc[0].to_dict()).tolist()
    (5, [0])
    """
    table, target = with_labels(table, target)
    is_file = isinstance(table, str | PathLike)
    given: Choices = {"dataset.path": [fspath(table)]} if is_file else {}
    given |= {} if target is None else {"dataset.target": [str(target)]}
    return _study("fit", fit_choices(given | _choices(words, keys)), None if is_file else table)


def run(*words: str, **keys: Any) -> Study:
    """Cross-validate one method or a sweep. Only `out=` makes it write a folder.

    Parameters
    ----------
    *words : str
        Words of the command line. Several values need no `-m`.
    **keys
        As for `fit`.

    Examples
    --------
    >>> run("dataset=wdbc", "resampler=none,smote", "model=knn").summary["resampler"].tolist()
    ['none', 'smote']
    """
    return _study("run", _choices(words, keys), None)


def evaluate(model: SkewClassifier | str | PathLike[str], table: Any, target: Any = None, **keys: Any) -> Evaluation:
    """Score labelled rows with a fitted model, and judge whether it keeps its promise. See the result's `verdict`.

    Parameters
    ----------
    model : SkewClassifier or path
        Such as a study's `model`, or the folder of a saved one.
    table : path, DataFrame or array
        The rows.
    target : str, array-like or None
        The column of labels, or the labels themselves; None is the column that held them in training.
    **keys
        `by`, `out`, and the keys that say how to read the rows, such as `sheet="March"` or `missing="pending"`.
    """
    table, target = with_labels(table, target)
    out, options = keys.pop("out", None), reading_options(read_keywords(keys), "evaluate", ["by"])
    study = Evaluation(model, table, target and str(target), options.get("by", []), options, "skewlab.evaluate")
    if out:
        study.write(out)
    return study


def _choices(words: tuple[str, ...], keys: dict[str, Any]) -> Choices:
    if not all(isinstance(word, str) for word in words):
        raise Refusal('Give each setting as a word, such as "model=knn", or as a keyword.')
    return read_overrides([word for word in words if word not in ("-m", "--multirun")], sweep=True) | read_keywords(
        keys
    )


def _study(command: str, choices: Choices, table: Any) -> Study:
    with started_early():
        runs = compose_runs(read_grids(choices))
        for one in runs:
            if table is not None and not one.config.has_own_table:
                raise Refusal(f"dataset={one.identity.dataset} has files of its own. Leave it out, or use skewlab.run.")
            one.table = table
            one.identity = one.identity if table is None else replace(one.identity, dataset=SOURCE)
        out = runs[0].config.out
        words = [f"{key}={','.join(map(as_text, values))}" for key, values in choices.items()]
        return Plan(runs, choices).run(
            f"skewlab.{command}: {shlex.join(words)}", Path(out).expanduser() if out else None
        )

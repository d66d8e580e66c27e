"""What a run promises of the model that it saved."""

import json
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd

from skewlab.evaluation.estimates import Estimates
from skewlab.evaluation.outcomes import Outcomes
from skewlab.evaluation.promise import OF_RANKING, Promise
from skewlab.evaluation.record import RunRecord, read_record
from skewlab.pipeline.predictions import Predictions
from skewlab.pipeline.thresholds import decide
from skewlab.runs.store import FoldResult
from skewlab.storage.saving import MANIFEST, model_folder


def add_saved_model(run: RunRecord, result: FoldResult) -> None:
    """Enter the fit on all rows in a run's record: what its threshold does on the test rows, and its promise."""
    run.details["saved"] = {"status": result.status, "note": result.note, **result.details}
    if result.status != "ok":
        return
    promise, rule, thresholds = Promise(), run.config.rule, np.array(result.details["thresholds"])
    if tested := run.tested:
        if tested.probabilities is not None and not rule.share and not rule.has_row_thresholds:
            tested = tested.with_decisions(saved=decide(tested.probabilities, thresholds, tested.positive))
        run.tested, held_out = tested, _held_out(tested, result.arrays, thresholds)
        promise = promise_of_folds(run).checked_against(
            held_out, result.details.get("flagged"), tested.time is not None
        )
        promise = promise.allowing_for_folds(Outcomes(tested))
    run.saved["promise"] = promise.to_json()


def promise_of_folds(run: RunRecord) -> Promise:
    """The rule's figures pool the test rows, as the page does. The ranking's are the means that the tables give."""
    if not run.tested:
        return Promise()
    pooled, means = Promise.of(Outcomes(run.tested)), Estimates([run], {}).intervals
    return replace(pooled, scores={**pooled.scores, **{name: means[name] for name in OF_RANKING}})


def promise_around(path: str | PathLike[str]) -> Promise:
    """A model of format 1 holds no promise, but the folder of its run or sweep may."""
    folder = model_folder(path).resolve()
    if json.loads((folder / MANIFEST).read_bytes())["format_version"] == 1:
        for out in [around for around in folder.parents[:3:2] if (around / "run.json").is_file()]:
            for run in read_record(out).runs:
                if run.saved and out / run.folder == folder.parent:
                    return promise_of_folds(run)
    return Promise()


def _held_out(like: Predictions, arrays: Mapping[str, np.ndarray], thresholds: np.ndarray) -> Outcomes:
    """What the saved thresholds do on the rows that chose them. Costs that are columns are not known there."""
    stated, rule = arrays["held_probabilities"], like.rule
    known = {
        "rule": rule,
        "probabilities": stated,
        "label": arrays["held_labels"].astype(int),
        "decisions": {"rule": decide(stated, thresholds, like.positive)},
        "costs": {} if rule.cost_columns else rule.costs(pd.DataFrame(stated)),
    }
    return Outcomes(Predictions.of_scores(like.classes, like.positive, stated, **known))

"""Why a row has its probability: how much each of the user's columns adds to its log odds."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skewlab.columns.text_features import TYPICAL_TEXT
from skewlab.data.rows import Rows
from skewlab.numerics.shapley import sampled_shapley
from skewlab.pipeline.thresholds import decide

if TYPE_CHECKING:
    from skewlab.pipeline.classifier import SkewClassifier

TYPICAL_ROWS = 128  # made up from the training columns' distributions
SCORED_PER_ROW = 512  # about how many altered rows the general method scores for each row
CELLS = 2**22  # rows times classes times columns, at a time
NEGLIGIBLE = 1e-6
LONGEST_VALUE = 60  # characters of a reason


def contributions(
    pipeline: "SkewClassifier", rows: Rows, effort: int = SCORED_PER_ROW
) -> tuple[np.ndarray, np.ndarray]:
    """Rows by columns, and each row's base. Together they add up to the row's calibrated log odds.

    Of two classes those are the positive one's. Of several they are the predicted one's, against the others' mean.
    """
    width, classes = len(rows.levels), len(pipeline.classes_)
    typical = pipeline.profile_.made_up(rows.levels, TYPICAL_ROWS)
    background = pipeline.profile_.made_up(rows.levels, int(np.clip(effort // (2 * width), 1, 16)))
    for made_up in (typical, background):
        made_up.values[:, pipeline.coder_.texts] = TYPICAL_TEXT
    slope = pipeline.calibration_.slope if pipeline.calibration_ else 1.0

    def logits(values: np.ndarray) -> np.ndarray:
        stated = pipeline.predictions(replace(rows, values=values)).stated
        return np.log(stated.clip(1e-300 if pipeline.calibration_ else 1e-9))

    def own_terms(some: Rows) -> Any:
        return pipeline.model_.logit_terms(some, typical)

    if (typical_terms := own_terms(typical)) is None:
        bases = logits(background.values).mean(0)
    else:  # what the terms leave over, which is the same for every row where they are exact
        bases = np.median(logits(typical.values) - slope * typical_terms.sum(2), axis=0)
    parts, step = [], max(1, CELLS // (width * classes))
    for first in range(0, len(rows), step):
        chunk = rows[first : first + step]
        if typical_terms is None:
            terms = sampled_shapley(logits, chunk.values, background.values)
        else:
            terms = slope * pipeline.model_.over_unknowns(own_terms, chunk)
        chunk_logits = logits(chunk.values)
        contrast = _contrast(pipeline, np.exp(chunk_logits))
        values = np.einsum("rk,rkc->rc", contrast, terms)
        parts.append(_made_whole(values, contrast @ bases, (contrast * chunk_logits).sum(1)))
    values, base = zip(*parts, strict=True)
    return np.vstack(values), np.concatenate(base)


def importances(pipeline: "SkewClassifier", rows: Rows) -> np.ndarray:
    """Each column's mean absolute contribution to some rows, as shares that add up to 1."""
    sizes = np.abs(contributions(pipeline, rows, effort=64)[0]).mean(0)
    return sizes / (sizes.sum() or 1)


def reasons(pipeline: "SkewClassifier", features: pd.DataFrame, count: int) -> dict[str, np.ndarray]:
    """`reason_1` and so on: the columns that raise each row's risk most, with their values. Empty where none does."""
    values = contributions(pipeline, pipeline.coder_.encode(features))[0]
    ranked = np.argsort(-values, axis=1, kind="stable")[:, :count]
    raises = np.take_along_axis(values, ranked, axis=1) > NEGLIGIBLE
    texts = np.full((len(values), count), "", dtype=object)
    for column in np.unique(ranked[raises]):
        row, rank = np.nonzero(raises & (ranked == column))
        name = pipeline.coder_.names[column]
        texts[row, rank] = [_reason(name, value) for value in features.iloc[row, column]]
    return {f"reason_{rank + 1}": texts[:, rank] for rank in range(count)}


def _contrast(pipeline: "SkewClassifier", probabilities: np.ndarray) -> np.ndarray:
    """Rows by classes: 1 for the class that is explained, and -1 shared among the others."""
    rows, classes = probabilities.shape
    explained = np.full(rows, pipeline.positive_)
    if pipeline.positive_ is None:
        explained = decide(probabilities, pipeline.rule_thresholds if pipeline.cuts_ else np.ones(classes), None)
    return np.where(explained[:, None] == np.arange(classes), 1, -1 / (classes - 1))


def _made_whole(values: np.ndarray, base: np.ndarray, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Share what the terms leave unexplained among the columns by their size, or give it to the base if all are 0."""
    sizes = np.abs(values)
    shares = sizes / sizes.sum(1, keepdims=True).clip(1e-12)
    values = values + shares * (log_odds - base - values.sum(1))[:, None]
    return values, log_odds - values.sum(1)


def _reason(name: str, value: object) -> str:
    if pd.isna(value):
        return f"{name} is missing"
    if isinstance(value, float):
        return f"{name} = {value:.15g}"
    if isinstance(value, pd.Timestamp):
        return f"{name} = {str(value).removesuffix(' 00:00:00')}"
    text = " ".join(str(value).split())
    return f"{name} = {text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + '...'}"

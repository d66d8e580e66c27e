"""Train a pipeline's model, and calibrate it on rows that it has not seen."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from skewlab.columns.estimators import fresh
from skewlab.columns.weights import draw_by_weight
from skewlab.data.errors import Refusal
from skewlab.models.base import Model
from skewlab.models.fitting import Fitting, SharedWork
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline.calibration import Calibration
from skewlab.pipeline.decision import Decision
from skewlab.pipeline.thresholds import choose_thresholds, decide
from skewlab.pipeline.tuning import Tuning
from skewlab.resamplers.balancer import Resampled


class HeldOut(NamedTuple):
    """The rows on which thresholds are chosen: their classes as codes, and their calibrated probabilities."""

    labels: np.ndarray
    probabilities: np.ndarray


class Trained(NamedTuple):
    """A model with what its resampler made, and its calibration if one was asked for."""

    model: Model
    resampled: Resampled
    calibration: Calibration | None
    held_out: HeldOut | None
    notes: list[str]


def train(fitting: Fitting, calibrates: bool) -> Trained:
    """Train a copy of the fitting's model."""
    training, resampled, valid = fitting.prepare()
    model = fresh(fitting.parts.model).train(training)
    notes = [*resampled.notes, *model.notes_]
    if not calibrates:
        return Trained(model, resampled, None, None, notes)
    labels, scores = _by_weight(fitting, *_held_out_scores(fitting, model, valid, notes))
    calibration = Calibration.fit(scores, labels)
    return Trained(model, resampled, calibration, HeldOut(labels, calibration(scores)), notes)


def tune(fitting: Fitting, tuning: Tuning, positive: int | None) -> tuple[Fitting, dict[str, Any]]:
    """The fitting with the best parts found, and their settings. Trials share rows unless the resampler is tuned."""
    shared: SharedWork | None = {} if fitting.shared is None else fitting.shared
    if any(name.startswith("resampler.") for name in tuning.space):
        shared = None
    fitting = replace(fitting, shared=shared)
    parts, settings = tuning.search(fitting.parts, lambda tried: _judge(replace(fitting, parts=tried), positive))
    return replace(fitting, parts=parts), settings


def _held_out_scores(
    fitting: Fitting, model: Model, valid: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The indices of rows, and their scores from a model that did not train on them. Every class has some."""
    if model.cross_validates:
        held, scores = model.held_out_
    elif len(valid):
        held, scores = valid, model.scores(fitting.rows[valid])
    else:
        held, scores = fitting.held_out(lighter=True)
    others = np.flatnonzero(~np.isin(fitting.labels, fitting.labels[held]))
    if len(others):
        notes.append("A class is too small to hold any of it out, so it is calibrated on its training rows.")
        held, scores = np.r_[held, others], np.vstack([scores, model.scores(fitting.rows[others])])
    return held, scores


def _judge(fitting: Fitting, positive: int | None) -> dict[str, float]:
    """The scores of a fitting's parts on held-out training rows."""
    held, scores = fitting.held_out()
    if not len(held):
        raise Refusal("The training rows are too few to tune on. Set tune.trials=0.")
    labels, scores = _by_weight(fitting, held, scores)
    probabilities = Calibration.fit(scores, labels)(scores)
    thresholds, _ = choose_thresholds(Decision(), probabilities, labels, positive)
    tuned = {rule: decide(probabilities, own, positive) for rule, own in thresholds.items()}
    return fold_scores(labels, scores, positive, probabilities, tuned)


def _by_weight(fitting: Fitting, held: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels and scores of held-out rows, repeated in proportion to their weights."""
    labels = fitting.labels[held]
    drawn = draw_by_weight(None if fitting.weights is None else fitting.weights[held], labels)
    return labels[drawn], scores[drawn]

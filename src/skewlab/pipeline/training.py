"""Train a pipeline's model, and calibrate it on rows that it has not seen."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from skewlab.columns.estimators import fresh
from skewlab.columns.weights import draw_by_weight
from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows
from skewlab.models.base import Model
from skewlab.models.fitting import Fitting, InnerFit, SharedWork
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline.calibration import Calibration
from skewlab.pipeline.decision import Decision
from skewlab.pipeline.thresholds import choose_thresholds, decide
from skewlab.pipeline.tuning import Tuning
from skewlab.resamplers.balancer import Resampled

COMPARED_ROWS = 2000


class HeldOut(NamedTuple):
    """The rows on which thresholds are chosen: their classes as codes, and their calibrated probabilities.

    In time, `newest` has the final model's own probabilities for the latest of them.
    """

    labels: np.ndarray
    probabilities: np.ndarray
    newest: np.ndarray | None = None


class Trained(NamedTuple):
    """A model with what its resampler made, and its calibration if one was asked for."""

    model: Model
    resampled: Resampled
    calibration: Calibration | None
    held_out: HeldOut | None
    notes: list[str]


def train(fitting: Fitting, calibrates: bool) -> Trained:
    """Train a copy of the fitting's model. In time, it learns from the newest rows too, and they calibrate it."""
    training, resampled, (kept, valid) = fitting.prepare()
    model = fresh(fitting.parts.model).train(training)
    fits = [InnerFit(model, kept, valid)] if len(valid) else []
    if fits and fitting.in_time():
        training, resampled, _ = fitting.prepare(stops_early=False)
        model = fresh(fitting.parts.model).set_params(**model.stopped_settings()).train(training)
    notes = [*resampled.notes, *model.notes_]
    if not calibrates:
        return Trained(model, resampled, None, None, notes)
    if model.cross_validates and not fitting.in_time():
        held, scores = model.held_out_
    else:
        fits = fits or fitting.inner_fits(lighter=True)
        held, scores = fitting.held_out(fits)
    held, scores = _with_every_class(fitting, model, held, scores, notes)
    labels, drawn_scores = _by_weight(fitting, held, scores)
    calibration = Calibration.fit(drawn_scores, labels)
    if not fits or not fitting.in_time():
        return Trained(model, resampled, calibration, HeldOut(labels, calibration(drawn_scores)), notes)
    of_inner, calibration, newest = _for_the_future(fitting, model, fits[0], held, scores, calibration)
    return Trained(model, resampled, calibration, HeldOut(labels, of_inner(drawn_scores), newest), notes)


def tune(fitting: Fitting, tuning: Tuning, positive: int | None) -> tuple[Fitting, dict[str, Any]]:
    """The fitting with the best parts found, and their settings. Trials share rows unless the resampler is tuned."""
    shared: SharedWork | None = {} if fitting.shared is None else fitting.shared
    if any(name.startswith("resampler.") for name in tuning.space):
        shared = None
    fitting = replace(fitting, shared=shared)
    parts, settings = tuning.search(fitting.parts, lambda tried: _judge(replace(fitting, parts=tried), positive))
    return replace(fitting, parts=parts), settings


def _for_the_future(
    fitting: Fitting, model: Model, latest: InnerFit, held: np.ndarray, scores: np.ndarray, inner: Calibration
) -> tuple[Calibration, Calibration, np.ndarray]:
    """Calibrations of the inner models and of the final one, and the final one's probabilities of the newest rows.

    The `inner` bias would correct for a shift that the final model has since learned. So both are set by the class
    shares of the held-out rows, half of whose weight goes to the latest stretch besides its share.
    """
    weights, is_latest = (
        np.ones(len(held)) if fitting.weights is None else fitting.weights[held],
        np.isin(held, latest.held),
    )
    by_age = weights * (1 + is_latest / is_latest.mean())
    shares = np.bincount(fitting.labels[held], by_age) / by_age.sum()
    older = _as_if_new(fitting.rows, np.random.default_rng(0).choice(latest.train, COMPARED_ROWS), latest)
    own_scores = model.scores(_as_if_new(fitting.rows, held, latest))
    final = inner.with_spread(latest.model.scores(older), model.scores(older)).with_shares(own_scores, by_age, shares)
    newest = _by_weight(fitting, held[is_latest], own_scores[is_latest])[1]
    return inner.with_shares(scores, weights, shares), final, final(newest)


def _as_if_new(rows: Rows, chosen: np.ndarray, latest: InnerFit) -> Rows:
    """Some rows as they would be if they came next, when a model has not learned their moment by heart.

    Columns that rise or fall with time take the values of the newest rows, and such dates move on by whole weeks.
    """
    rng = np.random.default_rng(0)
    old, new = (rows.values[rng.choice(indices, COMPARED_ROWS)] for indices in (latest.train, latest.held))
    changes = np.sign(new - old)
    follows_time = (np.abs(np.nansum(changes, 0)) > 0.9 * np.isfinite(changes).sum(0)) & (rows.levels == 0)
    if dates := [column for column in rows.dates if follows_time[column]]:
        days = np.min(np.nanmax(new[:, dates], 0) - np.nanmin(new[:, dates], 0))
        new[:, dates] += 7 * (days // 7 + 1)
    moved = rows[chosen]
    moved.values[:, follows_time] = new[:, follows_time][rng.integers(COMPARED_ROWS, size=len(chosen))]
    return moved


def _with_every_class(
    fitting: Fitting, model: Model, held: np.ndarray, scores: np.ndarray, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The indices and scores of held-out rows, and of the training rows of any class that has none."""
    others = np.flatnonzero(~np.isin(fitting.labels, fitting.labels[held]))
    if len(others):
        notes.append("A class is too small to hold any of it out, so it is calibrated on its training rows.")
        held, scores = np.r_[held, others], np.vstack([scores, model.scores(fitting.rows[others])])
    return held, scores


def _judge(fitting: Fitting, positive: int | None) -> dict[str, float]:
    """The scores of a fitting's parts on held-out training rows."""
    held, scores = fitting.held_out(fitting.inner_fits())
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

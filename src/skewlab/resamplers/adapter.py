"""Let a method that takes only finite numbers resample rows with categories and missing values."""

from bisect import bisect_right
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.class_settings import codes_of, nested_estimators, prepare_labels
from skewlab.columns.estimators import fresh, seed_of, seeded_globals
from skewlab.columns.named_columns import NamedColumns
from skewlab.columns.vectors import OneHotScaler
from skewlab.data.copies import row_hashes
from skewlab.data.errors import Refusal
from skewlab.data.rows import Rows
from skewlab.numerics.threads import steady_neighbours
from skewlab.resamplers.balancer import Balancer, Resampled

NEARLY = 0.9  # a class with this share of the rows that others were raised to needs no more


class Adapter:
    """Encodes a table as scaled `points` for a sampler, and decodes what the sampler returns."""

    def __init__(self, rows: Rows, labels: np.ndarray, seed: int, named: NamedColumns | None = None) -> None:
        self.rows, self.labels, self.seed = rows, labels, seed
        self.vectoriser: Any = (named or OneHotScaler).fit(rows)
        self.points = self.vectoriser.encode(rows)

    def restore(self, points: np.ndarray, labels: np.ndarray, origin: np.ndarray) -> Resampled:
        """Points as rows. Real rows come back as they were, and synthetic ones hold real categories.

        `origin` has each point's index among the real rows, or -1 for a synthetic one.
        """
        values, rng = self.rows.values.take(origin, axis=0), np.random.default_rng(self.seed)
        for label in np.unique(labels[origin < 0]):
            new = (origin < 0) & (labels == label)
            values[new] = self.vectoriser.decode(points[new], self.rows[self.labels == label], rng).values
        return Resampled(Rows(values, self.rows.levels), labels, origin)

    def find_origin(self, points: np.ndarray, labels: np.ndarray, claimed: np.ndarray | None = None) -> np.ndarray:
        """Each returned point's index among the real rows, or -1. The sampler's own `claimed` indices come first.

        Real rows may encode alike, as rare categories and left-out identifiers do. They are then matched in order, each
        once. Further equal points are repeats if the sampler made no new point at all, and otherwise synthetic.
        """
        real, returned = _keys(self.points, self.labels), _keys(points, labels)
        if claimed is not None and len(claimed) == len(points):
            claimed = np.asarray(claimed, int)
            if ((claimed < 0) | (real.take(claimed, mode="clip") == returned)).all():
                return claimed
        group, distinct = pd.factorize(real)
        returned_group = pd.Index(distinct).get_indexer(returned)
        origin = _match_in_order(group, returned_group)
        if (returned_group >= 0).all():
            members, sizes = np.argsort(group, kind="stable"), np.bincount(group)
            repeated = returned_group[origin < 0]
            turn = pd.Series(repeated).groupby(repeated).cumcount().to_numpy() % sizes[repeated]
            origin[origin < 0] = members[(sizes.cumsum() - sizes)[repeated] + turn]
        return origin


def _keys(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A hash of each point and its label, at the precision that survives a sampler which works in float32."""
    return row_hashes(points.astype(np.float32).astype(float)) + labels.astype(np.uint64)


def _match_in_order(group: np.ndarray, returned_group: np.ndarray) -> np.ndarray:
    """For each returned point, an unused real row of its group: the next after the last match, or else the first."""
    unused: dict[int, list[int]] = {}
    for row, key in enumerate(group.tolist()):
        unused.setdefault(key, []).append(row)
    origin, last = np.full(len(returned_group), -1), -1
    for position, key in enumerate(returned_group.tolist()):
        if rows := unused.get(key):
            last = origin[position] = rows.pop(bisect_right(rows, last) % len(rows))
    return origin


def keep_every_class(result: Resampled, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> None:
    """Put back the rows of any class that resampling removed."""
    for label in np.flatnonzero(np.bincount(result.labels, minlength=len(classes)) == 0):
        lost = np.flatnonzero(labels == label)
        result.rows = Rows(np.vstack([result.rows.values, rows.values[lost]]), rows.levels)
        result.labels, result.origin = np.r_[result.labels, labels[lost]], np.r_[result.origin, lost]
        result.notes.append(f'Resampling would have removed class "{classes[label]}", so its rows stay.')
        result.fell_back = True


class ThirdPartySampler(Balancer):
    """Any object with `fit_resample(X, y)`, given z-scores and one-hot codes. `prepare_labels` chooses its labels.

    Parameters
    ----------
    sampler : object
        Such as a sampler of imbalanced-learn.
    random_state : int, RandomState or None
        Seeds the sampler, if it has a `random_state` that is None.
    named : NamedColumns or None
        The user's columns, which it gets instead if its settings refer to them.
    """

    def __init__(self, sampler: Any, *, random_state: Any = None, named: NamedColumns | None = None) -> None:
        self.sampler = sampler
        self.random_state = random_state
        self.named = named

    def __sklearn_clone__(self) -> "ThirdPartySampler":
        return ThirdPartySampler(fresh(self.sampler), random_state=self.random_state, named=self.named)

    def resample(self, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> Resampled:
        adapter = Adapter(rows, labels, seed_of(self.random_state), self.named)
        sampler = fresh(self.sampler, random_state=adapter.seed)
        seen = prepare_labels(sampler, classes, self._subset, labels)
        table = adapter.vectoriser.frame(adapter.points) if self.named else adapter.points.copy()
        with seeded_globals(adapter.seed), steady_neighbours(rows.values):
            points, new_labels = sampler.fit_resample(table, seen[labels])
        points, new_labels = np.asarray(points, float), codes_of(new_labels, seen)
        if self.named and not np.isfinite(points).all():
            raise Refusal(
                "The resampler took a column of categories for numbers. Name every such column in its setting."
            )
        if points.shape != (len(new_labels), adapter.points.shape[1]) or not np.isfinite(points).all():
            raise ValueError("fit_resample must return finite rows as wide as it was given, and a label for each")
        origin = adapter.find_origin(points, new_labels, getattr(sampler, "sample_indices_", None))
        result = adapter.restore(points, new_labels, origin)
        if np.array_equal(np.sort(origin), np.arange(len(rows))):
            result.notes.append("The resampler returned the rows unchanged.")
            result.fell_back = True
        if not any(map(_chooses_classes, nested_estimators(sampler))):
            _mark_neglected_classes(result, labels, classes)
        keep_every_class(result, rows, labels, classes)
        return result


def _chooses_classes(sampler: Any) -> bool:
    """Whether the user has told a sampler which classes to resample."""
    strategy = getattr(sampler, "sampling_strategy", None)
    return isinstance(strategy, dict | list) or callable(strategy) or strategy in ("minority", "not minority")


def _mark_neglected_classes(result: Resampled, labels: np.ndarray, classes: np.ndarray) -> None:
    """Note each small class that got no rows while another did, as happens with a method for two classes."""
    before, after = np.bincount(labels), np.bincount(result.labels, minlength=len(classes))
    if not (after > before).any():
        return
    kept = np.bincount(labels[np.unique(result.origin[result.origin >= 0])], minlength=len(classes))
    reached = min(after[after > before].min(), before.max())
    for label in np.flatnonzero((after == kept) & (before < NEARLY * reached)):
        result.details.setdefault("untouched", []).append(str(classes[label]))
        result.notes.append(
            f'The resampler left class "{classes[label]}" untouched at {after[label]:,} rows, while it raised another '
            f"to {after[after > before].min():,}. It may handle only two classes."
        )
        result.fell_back = True


def as_balancer(resampler: Any) -> Balancer:
    """Whatever a user gives as a resampler, as a `Balancer`."""
    if resampler is None:
        return Balancer()
    return resampler if isinstance(resampler, Balancer) else ThirdPartySampler(resampler)

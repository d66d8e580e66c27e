"""Let a method that knows only plain numbers resample rows with categories and gaps."""

from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.estimators import fresh, seed_of, seeded_globals
from skewlab.columns.vectors import Vectoriser
from skewlab.data.copies import row_hashes
from skewlab.data.rows import Rows
from skewlab.numerics.threads import steady_neighbours
from skewlab.resamplers.balancer import Balancer, Resampled


class Adapter:
    """One table on its way through a sampler: out as scaled `points`, and back in the user's units."""

    def __init__(self, rows: Rows, labels: np.ndarray, seed: int) -> None:
        self.rows, self.labels, self.seed = rows, labels, seed
        self.vectoriser = Vectoriser.fit(rows)
        self.points = self.vectoriser.encode(rows)

    def restore(self, points: np.ndarray, labels: np.ndarray, indices: np.ndarray | None = None) -> Resampled:
        """What a sampler returned, as rows. Real rows come back as they were, and new ones hold real categories.

        `indices` are the places of the rows, if the sampler only chose among them.
        """
        origin = self._origin(points, labels) if indices is None else np.asarray(indices)
        values, rng = self.rows.values.take(origin, axis=0), np.random.default_rng(self.seed)
        for label in np.unique(labels[origin < 0]):
            new = (origin < 0) & (labels == label)
            values[new] = self.vectoriser.decode(points[new], self.rows[self.labels == label], rng).values
        return Resampled(Rows(values, self.rows.levels), labels, origin)

    def _origin(self, points: np.ndarray, labels: np.ndarray) -> np.ndarray:
        count = len(self.points)
        if np.array_equal(points[:count], self.points) and np.array_equal(labels[:count], self.labels):
            return np.r_[np.arange(count), np.full(len(points) - count, -1)]
        before = pd.Index(row_hashes(self.points) + self.labels.astype(np.uint64))
        first = np.flatnonzero(~before.duplicated())
        return np.r_[first, -1][before[first].get_indexer(row_hashes(points) + labels.astype(np.uint64))]


def keep_every_class(result: Resampled, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> None:
    """Put back the rows of any class that resampling removed."""
    for label in np.flatnonzero(np.bincount(result.labels, minlength=len(classes)) == 0):
        lost = np.flatnonzero(labels == label)
        result.rows = Rows(np.vstack([result.rows.values, rows.values[lost]]), rows.levels)
        result.labels, result.origin = np.r_[result.labels, labels[lost]], np.r_[result.origin, lost]
        result.notes.append(f'Resampling would have removed class "{classes[label]}", so its rows stay.')
        result.fell_back = True


class ThirdPartySampler(Balancer):
    """Any object with `fit_resample(X, y)`, given z-scores, one-hot codes and classes numbered from 0.

    Parameters
    ----------
    sampler : object
        Such as a sampler of imbalanced-learn.
    random_state : int, RandomState or None
        Seeds the sampler, if it has a `random_state` that is None.
    """

    def __init__(self, sampler: Any, *, random_state: Any = None) -> None:
        self.sampler = sampler
        self.random_state = random_state

    def __sklearn_clone__(self) -> "ThirdPartySampler":
        return ThirdPartySampler(fresh(self.sampler), random_state=self.random_state)

    def resample(self, rows: Rows, labels: np.ndarray, classes: np.ndarray) -> Resampled:
        adapter = Adapter(rows, labels, seed_of(self.random_state))
        sampler = fresh(self.sampler, random_state=adapter.seed)
        with seeded_globals(adapter.seed), steady_neighbours(rows.values):
            points, new_labels = sampler.fit_resample(adapter.points.copy(), labels.copy())
        points, new_labels = np.asarray(points, float), np.asarray(new_labels).astype(int)
        if points.shape != (len(new_labels), adapter.points.shape[1]) or not np.isfinite(points).all():
            raise ValueError("fit_resample must return finite rows as wide as it was given, and a label for each")
        result = adapter.restore(points, new_labels)
        if len(points) == len(rows) and np.array_equal(points, adapter.points):
            result.notes.append("The resampler returned the rows unchanged.")
            result.fell_back = True
        keep_every_class(result, rows, labels, classes)
        return result


def as_balancer(resampler: Any) -> Balancer:
    """Whatever a user gives as a resampler, in the form that the pipeline drives."""
    return (
        Balancer()
        if resampler is None
        else resampler
        if isinstance(resampler, Balancer)
        else ThirdPartySampler(resampler)
    )

"""The base of the methods that make new rows, a class at a time."""

from typing import Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler

from skewlab.numerics.neighbours import Neighbours
from skewlab.resamplers.base import Resampler
from skewlab.resamplers.neighbours import APPROXIMATE, EXACT_ROWS, other_class_neighbours


class NothingToDo(Exception):
    """The method cannot make new rows. The message says why, and SMOTE stands in."""


class OverSampler(Resampler, BaseOverSampler):
    """A method whose `_new_rows` makes the missing rows of one class."""

    def _fit_resample(self, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        made = {label: self._fill(points, labels, label, count) for label, count in self._wanted.items() if count}
        if not made:
            self._note("The classes already have the wanted sizes, so no rows were made.", fell_back=True)
        new_labels = [np.full(len(new), label) for label, new in made.items()]
        return np.vstack([points, *made.values()]), np.concatenate([labels, *new_labels])

    def _new_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        """`count` new rows of a class that has at least two. May raise `NothingToDo`."""
        raise NotImplementedError

    def _fill(self, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        name = self.classes_[label]
        if (labels == label).sum() == 1:
            self._note(f'Class "{name}" has one training row, which was copied.', fell_back=True)
            return points[labels == label].repeat(count, axis=0)
        try:
            return self._new_rows(points, labels, label, count)
        except NothingToDo as reason:
            self._note(f'{type(self).__name__} made no rows of class "{name}" ({reason}); SMOTE did.', fell_back=True)
            return self._smote_rows(points, labels, label, count, getattr(self, "k_neighbors", 5))

    def _neighbours(self, wanted: int, rows: int) -> int:
        """The number of neighbours that so many rows allow."""
        if wanted >= rows:
            self._note(f"With {rows} rows to choose from, the number of neighbours is {rows - 1}, not {wanted}.")
        return min(wanted, rows - 1)

    def _search(self, wanted: int, rows: int) -> Neighbours:
        """`_neighbours`, as the search that imbalanced-learn takes, which also finds the row itself."""
        return Neighbours(n_neighbors=self._neighbours(wanted, rows) + 1)

    def _other_class_share(self, points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
        """For each row, the share of its `k` nearest that are of another class."""
        k = self._neighbours(k, len(points))
        if len(points) > EXACT_ROWS:
            self._note(APPROXIMATE)
        return other_class_neighbours(points, labels, k) / k

    def _smote_rows(self, points: np.ndarray, labels: np.ndarray, label: int, count: int, k: int) -> np.ndarray:
        """`count` rows, each between a row of the class and one of its `k` nearest."""
        # These are the rows of imbalanced-learn's SMOTE, which checks and copies the table and takes twice as long.
        own, draws = points[labels == label], np.random.RandomState(self._seed)
        nearest = self._search(k, len(own)).fit(own).kneighbors(own, return_distance=False)[:, 1:]
        row, rank = np.divmod(draws.randint(nearest.size, size=count), nearest.shape[1])
        start, new = own[row], own[nearest[row, rank]]
        new -= start
        new *= draws.uniform(size=(count, 1))
        return np.add(new, start, out=new)

    def _stock_rows(self, sampler: Any, points: np.ndarray, labels: np.ndarray, label: int, count: int) -> np.ndarray:
        """The rows that a sampler of imbalanced-learn makes for one class."""
        sampler.set_params(sampling_strategy={label: int((labels == label).sum()) + count}, random_state=self._seed)
        try:
            new = sampler.fit_resample(points, labels)[0][len(points) :]
        except (RuntimeError, ValueError, ZeroDivisionError) as error:
            raise NothingToDo(str(error).split(". ")[0].rstrip(".")) from error
        if not len(new):
            raise NothingToDo("none of its rows lies on the border")
        return new

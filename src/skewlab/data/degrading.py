"""Make a data set harder on purpose, in its training rows only: a rarer class, or wrong labels."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

MIN_RARE_ROWS = 2

Ratio = Annotated[float, "a number of at least 1, such as 50 for 1:50", lambda value: value >= 1]
Noise = Annotated[float, "a share of at least 0 and below 1, such as 0.1", lambda value: 0 <= value < 1]


class TrainingRows(NamedTuple):
    """The indices of the rows to train on, their labels as codes, and what the user should know of them."""

    indices: np.ndarray
    labels: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class Degrading:
    """`dataset.ratio` and `dataset.label_noise`. With one seed, a harder setting only adds to what a milder one does.

    Attributes
    ----------
    ratio
        The rarest class of the data set keeps one row for so many of the largest class.
    label_noise
        Then this share of each class's rows gets the label of another class, drawn at random.
    """

    ratio: Ratio | None = None
    label_noise: Noise | None = None

    def apply(self, labels: np.ndarray, train: np.ndarray, seed: list[int]) -> TrainingRows:
        """Thin and mislabel the rows at the indices `train`. `labels` are the class codes of the whole data set."""
        rng, notes = np.random.default_rng(seed), []
        if self.ratio:
            rare = rng.permutation(train[labels[train] == np.bincount(labels).argmin()])
            wanted = round(np.bincount(labels[train]).max() / self.ratio)
            kept = min(len(rare), max(wanted, MIN_RARE_ROWS))
            if kept != wanted:
                notes.append(f"dataset.ratio={self.ratio} asks for {wanted:,} rare training rows; there are {kept:,}.")
            train = train[~np.isin(train, rare[kept:])]
        given = labels[train]
        return TrainingRows(train, _flipped(given, self.label_noise, rng) if self.label_noise else given, notes)


def _flipped(labels: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    classes, flipped = np.unique(labels), labels.copy()
    for label in classes:
        rows = rng.permutation(np.flatnonzero(labels == label))
        others = rng.choice(classes[classes != label], len(rows))
        count = min(round(share * len(rows)), len(rows) - 1)
        flipped[rows[:count]] = others[:count]
    return flipped

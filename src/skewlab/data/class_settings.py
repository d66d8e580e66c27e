"""The counts of a sampling strategy, for a fit on only some of the rows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Subset:
    """How the rows of one fit relate to all the training rows, for which the user chose the counts of a strategy.

    Attributes
    ----------
    all_counts
        The class counts of all the training rows.
    share
        What the user's counts are multiplied by: 1 for the final model, less for an inner fit.
    """

    all_counts: np.ndarray
    share: float = 1.0

    def scaled(self, count: int, label: int, present: int) -> int:
        """The count for a class with `present` rows. A class that was to shrink does not grow, nor the reverse."""
        scaled = max(round(count * self.share), min(count, 1))
        if count <= self.all_counts[label]:
            scaled = min(scaled, present)
        if count >= self.all_counts[label]:
            scaled = max(scaled, present)
        return scaled

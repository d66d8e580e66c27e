"""Find the user's files that were taken from one table, so that a significance test counts them once."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from skewlab.columns.coding import OrdinalCoder
from skewlab.data.copies import row_hashes
from skewlab.data.dataset import Dataset

MIN_SHARED_ROWS = 50  # distinct rows; fewer could coincide


def families_of(datasets: Sequence[Dataset]) -> dict[str, str]:
    """Each data set's family. Two are joined if their content is equal, or half of one's rows are also the other's."""
    family = {dataset.name: dataset.family for dataset in datasets}
    rows = {dataset.name: _distinct_rows(dataset) for dataset in datasets} if len(datasets) > 1 else {}
    for first, second in combinations(datasets, 2):
        ours, theirs = rows[first.name], rows[second.name]
        shared = len(np.intersect1d(ours, theirs, assume_unique=True))
        if first.checksum == second.checksum or shared >= max(MIN_SHARED_ROWS, min(len(ours), len(theirs)) / 2):
            kept, joined = family[first.name], family[second.name]
            family = {name: kept if own == joined else own for name, own in family.items()}
    return family


def _distinct_rows(dataset: Dataset) -> np.ndarray:
    """By their numbers where there are any, because a subset may code its categories otherwise."""
    rows = OrdinalCoder.fit(dataset.features).encode(dataset.features)
    return np.unique(row_hashes(rows.values if rows.levels.all() else rows.values[:, rows.levels == 0]))

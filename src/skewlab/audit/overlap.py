"""How far the smallest class is mixed with the others, in the measures that papers list beside their data sets."""

import numpy as np
import pandas as pd

from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.vectors import OneHotScaler
from skewlab.data.dataset import Dataset
from skewlab.numerics.neighbours import Neighbours

NEIGHBOURS = 5
MOST_QUERIES = 2000  # rows of the smallest class; a sample of so many gives each share within two points
# How many of a row's neighbours are of its own class (Napierala and Stefanowski, 2016).
ROW_TYPES = {"safe": (4, 5), "borderline": (2, 3), "rare": (1,), "outlier": (0,)}


def overlap(dataset: Dataset) -> dict[str, float]:
    """The share of each of `ROW_TYPES`, `neighbour_error` and `fisher_ratio`, on z-scores and one-hot codes."""
    order = np.random.default_rng(0).permutation(len(dataset.labels))  # so that a sorted file decides no ties
    features = dataset.features.loc[:, dataset.features.dtypes != "str"].iloc[order]  # without free text
    if len(features) <= NEIGHBOURS or features.empty:
        return {}
    rows = OrdinalCoder.fit(features).encode(features)
    points = OneHotScaler.fit(rows).encode(rows)
    if not points.shape[1]:
        return {}
    labels = pd.factorize(dataset.labels, sort=True)[0][order]
    is_minority = labels == np.bincount(labels).argmin()
    queries = np.flatnonzero(is_minority)[:MOST_QUERIES]
    nearest = Neighbours(algorithm="brute").fit(points).kneighbors(points[queries], NEIGHBOURS + 1, False)
    is_other = nearest != queries[:, None]
    is_other[is_other.all(axis=1), -1] = False  # copies of the row came before the row itself
    alike = is_minority[nearest[is_other]].reshape(-1, NEIGHBOURS)
    found = {kind: float(np.isin(alike.sum(axis=1), own).mean()) for kind, own in ROW_TYPES.items()}
    minority, others = points[is_minority], points[~is_minority]
    ratios = (minority.mean(axis=0) - others.mean(axis=0)) ** 2 / (minority.var(axis=0) + others.var(axis=0)).clip(1e-9)
    return found | {"neighbour_error": float(1 - alike[:, 0].mean()), "fisher_ratio": float(ratios.max())}

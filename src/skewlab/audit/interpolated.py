"""Find the rows that SMOTE or one of its kin made before the file was saved: each lies on a line between two others."""

import numpy as np
import pandas as pd

from skewlab.audit.near_copies import nearby_blocks
from skewlab.columns.coding import LARGEST

NEIGHBOURS = 30
MIN_COLUMNS, MAX_COLUMNS = 3, 200
BLOCK_ROWS, TRIAL_ROWS, TRIAL_QUERIES = 4000, 1500, 150
ANGLES = (1e-3, 3e-2)  # by which a line may bend, in radians; the second allows for rounded values
MIN_SHARE = 0.2  # of a class on such lines, and five times that of another class
MAX_PASSES = 10
CORNER = 0.5  # radians; two lines meet if they are this far from being one
MIN_JUNCTIONS, MIN_ENDS = 10, 20
MIN_DIMENSION = 2.5  # nearer to a solid than to a surface


def interpolated_rows(features: pd.DataFrame, labels: np.ndarray) -> np.ndarray:
    """A mask of the synthetic rows."""
    synthetic = np.zeros(len(labels), bool)
    numbers = features.select_dtypes(float)
    values = numbers.loc[:, (numbers.abs() < LARGEST).all()].iloc[:, :MAX_COLUMNS].to_numpy()
    rng = np.random.default_rng(0)
    some = values[rng.integers(len(values), size=1000)]
    is_fractional = (some % 1).any(axis=0) & (some.std(axis=0) > 0)
    if is_fractional.sum() < MIN_COLUMNS:
        return synthetic
    # Neighbours are found in the file's units, as SMOTE finds them. Angles are measured in standard deviations.
    scales = np.divide(1, some.std(axis=0), out=np.zeros(len(is_fractional)), where=is_fractional)
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    trials = [_trial_bends(values, rows, scales) for rows in members]
    enough_rows = np.array([len(bends) > NEIGHBOURS for bends in trials])
    for angle in ANGLES:
        # Where straight paths arise by chance, as in a flat cloud of rows, nearly straight ones are commoner still.
        shares = np.array(
            [np.mean((bends < angle).any(1) & ~((bends > angle) & (bends < 5 * angle)).any(1)) for bends in trials]
        )
        oversampled = np.flatnonzero(enough_rows & (shares >= MIN_SHARE))
        if len(oversampled) and 5 * shares[enough_rows].min() < shares[oversampled].min():
            for label in oversampled:
                points, point_of_row = np.unique(values[members[label]], axis=0, return_inverse=True)
                found = _on_lines(points, scales, angle, rng)
                # Columns that follow from each other, such as net, tax and gross, put real rows on lines too.
                if _dimension(points[~found] * scales) >= MIN_DIMENSION or _lines_meet(points, found, scales, angle):
                    synthetic[members[label]] = found[point_of_row]
            break
    return synthetic


def _trial_bends(values: np.ndarray, rows: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """The bends at some rows of a class, from one neighbourhood if the class is large."""
    if len(rows) > TRIAL_ROWS:
        along = values @ np.random.default_rng(0).normal(size=values.shape[1])
        rows = rows[np.argpartition(np.abs(along[rows] - np.median(along[rows])), TRIAL_ROWS)[:TRIAL_ROWS]]
    points = np.random.default_rng(0).permutation(np.unique(values[rows], axis=0))
    bends, lengths = _bends(points, scales, TRIAL_QUERIES)
    # Values on a grid line up too, but at simple fractions of the way.
    twelfths = 12 * lengths[:, :, None] / (lengths[:, :, None] + lengths[:, None])
    return np.where(np.abs(twelfths - twelfths.round()) < 0.02, np.pi, bends).reshape(len(bends), -1)


def _on_lines(points: np.ndarray, scales: np.ndarray, angle: float, rng: np.random.Generator) -> np.ndarray:
    """Each pass takes away the rows between two near ones, which brings the ends of the other lines into view."""
    found = np.zeros(len(points), bool)
    for _ in range(MAX_PASSES):
        remaining = np.flatnonzero(~found)
        for block in nearby_blocks(points[remaining], BLOCK_ROWS, rng):
            rows = remaining[block]
            found[rows] = _bends(points[rows], scales, len(rows))[0].min(axis=(1, 2)) < angle
        if not found[remaining].any():
            break
    return found


def _dimension(ends: np.ndarray) -> float:
    """In how many dimensions the rows that are left spread (Levina and Bickel, 2004); 0 if they are too few to tell."""
    some = np.random.default_rng(0).permutation(ends)[:TRIAL_QUERIES]
    if len(some) < MIN_ENDS:
        return 0
    nearest = np.sort(np.linalg.norm(some[:, None] - some, axis=2))[:, 1:7] + 1e-30
    return float(1 / np.log(nearest[:, -1:] / nearest[:, :-1]).mean().clip(1e-9))


def _lines_meet(points: np.ndarray, found: np.ndarray, scales: np.ndarray, angle: float) -> bool:
    """Whether the lines meet at the rows that are left, as SMOTE's do, and do not run side by side."""
    real = np.random.default_rng(0).permutation(np.flatnonzero(~found))[:TRIAL_QUERIES]
    bends, lengths = _bends(np.vstack([points[real], np.delete(points, real, axis=0)]), scales, len(real))
    in_one_direction = (bends > np.pi - angle) & ~np.eye(bends.shape[1], dtype=bool)
    on_ray = in_one_direction.any(2) & (lengths > 1e-9)
    is_corner = (np.minimum(bends, np.pi - bends) > CORNER) & on_ray[:, :, None] & on_ray[:, None]
    expected = min(0.5, found.sum() / (~found).sum() / 4)  # the more rows were made, the more lines start at each
    return bool(is_corner.any(axis=(1, 2)).sum() >= max(MIN_JUNCTIONS, expected * len(real)))


def _bends(points: np.ndarray, scales: np.ndarray, queries: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of the first points: the bend there of the path between each two neighbours, and their distances."""
    points = points - points.mean(axis=0)
    own, count = points[:queries], min(NEIGHBOURS + 1, len(points))
    distances = np.square(points).sum(axis=1) - 2 * own @ points.T
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    steps = (points[nearest] - own[:, None]) * scales
    steps *= np.count_nonzero(np.abs(steps) > 1e-9, axis=2, keepdims=True) >= MIN_COLUMNS
    lengths = np.linalg.norm(steps, axis=2) + 1e-30
    directions = steps / lengths[..., None]
    return np.arccos((-directions @ directions.transpose(0, 2, 1)).clip(-1, 1)), lengths

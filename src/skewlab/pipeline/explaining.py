"""Which columns matter to a fitted pipeline, and pictures of what it saw. Nothing here changes the pipeline."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.vectors import OneHotScaler
from skewlab.numerics.auc import ranking_scores
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.representations.images import Images

SCORED_ROWS = 4000  # about how many shuffled rows one fold scores
FEWEST_ROWS = 60
MOST_COLUMNS = 100
DRAWN_ROWS = 200  # of each class and kind, in the projection


def importance(pipeline: SkewClassifier, X: pd.DataFrame, labels: np.ndarray, seed: int) -> dict[str, float]:
    """How far AUC on held-out rows falls when each column is shuffled. `labels` are positions in `classes_`.

    Of a very wide table, only the columns whose means differ most between the classes in training are tried.
    """
    rng, everyone = np.random.default_rng(seed), pipeline.coder_.encode(X)
    columns = _candidates(pipeline)
    chosen = _some_of_each(labels, max(FEWEST_ROWS, SCORED_ROWS // len(columns)) // len(pipeline.classes_) + 1, rng)
    rows = everyone[chosen]
    shuffled = np.tile(rows.values, (len(columns) + 1, 1, 1))
    for index, column in enumerate(columns):
        shuffled[index, :, column] = rng.choice(everyone.values[:, column], len(rows), replace=False)
    scores = pipeline.predictions(replace(rows, values=np.concatenate(list(shuffled)))).scores
    aucs = [ranking_scores(labels[chosen], part, pipeline.positive_)["auc"] for part in np.split(scores, len(shuffled))]
    if np.isnan(aucs[-1]):
        return {}
    return {pipeline.coder_.names[column]: aucs[-1] - auc for column, auc in zip(columns, aucs, strict=False)}


def pictures(pipeline: SkewClassifier, seed: int) -> dict[str, Any]:
    """A sample image for each class, and real and synthetic rows in two dimensions, where there are such."""
    seen, representation, found = pipeline.resampled_, pipeline.model_.representation_, dict[str, Any]()
    real = np.flatnonzero(seen.origin >= 0)
    if isinstance(representation, Images):
        held, first = np.unique(seen.labels[real], return_index=True)
        images = representation.show(seen.rows[real[first]])[:, 0].astype(float).round(3)
        found["images"] = dict(zip(np.take(pipeline.class_names_, held).tolist(), images.tolist(), strict=True))
    if 0 < len(real) < len(seen.rows):
        drawn = _some_of_each(2 * seen.labels + (seen.origin < 0), DRAWN_ROWS, np.random.default_rng(seed))
        if pipeline.n_features_in_ == seen.rows.values.shape[1] == 2:
            drawn = drawn[np.isfinite(seen.rows.values[drawn]).all(axis=1)]
            x, y = seen.rows.values[drawn].T.tolist()
            projection = {"x": x, "y": y, "features": pipeline.coder_.names}
        else:
            is_real = seen.origin[drawn] >= 0
            points = OneHotScaler.fit(seen.rows[drawn[is_real]]).encode(seen.rows[drawn])
            axes = np.linalg.svd(points[is_real] - points[is_real].mean(0), full_matrices=False)[2][:2]
            x, y = np.pad(axes @ points.T, ((0, 2 - len(axes)), (0, 0))).round(3).tolist()
            projection = {"x": x, "y": y}
        names = np.take(pipeline.class_names_, seen.labels[drawn]).tolist()
        found["projection"] = projection | {"label": names, "synthetic": (seen.origin[drawn] < 0).tolist()}
    return found


def _some_of_each(kinds: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return np.concatenate([rng.permutation(np.flatnonzero(kinds == kind))[:most] for kind in np.unique(kinds)])


def _candidates(pipeline: SkewClassifier) -> np.ndarray:
    """The positions of the columns to shuffle."""
    if pipeline.n_features_in_ <= MOST_COLUMNS:
        return np.arange(pipeline.n_features_in_)
    rows, labels = pipeline.resampled_.rows, pipeline.resampled_.labels
    step = max(1, len(rows) // 20_000)
    table = pd.DataFrame(rows.values[::step])
    separation = (table.groupby(labels[::step]).mean().std() / table.std()).fillna(0)
    separation += table.isna().groupby(labels[::step]).mean().std().fillna(0)
    sources = pipeline.model_.features_.sources()
    ranked = [column for feature in np.argsort(-separation.to_numpy(), kind="stable") for column in sources[feature]]
    return np.sort(list(dict.fromkeys(ranked))[: MOST_COLUMNS // 2])

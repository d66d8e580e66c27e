"""Score a file with a saved model, a chunk at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.scoring_input import read_for_scoring
from skewlab.pipeline.classifier import SkewClassifier


class FileScorer:
    """Reads a file by a model's types, scores its rows, and keeps `watch` over how they differ from training's.

    `options` are those of `read_for_scoring`. With `reads_costs`, the columns of the rule's costs are read too.
    """

    def __init__(self, pipeline: SkewClassifier, path: Path, options: Mapping[str, Any], reads_costs: bool) -> None:
        self.pipeline, self.path, self.options, self.watch = pipeline, path, options, pipeline.drift_watch()
        schema = pipeline.schema_
        costs = pipeline.rule.cost_specs(schema) if reads_costs else []
        self._schema = replace(schema, columns=schema.columns + [one for one in costs if one not in schema.columns])

    def chunks(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """The file's own cells as text, and the typed features followed by any other columns of costs."""
        return read_for_scoring(self.path, self._schema, self.options)

    def features(self, typed: pd.DataFrame) -> pd.DataFrame:
        """A chunk without the costs that are not features."""
        return typed.iloc[:, : len(self.pipeline.coder_.names)]

    def score(self, typed: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The model's own scores for a chunk, and the calibrated probabilities."""
        pipeline, features = self.pipeline, self.features(typed)
        rows = pipeline.coder_.encode(features)
        scores = pipeline.model_.scores(rows)
        probabilities = pipeline.calibration_(scores) if pipeline.calibration_ else scores
        self.watch.see(features, rows, pipeline.decide(probabilities))
        return scores, probabilities

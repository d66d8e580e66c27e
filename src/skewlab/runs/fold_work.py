"""The work that the pipelines of one fold do only once."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from skewlab.data.degrading import TrainingRows
from skewlab.data.rows import Rows
from skewlab.data.splits import Fold
from skewlab.evaluation.config import Part
from skewlab.models.fitting import Clock, Fitting, SharedWork
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.runs.plan import Problem


class FoldWork:
    """Reads a fold's rows for the first pipeline, and hands them to the others, which must have the same seed.

    With `several` pipelines it also keeps the features, and the resampled rows until the resampler changes.
    """

    def __init__(self, problem: Problem, fold: Fold | None, several: bool) -> None:
        self.problem, self.fold = problem, fold
        self._shared: SharedWork | None = {} if several else None
        self._resampler: Any = None
        self._begun: Fitting | None = None

    def fit(self, pipeline: SkewClassifier, resampler_config: Part) -> None:
        """Fit a pipeline on the training rows."""
        if self._begun is None:
            train, codes, classes = self.training.indices, self.training.labels, self.problem.coded[1]
            labels = self.problem.dataset.typed(classes)[codes]
            ties, self._reader = self.problem.split.ties[train], copy(pipeline)
            self._begun = self._reader.begin(self.problem.dataset.features.iloc[train], labels, ties.groups, ties.times)
            self._reader.class_names_ = classes[np.unique(codes)].tolist()
        if self._shared and resampler_config != self._resampler:
            self._shared = {key: made for key, made in self._shared.items() if key[0] != "resample"}
        self._resampler = resampler_config
        learned = {name: value for name, value in vars(self._reader).items() if name.endswith("_")}
        pipeline.__dict__.update(learned, notes_=list(self._reader.notes_))
        parts = pipeline.checked_parts(np.bincount(self._begun.labels), len(self._begun.rows.levels))
        pipeline.complete(replace(self._begun, parts=parts, shared=self._shared, clock=Clock()))

    @cached_property
    def training(self) -> TrainingRows:
        """The indices and labels of the training rows."""
        return self.problem.training_rows(self.fold)

    @cached_property
    def test_rows(self) -> Rows:
        """The test rows, as every pipeline that was fitted here reads them."""
        assert self.fold and self._begun
        return self._begun.read(self.problem.dataset.features.iloc[self.fold.test])

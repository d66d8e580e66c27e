"""Load, split and check everything that a sweep needs, before any work."""

import importlib.metadata
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from skewlab.audit.auditing import Audit, audit_dataset
from skewlab.columns.column import setting
from skewlab.columns.named_columns import names_columns
from skewlab.columns.typing import DROPPED
from skewlab.data.dataset import Dataset
from skewlab.data.degrading import Degrading, TrainingRows
from skewlab.data.errors import Refusal
from skewlab.data.parameters import BadParameter, check_parameters
from skewlab.data.splits import CrossValidation, Fold, Folds, Split, default_split
from skewlab.evaluation.config import METHOD_GROUPS, RunConfig
from skewlab.evaluation.identity import RunIdentity
from skewlab.pipeline.predictions import Predictions
from skewlab.runs.loading import load_dataset
from skewlab.runs.methods import build, build_pipeline, is_third_party
from skewlab.runs.sources import check_no_clash, source_digest
from skewlab.runs.store import code_digest, digest
from skewlab.storage.library_estimators import dump_estimators


@dataclass(frozen=True)
class Problem:
    """A data set with its folds: what every method in a comparison shares."""

    dataset: Dataset
    split: Folds
    degrading: Degrading = field(default_factory=Degrading)
    seed: int = 0
    audit: Audit | None = None

    def training_rows(self, fold: Fold | None) -> TrainingRows:
        """The rows and labels that every method trains on in a fold, or without one in the fit on all rows."""
        labels = self.coded[0]
        if fold is None:
            return self.degrading.apply(labels, np.arange(len(labels)), [self.seed])
        return self.degrading.apply(labels, fold.train, [self.seed, fold.repeat, fold.fold])

    @cached_property
    def coded(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's index into the classes, and the classes as they are spelled, in the order of their values."""
        codes, names = pd.factorize(self.dataset.labels)
        order = np.argsort(self.dataset.typed(names))
        return np.argsort(order)[codes], names[order]

    @property
    def positive(self) -> int | None:
        """The code of the positive class."""
        return None if self.dataset.positive is None else self.coded[1].tolist().index(self.dataset.positive)

    def predictions(self, fold: Fold, arrays: Mapping[str, np.ndarray]) -> Predictions:
        """A fold's test rows, given the `arrays` of its result."""
        (labels, classes), rows = self.coded, len(fold.test)
        return Predictions.of_scores(
            classes.tolist(),
            self.positive,
            arrays["scores"],
            probabilities=arrays.get("probabilities"),
            decisions={name: arrays[name] for name in ("f1", "gmean") if name in arrays},
            label=labels[fold.test],
            row=self.dataset.features.index.to_numpy()[fold.test],
            repeat=np.full(rows, fold.repeat, np.int32),
            fold=np.full(rows, fold.fold, np.int32),
        )

    @cached_property
    def fold_keys(self) -> list[str]:
        """For each fold, a key of the data's content and the rows on each side."""
        data = digest(self.dataset.checksum, self.dataset.positive, self.split.ties.groups, self.split.ties.times)
        data = digest(data, self.coded[1].tolist(), self.degrading.ratio, self.degrading.label_noise, self.seed)
        return [digest(data, fold.repeat, fold.fold, fold.train, fold.test) for fold in self.split.folds]


@dataclass(frozen=True)
class Sides:
    """Each row's groups and costs, and a checksum of those that are columns. They need not be features."""

    groups: Mapping[str, pd.Categorical] = field(default_factory=dict)
    costs: Mapping[str, np.ndarray] = field(default_factory=dict)
    checksums: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Run:
    """One resolved config, with its data and whether it can be trained.

    Attributes
    ----------
    config, identity
        The resolved config, and what tells it from other runs.
    problem
        None if its data could not be read or split.
    status, note
        `ok` if it can be trained; else `skipped` or `failed`, and why.
    device
        Where its model will train.
    defaults
        The default of each number that the user changed.
    default_split
        Whether the user named no split.
    table
        The DataFrame that takes the place of a file.
    sides
        Its columns of groups and costs.
    """

    config: RunConfig
    identity: RunIdentity
    problem: Problem | None = None
    status: str = "ok"
    note: str = ""
    device: str = "cpu"
    folder: str = "."
    default_split: bool = False
    defaults: dict[str, Any] = field(default_factory=dict)
    table: Any = None
    sides: Sides = field(default_factory=Sides)

    @cached_property
    def method_key(self) -> str:
        """A key of all that decides a fold's result, the data aside."""
        tuned = self.config.is_tuned
        unused = ("name", "file") if tuned else ("name", "file", "search")
        parts = [{key: part[key] for key in part if key not in unused} for part in self.config.methods.values()]
        sources = list(map(source_digest, self.config.methods.values()))
        assert self.problem
        built = build_pipeline(self.config, self.problem.dataset, with_rule=False).get_params(deep=False)
        settings = {name: repr(value) for name, value in built.items() if name not in (*METHOD_GROUPS, "device")}
        tuning = importlib.metadata.version("optuna") if tuned else None
        return digest(code_digest(), parts, sources, settings, tuning, self.device.partition(":")[0])

    def __str__(self) -> str:
        return str(self.identity)


def prepare(runs: Sequence[Run], executor: Any) -> None:
    """Give each run its problem, or the reason why it has none. Refuse a bad value, or a sweep with nothing to do."""
    check_no_clash(part for run in runs for part in run.config.methods.values())
    load_problems(runs)
    for run in runs:
        if run.problem is None:
            continue
        try:
            run.device = _check(run.config, run.problem, executor)
        except BadParameter:
            raise
        except Refusal as refusal:
            run.status, run.note = "skipped", str(refusal)
    if all(run.status != "ok" for run in runs):
        raise Refusal(runs[0].note)


def load_problems(runs: Sequence[Run]) -> None:
    """Read, audit and split each run's data, once for all the runs that share them."""
    datasets, audits, problems = _Memo(), _Memo(), _Memo()
    for run in runs:
        config = run.config
        named = {**config.dataset, "name": run.identity.dataset}
        degrading = Degrading(named.pop("ratio", None), named.pop("label_noise", None))
        check_parameters(degrading, "dataset")
        split = build(config.split)
        try:
            reading = split.reading()
            dataset = datasets.get([named, reading], partial(load_dataset, named, table=run.table, **reading))
            if run.default_split and dataset.published:
                split = _use_published_split(run, dataset, split)
            key = [id(dataset), run.config.split["_target_"], split.duplicates]
            audit = audits.get(key, partial(audit_dataset, dataset, split))
            key = [id(audit), run.config.split, config.seed, repr(degrading)]
            run.problem = problems.get(key, partial(_problem, audit, split, config.seed, degrading))
        except Refusal as refusal:
            run.status, run.note = "failed", str(refusal)
    _name_chosen_splits(runs)


def _use_published_split(run: Run, dataset: Dataset, configured: CrossValidation) -> Split:
    """Put a benchmark's own split in the run's config and identity."""
    name, split = default_split(dataset, configured)
    part = {"name": name, "_target_": f"{split.__module__}.{type(split).__name__}", **vars(split)}
    run.config = replace(run.config, split=part)
    run.identity = replace(run.identity, split=name)
    return split


def _name_chosen_splits(runs: Sequence[Run]) -> None:
    """Call `split=auto` by the split that it chose, unless the sweep also asks for that one by name."""
    taken = {(run.identity.dataset, run.identity.split) for run in runs}
    for run in runs:
        chosen = run.problem and run.problem.audit and run.problem.audit.split
        if chosen and (run.identity.dataset, chosen) not in taken:
            run.identity = replace(run.identity, split=chosen)


def _problem(audit: Audit, split: Split, seed: int, degrading: Degrading) -> Problem:
    return Problem(audit.dataset, split.make(audit.dataset, seed, audit.ties), degrading, seed, audit)


def _check(config: RunConfig, problem: Problem, executor: Any) -> str:
    """Refuse a run that cannot work, and give its device."""
    labels, classes = problem.coded
    largest_training = slice(None) if config.save else max((fold.train for fold in problem.split.folds), key=len)
    counts = np.bincount(labels[largest_training], minlength=len(classes))
    pipeline = build_pipeline(config, problem.dataset)
    model = pipeline.checked_parts(counts, problem.dataset.features.shape[1]).model
    for settings in pipeline.column_settings().values():
        _check_positions(settings, problem.dataset)
    if config.save and is_third_party(config.model):
        dump_estimators([build(config.model)])  # refuses a class that cannot be stored safely
    return str(executor.device_for(model, config.device, int(counts.sum()) * problem.dataset.features.shape[1]))


def _check_positions(settings: Mapping[str, Any], dataset: Dataset) -> None:
    """Refuse positions of columns that would have moved without the user's doing."""
    left_out = [name for name, why in dataset.schema.left_out.items() if why != DROPPED]
    for name, value in settings.items():
        if left_out and not names_columns(value, list(dataset.features.columns)):
            raise Refusal(
                f'{name} counts columns, but "{left_out[0]}" is left out. Name the columns there, or set '
                f"{setting('drop', ','.join(left_out))} and count from 0 without those and the target."
            )


class _Memo:
    """A cache by JSON keys. A refusal is cached too, and raised again."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}

    def get(self, key: Any, make: Callable[[], Any]) -> Any:
        text = json.dumps(key)
        if text not in self._known:
            try:
                self._known[text] = make()
            except Refusal as refusal:
                self._known[text] = refusal
        known = self._known[text]
        if isinstance(known, Refusal):
            raise known
        return known

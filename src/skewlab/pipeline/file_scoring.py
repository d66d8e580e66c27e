"""Score a file with a saved model, a chunk at a time."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.scoring_input import read_for_scoring
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.pipeline.classifier import SkewClassifier
from skewlab.pipeline.contributions import reasons
from skewlab.pipeline.decision import ranks
from skewlab.pipeline.predictions import Predictions


def schema_with_costs(pipeline: SkewClassifier) -> Schema:
    """The schema by which to read the features, followed by any other columns of costs."""
    schema = pipeline.schema_
    return replace(
        schema, columns=schema.columns + [one for one in pipeline.rule.cost_specs(schema) if one not in schema.columns]
    )


class ScoredFile:
    """A file's rows with their decisions. `options` are those of `read_for_scoring`; the rest, of `skewlab predict`.

    Attributes
    ----------
    watch, notes
        How the rows differ from training's, and what the reader decided.
    flagged, expected_hits, tied
        The rows flagged so far, the sum of their probabilities, and how many rows tie at the cut of a top.
    """

    def __init__(
        self,
        pipeline: SkewClassifier,
        path: Path,
        options: Mapping[str, Any],
        threshold: float | None = None,
        top: str | None = None,
        reasons: int | None = None,
    ) -> None:
        follows_rule = threshold is None and not top
        if pipeline.positive_ is None and not follows_rule:
            raise Refusal("--threshold and --top need a model of two classes. Train one with dataset.positive.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise Refusal(f"--threshold is a probability, which {threshold} is not. Give a number from 0 to 1.")
        if reasons is not None and reasons < 1:
            raise Refusal(f"--reasons cannot be {reasons}. Give the number of columns to name, such as 3.")
        self.pipeline, self.watch, self.notes = pipeline, pipeline.drift_watch(), list[str]()
        self.flagged, self.expected_hits, self.tied = 0, 0.0, 0
        self._path, self._options, self._threshold, self._reasons = path, options, threshold, reasons
        self._top = _top_count(top) if top else None
        self._reads_costs = follows_rule and pipeline.rule.has_row_thresholds
        self._is_ranked = bool(top or (follows_rule and pipeline.rule.share))

    def tables(self) -> Iterator[pd.DataFrame]:
        """The file's own cells with the answers beside them."""
        positive = self.pipeline.positive_ or 0
        ranked = self._ranked() if self._is_ranked else None  # which needs every row before the first is written
        for cells, typed in self._chunks():
            made = ranked[0][cells.index.to_numpy()] if ranked else self._score(typed)
            decided = (
                made.decisions["rule"]
                if self._threshold is None
                else self._classes(made.stated[:, positive] >= self._threshold)
            )
            answers = _answers(made, decided) | {
                name: own[cells.index] for name, own in (ranked[1] if ranked else {}).items()
            }
            if self._reasons:
                answers |= reasons(self.pipeline, typed[self.pipeline.coder_.names], self._reasons)
            named = {_free_name(name, list(cells.columns)): values for name, values in answers.items()}
            self.flagged += int(np.sum(decided == positive))
            self.expected_hits += made.stated[decided == positive, positive].sum()
            self.notes = cells.attrs["notes"]
            yield pd.concat([cells, pd.DataFrame(named, index=cells.index)], axis="columns")

    def _chunks(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        schema = schema_with_costs(self.pipeline) if self._reads_costs else self.pipeline.schema_
        return read_for_scoring(self._path, schema, self._options)

    def _score(self, typed: pd.DataFrame) -> Predictions:
        return self.pipeline.predictions(typed, costs=self._reads_costs, watch=self.watch)

    def _classes(self, flagged: np.ndarray) -> np.ndarray:
        positive = self.pipeline.positive_ or 0
        return np.where(flagged, positive, 1 - positive)

    def _ranked(self) -> tuple[Predictions, dict[str, np.ndarray]]:
        """All rows, decided by `--top` or else by the rule, and the columns of their ranking."""
        made = Predictions.concat([self._score(typed) for _, typed in self._chunks()])
        probability = made.stated[:, made.positive]
        if self._top:
            flagged = ranks(probability, np.arange(len(made))) <= self._top(len(made))
        else:
            flagged = made.decide() == made.positive
        tied = probability == probability[flagged].min(initial=1)
        self.tied = int(tied.sum()) if (tied & flagged).any() and (tied & ~flagged).any() else 0
        rank, hits_so_far = ranks(probability, ~flagged), np.sort(probability)[::-1].cumsum().round(2)
        return made.with_decisions(rule=self._classes(flagged)), {"rank": rank, "expected_hits": hits_so_far[rank - 1]}


def _top_count(text: str) -> Callable[[int], int]:
    """From the number of rows to how many `--top` flags."""
    try:
        number = Fraction(text.removesuffix("%"))
    except (ValueError, ZeroDivisionError):
        number = Fraction(0)
    share = number if number < 1 else None
    if text.endswith("%"):
        share = number / 100
    is_valid = number.denominator == 1 if share is None else 0 < share <= 1
    if not is_valid:
        raise Refusal(f'--top cannot be "{text}". Give a number of rows, such as 100, or a share, such as 5%.')
    return lambda rows: int(number) if share is None else math.ceil(share * rows)


def _answers(made: Predictions, decided: np.ndarray) -> dict[str, Any]:
    """Of two classes `probability` is the positive one's; of several, the predicted one's, and each class's follows."""
    answers: dict[str, Any] = {"predicted": pd.Categorical.from_codes(decided, pd.Index(made.classes))}
    if made.positive is not None:
        return answers | {"probability": made.stated[:, made.positive]}
    answers["probability"] = made.stated[np.arange(len(made)), decided]
    return answers | {f"probability_{name}": own for name, own in zip(made.classes, made.stated.T, strict=True)}


def _free_name(name: str, taken: Sequence[str]) -> str:
    """The name, or one with a prefix if the user's file has a column of that name."""
    return _free_name(f"skewlab_{name}", taken) if name in taken else name

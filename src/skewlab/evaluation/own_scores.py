"""A user's own scores, worked out from the predictions."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from skewlab.data.errors import Refusal
from skewlab.evaluation.record import Record
from skewlab.pipeline.predictions import Predictions


def own_score_name(target: str) -> str:
    """What the tables call the function `module.name`. A built-in score keeps its name."""
    return target.rpartition(".")[2]


@dataclass(frozen=True)
class OwnScore:
    """A function in scikit-learn's form, whose second parameter is `y_pred`, `y_score` or `y_proba`.

    Of two classes it gets 1 for the positive one, and that class's scores. Of several it gets their positions in sorted
    order, and a column of scores for each.
    """

    target: str
    function: Callable[[np.ndarray, np.ndarray], float]

    @cached_property
    def takes(self) -> str:
        """The name of the function's second parameter."""
        names = list(inspect.signature(self.function).parameters)
        if len(names) < 2:
            raise Refusal(f"The score {self.target} must take two arguments, such as (y_true, y_pred).")
        return names[1]

    def __call__(self, fold: Predictions) -> float:
        """A fold's score; NaN if it needs probabilities that there are not, or fails where a class is absent."""
        given = {"y_score": fold.scores, "y_proba": fold.probabilities, "y_prob": fold.probabilities}
        labels, output, positive = fold.labels, given.get(self.takes, fold.decisions["own"]), fold.positive
        if output is None:
            return np.nan
        if positive is not None:
            labels = (labels == positive).astype(int)
            output = output[:, positive] if self.takes in given else (output == positive).astype(int)
        try:
            value = float(self.function(labels.copy(), output.copy()))
        except Exception as error:  # the user's code may raise anything
            if len(np.unique(labels)) < len(fold.classes):
                return np.nan
            raise Refusal(
                f"The score {self.target} failed on {len(fold.classes)} classes ({type(error).__name__}: {error}). "
                "It must return one number. Mend it and run the command again; no fold is fitted twice."
            ) from error
        return value if np.isfinite(value) else np.nan

    def lower_is_better(self, classes: int, positive: int | None) -> bool:
        """Whether predictions that are mostly right get a lower score than those that are mostly wrong."""
        labels = np.tile(np.arange(classes), 10)
        rows, values = np.arange(len(labels)), []
        for right in (rows >= classes, rows < classes):
            predicted = np.where(right, labels, (labels + 1) % classes)
            scores = 0.9 * np.eye(classes)[predicted] + 0.1 / classes
            values.append(
                self(Predictions.of_scores([""] * classes, positive, scores, probabilities=scores, label=labels))
            )
        return values[0] < values[1]


def with_own_scores(record: Record, scores: Sequence[OwnScore]) -> Record:
    """The record with a column of results for each of the scores."""
    if not scores:
        return record
    functions = {own_score_name(score.target): score for score in scores}
    results = record.scored_by(lambda fold: {name: own(fold) for name, own in functions.items()})
    classes = next(iter(record.about["datasets"].values()))["classes"]
    positive = 1 if len(classes) == 2 else None
    described = {
        name: {"function": own.target, "lower_is_better": own.lower_is_better(len(classes), positive)}
        for name, own in functions.items()
    }
    results = results.reindex(columns=list(dict.fromkeys([*results, *functions])))
    about = record.about | {"own_scores": record.about.get("own_scores", {}) | described}
    return replace(record, results=results, about=about, functions=functions)

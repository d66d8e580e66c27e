"""What a pipeline says of some rows. Decisions, scores, tests and plots are all worked out from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.errors import Refusal
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline.decision import Decision, ranks

PER_ROW = ("scores", "probabilities", "row", "repeat", "fold", "label", "unit", "time")
PER_ROW_BY_NAME = ("decisions", "groups", "costs")


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The scores of some rows, with what else is known of each. Classes are given as positions in `classes`.

    Attributes
    ----------
    classes, positive, rule
        The classes as the table spells them; of two, the one to flag; and the rule that flags it.
    scores, probabilities
        Rows by classes: the model's own, and the calibrated ones unless thresholds were skipped.
    row, repeat, fold
        The data row, from 0, and the fold that tested it.
    decisions
        The model's `own`; those at the thresholds for `f1` and `gmean`; those of the `rule`; and, for test folds,
        those at the `saved` model's threshold.
    label
        The true class, if it is known.
    unit, time
        The group or block of time that a row is resampled with, and its rank in time, if the split has such.
    groups, costs
        By the user's column, each row's group; and each row's `miss_cost` and `false_alarm_cost`.
    """

    classes: Sequence[str]
    positive: int | None
    rule: Decision
    scores: np.ndarray
    probabilities: np.ndarray | None
    row: np.ndarray
    repeat: np.ndarray
    fold: np.ndarray
    decisions: Mapping[str, np.ndarray]
    label: np.ndarray | None = None
    unit: np.ndarray | None = None
    time: np.ndarray | None = None
    groups: Mapping[str, pd.Categorical] = field(default_factory=dict)
    costs: Mapping[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of_scores(cls, classes: Sequence[str], positive: int | None, scores: np.ndarray, **known: Any) -> "Predictions":
        """Predictions of which only some fields are `known`. By default the rows are one fold, numbered in order."""
        zeros = np.zeros(len(scores), np.int16)
        fields: dict[str, Any] = {"rule": Decision(), "probabilities": None, "repeat": zeros, "fold": zeros, **known}
        fields.setdefault("row", np.arange(len(scores)))
        fields["decisions"] = {"own": scores.argmax(1), **known.get("decisions", {})}
        return cls(classes, positive, scores=scores, **fields)

    @staticmethod
    def concat(parts: Sequence["Predictions"]) -> "Predictions":
        """The rows of several, which have the same fields."""
        first = parts[0]
        joined: dict[str, Any] = {name: _join([getattr(part, name) for part in parts]) for name in PER_ROW}
        for name in PER_ROW_BY_NAME:
            shared = [key for key in getattr(first, name) if all(key in getattr(part, name) for part in parts)]
            joined[name] = {key: _join([getattr(part, name)[key] for part in parts]) for key in shared}
        return replace(first, **joined)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: np.ndarray) -> "Predictions":
        taken = {name: values[rows] for name in PER_ROW if (values := getattr(self, name)) is not None}
        for name in PER_ROW_BY_NAME:
            taken[name] = {key: values[rows] for key, values in getattr(self, name).items()}
        return replace(self, **taken)

    def __repr__(self) -> str:
        return f"Predictions({len(self):,} rows, classes={list(self.classes)}, rule={self.rule!r})"

    @property
    def stated(self) -> np.ndarray:
        """The probabilities, for which the model's own scores stand in if it has none."""
        return self.scores if self.probabilities is None else self.probabilities

    @property
    def labels(self) -> np.ndarray:
        """`label`, where it must be known."""
        assert self.label is not None
        return self.label

    @property
    def units(self) -> np.ndarray:
        """What each row is resampled with, which is itself unless the split has a `unit`."""
        return self.row if self.unit is None else self.unit

    def folds(self) -> dict[tuple[int, int], "Predictions"]:
        """The rows of each (repeat, fold)."""
        return {key: self[rows] for key, rows in self.fold_rows().items()}

    def fold_rows(self) -> dict[Any, np.ndarray]:
        """The positions of the rows of each (repeat, fold)."""
        return dict(pd.Series(self.row).groupby([self.repeat, self.fold]).indices)

    def fold_scores(self) -> dict[str, float]:
        """Every score of these rows, taken as one fold."""
        tuned = {name: self.decisions[name] for name in ("f1", "gmean") if name in self.decisions}
        return fold_scores(self.labels, self.scores, self.positive, self.probabilities, tuned)

    def decide(self, rule: Decision | None = None) -> np.ndarray:
        """Each row's class under a rule, by default the model's own. Any cost or share can be tried without a fit."""
        if rule is None:
            rule = self.rule
        else:
            rule.check(len(self.classes))
        if self.probabilities is None and rule is self.rule:
            return self.decisions["own"]
        if self.probabilities is None:
            raise Refusal("A rule needs calibrated probabilities. Fit with thresholds=True.")
        if self.positive is None or rule.rule in ("f1", "gmean"):
            return self.decisions[rule.rule]
        probability = self.probabilities[:, self.positive]
        if rule.rule == "cost":
            flagged = rule.flag_by_cost(probability, self._column_costs(rule))
        elif rule.share:
            flagged = self._top(probability, rule)
        else:
            return self._at_threshold(rule)
        return np.where(flagged, self.positive, 1 - self.positive)

    def with_decisions(self, **decisions: np.ndarray) -> "Predictions":
        """The same rows with further decisions."""
        return replace(self, decisions={**self.decisions, **decisions})

    def _top(self, probability: np.ndarray, rule: Decision) -> np.ndarray:
        """Ties go by lot, since a file's order may follow its labels."""
        flagged = np.empty(len(self), bool)
        for rows in self.fold_rows().values():
            if wanted := rule.flags_among(len(rows)):
                flagged[rows] = ranks(probability[rows], np.random.default_rng(0).permutation(len(rows))) <= wanted
            else:
                flagged[rows] = self._at_threshold(rule)[rows] == self.positive
        return flagged

    def _at_threshold(self, rule: Decision) -> np.ndarray:
        if rule.describe() != self.rule.describe():
            raise Refusal(f"The threshold for {rule.describe()} is chosen in training. Fit with that rule.")
        return self.decisions["rule"]

    def _column_costs(self, rule: Decision) -> Mapping[str, np.ndarray]:
        for key, name in rule.cost_columns.items():
            if key not in self.costs or name != self.rule.cost_columns.get(key):
                raise Refusal(f'These rows were scored without the costs in "{name}". Fit with that rule.')
        return self.costs


def _join(parts: list[Any]) -> Any:
    if any(part is None for part in parts):
        return None
    return pd.api.types.union_categoricals(parts) if isinstance(parts[0], pd.Categorical) else np.concatenate(parts)

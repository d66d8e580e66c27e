"""The rule by which a pipeline flags rows."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np
import pandas as pd

from skewlab.data.errors import Refusal
from skewlab.data.parameters import BadParameter, OpenShare, Positive, check_parameters, parameters
from skewlab.data.schema import Schema

COSTS = ("miss_cost", "false_alarm_cost")
NEEDED_BY = {"at_least": ("recall", "precision"), "share": ("top",), **dict.fromkeys(COSTS, ("cost",))}


@parameters
class Decision:
    """The rule by which a pipeline flags rows.

    Parameters
    ----------
    rule : {"f1", "gmean", "recall", "precision", "cost", "top"}
        Best F1, best G-mean, a least recall, a least precision, the lowest cost, or a fixed share of the rows. All but
        the first two need two classes.
    at_least : float or None
        The recall or precision to reach.
    share : float or None
        The share of the rows that `top` flags: the likeliest of those that are scored together. Rows too few for one
        flag are judged by the threshold that flagged this share in training.
    miss_cost, false_alarm_cost : float, str or None
        What the two errors cost, in any one unit: a number, or the name of a column with each row's cost. Beside a
        rule other than `cost`, they only price its errors.

    Examples
    --------
    >>> Decision(rule="recall", at_least=0.9).describe()
    'a recall of at least 90%'
    """

    rule: Literal["f1", "gmean", "recall", "precision", "cost", "top"] = "f1"
    at_least: OpenShare | None = None
    share: OpenShare | None = None
    miss_cost: Positive | str | None = None
    false_alarm_cost: Positive | str | None = None

    def check(self, classes: int) -> None:
        """Refuse a rule that lacks its figures, or has figures that it would ignore."""
        check_parameters(self, "decision")
        for name, rules in NEEDED_BY.items():
            is_given, only_prices = getattr(self, name) is not None, name in COSTS and self.rule != "f1"
            if self.rule in rules and not is_given:
                raise BadParameter(f"decision.rule={self.rule} needs a figure. Set decision.{name}.")
            if self.rule not in rules and is_given and not only_prices:
                raise BadParameter(
                    f"decision.{name} means nothing to rule {self.rule}. Set decision.rule={' or '.join(rules)}."
                )
        if (self.miss_cost is None) != (self.false_alarm_cost is None):
            raise BadParameter("A total cost needs both errors. Set decision.miss_cost and decision.false_alarm_cost.")
        if classes > 2 and (self.rule not in ("f1", "gmean") or self.miss_cost is not None):
            what = "A cost" if self.rule == "gmean" else f"decision.rule={self.rule}"
            raise Refusal(f"{what} needs two classes. Set dataset.positive to the class to flag.")

    @property
    def cost_columns(self) -> dict[str, str]:
        """For each cost that is a column, the name of that column."""
        return {key: getattr(self, key) for key in COSTS if isinstance(getattr(self, key), str)}

    @property
    def has_row_thresholds(self) -> bool:
        """Whether each row has a threshold of its own."""
        return self.rule == "cost" and bool(self.cost_columns)

    def flags_among(self, rows: int) -> int:
        """How many of so many rows a `share` flags, whatever their probabilities; 0 if that is not even one."""
        wanted = Fraction(str(self.share or 0)) * rows
        return math.ceil(wanted) if wanted >= 1 else 0

    def cost_specs(self, schema: Schema) -> list[dict[str, Any]]:
        """The types by which to read the `cost_columns`: a feature's own, or else a number's."""
        numbers = {spec["name"]: spec for spec in schema.columns if spec["type"] == "number"}
        decimal = next((spec["decimal"] for spec in numbers.values()), ".")
        names = dict.fromkeys(self.cost_columns.values())
        return [numbers.get(name, {"name": name, "type": "number", "decimal": decimal}) for name in names]

    def costs(self, table: pd.DataFrame) -> dict[str, np.ndarray]:
        """Each row's two costs, by their keys; empty if none were given. `table` holds the `cost_columns`."""
        if self.miss_cost is None:
            return {}
        costs = {key: getattr(self, key) for key in COSTS}
        return {
            key: _checked_costs(table[cost], key) if isinstance(cost, str) else np.full(len(table), float(cost))
            for key, cost in costs.items()
        }

    def flag_by_cost(self, probability: np.ndarray, costs: Mapping[str, np.ndarray]) -> np.ndarray:
        """Whether a miss is expected to cost as much as a false alarm. `costs` has those that are columns."""
        miss, false_alarm = (costs[key] if key in self.cost_columns else getattr(self, key) for key in COSTS)
        return np.asarray((miss > 0) & (probability >= false_alarm / np.maximum(miss + false_alarm, 1e-300)))

    def unreached_note(self) -> str:
        """What to say when no threshold reaches `at_least`."""
        said = f"No threshold gave {self.describe()} reliably on held-out rows"
        if self.rule == "precision":
            return f"{said}, so only rows whose own probability is that high are flagged, if any."
        return f"{said}, so it lies below every case among them."

    def describe(self) -> str:
        """The rule's aim, in words."""
        if self.at_least is not None:
            return f"a {self.rule} of at least {100 * self.at_least:g}%"
        if self.share is not None:
            return f"the top {100 * self.share:g}% of the rows"
        if self.rule == "cost":
            return f"the lowest cost ({self.describe_costs()})"
        return "the best F1" if self.rule == "f1" else "the best G-mean"

    def describe_costs(self) -> str:
        """What the two errors cost, in words."""
        miss, false_alarm = (
            f'the row\'s "{cost}" for' if isinstance(cost, str) else f"{cost:,.12g}"
            for cost in (self.miss_cost, self.false_alarm_cost)
        )
        return f"{miss} a miss, {false_alarm} a false alarm"

    def __repr__(self) -> str:
        return f"Decision({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value is not None)})"


def ranks(probability: np.ndarray, tie_breaker: np.ndarray) -> np.ndarray:
    """Each row's rank, from 1 for the likeliest. Of equal rows, that with the smaller `tie_breaker` comes first."""
    return np.argsort(np.lexsort((tie_breaker, -probability))) + 1


def _checked_costs(column: pd.Series, key: str) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        raise Refusal(f'The column "{column.name}" does not hold numbers. Set decision.{key} to one that does.')
    costs = column.to_numpy(dtype=float, na_value=np.nan)
    for problem, is_wrong in {"missing": np.isnan(costs), "negative": costs < 0, "infinite": np.isinf(costs)}.items():
        if is_wrong.any():
            first = ", ".join(f"{row + 1:,}" for row in column.index[is_wrong][:5])
            more = f" and {is_wrong.sum() - 5:,} more" if is_wrong.sum() > 5 else ""
            raise Refusal(
                f'The cost in "{column.name}" is {problem} in data row {first}{more}. Give each row a cost of 0 or '
                f"more, or fit a model with decision.{key} set to a number."
            )
    return costs

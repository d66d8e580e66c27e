"""The columns that `by` and a rule's costs name. They need not be features."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal
from skewlab.evaluation.groups import group_columns
from skewlab.files.options import find_column, find_columns
from skewlab.pipeline.decision import Decision


def side_columns(config: Mapping[str, Any], dataset: Dataset, reload: Callable[..., Dataset]) -> pd.DataFrame:
    """Each row's groups and costs, in the order of the data set and named as in `predictions.csv`.

    `reload(aside=names)` reads the data set again, for the columns that it left out.
    """
    decision, names = Decision(**config["decision"]), dataset.schema["names"]
    groups = find_columns([str(name) for name in config["by"]], names, dataset.name, "by")
    if dataset.target in groups:
        raise Refusal(f'"{dataset.target}" is the target, so its groups have no scores. Set by to another column.')
    costs = {}
    for key, name in decision.cost_columns.items():
        costs[name] = find_column(name, names, dataset.name, f"decision.{key} to a number or a column")
        if costs[name] == dataset.target:
            raise Refusal(f'"{name}" is the target. Set decision.{key} to a number or to a column of costs.')
    needed = list(dict.fromkeys([*groups, *costs.values()]))
    sources = [dataset.features, dataset.aside]
    if left_out := [name for name in needed if not any(name in source for source in sources)]:
        sources.append(reload(aside=left_out).aside)
    columns = {name: next(source[name].array for source in sources if name in source) for name in needed}
    table = pd.DataFrame(columns, index=dataset.features.index)
    cost_table = pd.DataFrame({name: columns[found] for name, found in costs.items()}, index=table.index)
    return pd.DataFrame(group_columns(table[groups]) | decision.costs(cost_table), index=table.index)

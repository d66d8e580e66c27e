"""The columns that `by` and a rule's costs name. They need not be features."""

import json
from collections.abc import Sequence

import pandas as pd

from skewlab.data.errors import Refusal, did_you_mean
from skewlab.evaluation.groups import group_columns
from skewlab.evaluation.predictions_table import GROUP_PREFIX
from skewlab.files.options import find_columns
from skewlab.runs.checksum import content_checksum
from skewlab.runs.loading import load_dataset
from skewlab.runs.methods import build
from skewlab.runs.plan import Run, Sides


def add_side_columns(runs: Sequence[Run]) -> None:
    """Give each run that has groups or costs its `sides`."""
    known: dict[str, Sides] = {}
    for run in runs:
        if run.status == "ok" and (run.config.by or run.config.rule.miss_cost is not None):
            key = json.dumps([id(run.problem), run.config.by, run.config.decision])
            run.sides = known[key] = known.get(key) or _side_columns(run)


def _side_columns(run: Run) -> Sides:
    assert run.problem
    config, dataset = run.config, run.problem.dataset
    decision, names = config.rule, dataset.schema.names
    by = [config.by] if isinstance(config.by, str) else config.by or []  # YAML may give one name
    groups = list(dict.fromkeys(find_columns(list(map(str, by)), names, dataset.name, "by")))
    if dataset.target in groups:
        raise Refusal(f'"{dataset.target}" is the target, so its groups have no scores. Set by to another column.')
    for key, name in decision.cost_columns.items():
        if name not in names or name == dataset.target:
            hint = "It is the target." if name in names else did_you_mean(name, names)
            raise Refusal(f'{dataset.name} has no column of costs "{name}". {hint} Set decision.{key}.')
    needed = list(dict.fromkeys([*groups, *decision.cost_columns.values()]))
    sources = [dataset.features, dataset.aside]
    if left_out := [name for name in needed if not any(name in source for source in sources)]:
        reading = build(config.split).reading() | {"aside": left_out}
        aside = load_dataset(config.dataset, table=run.table, **reading).aside
        sources.append(aside[aside.index.isin(dataset.features.index)])  # the audit may have left rows out
    columns = {name: next(source[name].array for source in sources if name in source) for name in needed}
    table = pd.DataFrame(columns, index=dataset.features.index)
    bands, costs = group_columns(table[groups]), decision.costs(table)
    summed = {GROUP_PREFIX + name: own for name, own in bands.items()} | {
        key: costs[key] for key in decision.cost_columns
    }
    checksums = {
        name: content_checksum(pd.DataFrame({name: own}, table.index), [], None) for name, own in summed.items()
    }
    return Sides(bands, costs, checksums)

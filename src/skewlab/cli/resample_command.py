"""`skewlab resample`."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from skewlab.cli.file_output import separator_for, table_output
from skewlab.cli.terminal import say
from skewlab.columns.coding import OrdinalCoder
from skewlab.columns.estimators import fresh
from skewlab.columns.spelling import spell
from skewlab.composing.configs import compose_runs
from skewlab.composing.overrides import read_overrides
from skewlab.data.dataset import Dataset
from skewlab.data.errors import Refusal
from skewlab.data.parameters import check_parameters
from skewlab.data.rows import Rows
from skewlab.files.writing import append_csv
from skewlab.resamplers.adapter import as_balancer
from skewlab.resamplers.balancer import Resampled
from skewlab.resamplers.codes import use_real_codes
from skewlab.runs.loading import REMOVED, SYNTHETIC, load_with_cells
from skewlab.runs.methods import build


def execute(arguments: Namespace) -> int:
    """Write the real rows that the method keeps, as they were, and after them the rows that it makes."""
    given = {"dataset.path": arguments.file, "dataset.target": arguments.target, "resampler": arguments.method}
    grid = {key: [value] for key, value in {**given, "seed": arguments.seed, "model": "logistic"}.items()}
    runs = compose_runs([grid | read_overrides(arguments.overrides, sweep=False)])
    if len(runs) > 1:
        raise Refusal(f"{arguments.file} is {len(runs)} files. Give one.")
    config = runs[0].config
    if config.dataset["ratio"] or config.dataset["label_noise"]:
        raise Refusal("dataset.ratio and dataset.label_noise change the training folds of a run. Leave them out here.")
    method = build(config.resampler, config.seed)
    if not hasattr(method, "fit_resample"):
        raise Refusal(
            f"{arguments.method} does not change the rows, so there is no table to write. Try --method smote."
        )
    resampler = fresh(as_balancer(method), random_state=config.seed)
    check_parameters(resampler, "resampler")
    with table_output(arguments.output, Path(arguments.file), "resampled") as file:
        dataset, cells = load_with_cells(config.dataset)
        coder, (labels, classes) = OrdinalCoder.fit(dataset.features), pd.factorize(dataset.labels, sort=True)
        resampler.check_size(np.bincount(labels), len(coder.names))
        rows = coder.encode(dataset.features)
        result = resampler.resample(rows, labels, classes)
        use_real_codes(result, rows, labels)
        table = _table(dataset, cells, coder, rows, result, classes)
        append_csv(file, table, True, separator_for(arguments.output, dataset.schema.separator))
    for note in [*dataset.notes, *result.notes]:
        say(note)
    counts = ", ".join(f"{name} {count:,}" for name, count in zip(classes, np.bincount(result.labels), strict=True))
    say(f"Wrote {len(table):,} rows to {arguments.output}, {table[SYNTHETIC].sum():,} of them added: {counts}.")
    say(f"{SYNTHETIC} marks the added rows. Train on this file, but test only on rows that it was not made from.")
    return 0


def _table(
    dataset: Dataset, cells: pd.DataFrame, coder: OrdinalCoder, rows: Rows, result: Resampled, classes: np.ndarray
) -> pd.DataFrame:
    """A repeat of a real row is marked too. A new row leaves blank the columns that are not features, such as an id."""
    real, made = result.origin[result.origin >= 0], result.origin < 0
    kept, first = np.unique(real, return_index=True)
    parts = [cells.iloc[kept], cells.iloc[np.delete(real, first)]]
    if made.any():
        known = pd.DataFrame(rows.values)
        values = result.rows.values[made].clip(known.min().to_numpy(), known.max().to_numpy())
        new = spell(coder.decode(Rows(values, rows.levels), dataset.features), dataset.schema)
        new[dataset.target] = classes[result.labels[made]]
        parts.append(new.reindex(columns=cells.columns, fill_value=""))
    table = pd.concat(parts, ignore_index=True)
    table = table.set_axis(dataset.schema.written if dataset.schema.has_header else cells.columns, axis="columns")
    if len(kept) < min(len(cells), len(table)):
        table[REMOVED] = len(cells) - len(kept)
    return table.assign(**{SYNTHETIC: (table.index >= len(kept)).astype(int)})

"""How each column of a file was read, for the user to check."""

from typing import Any

import pandas as pd

from skewlab.data.dataset import Dataset


def column_table(dataset: Dataset) -> list[dict[str, Any]]:
    """For each `column` of the file: its `type`, `missing`, `distinct`, `examples`, and why it is `left_out`."""
    table = []
    for name in dataset.schema.names:
        row: dict[str, Any] = {"column": name, "type": "left out", "missing": None, "distinct": None, "examples": []}
        if name == dataset.target or name in dataset.features:
            values = pd.Series(dataset.labels) if name == dataset.target else dataset.features[name]
            different = values.dropna().unique()
            kind = "text" if values.dtype == "str" else {"f": "number", "M": "date"}.get(values.dtype.kind, "category")
            examples = [f"{value:.6g}" if kind == "number" else str(value)[:60] for value in different[:3]]
            row |= {
                "type": "target" if name == dataset.target else kind,
                "missing": int(values.isna().sum()),
                "distinct": len(different),
                "examples": [text.removesuffix(" 00:00:00") for text in examples],
            }
        table.append(row | {"left_out": dataset.schema.left_out.get(name, "")})
    return table

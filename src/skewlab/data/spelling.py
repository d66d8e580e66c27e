"""Write typed values as the user's file writes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.reading.columns import Spec
from skewlab.data.reading.numerals import spell_numbers


def spell(features: pd.DataFrame, schema: Mapping[str, Any]) -> pd.DataFrame:
    """Features as text, with each column's own marks, units, decimals, date format and sign for a missing value."""
    specs = {spec["name"]: spec for spec in schema["columns"]}
    columns = {name: _spell_column(values, specs[name]) for name, values in features.items()}
    return pd.DataFrame(columns, index=features.index, dtype="str")


def _spell_column(values: pd.Series, spec: Spec) -> np.ndarray:
    codes, found = pd.factorize(values)
    if spec["type"] == "number":
        spellings = spell_numbers(found.to_numpy(float), spec)
    elif spec["type"] == "date":
        form = spec["format"]
        spellings = found.round("us" if "%f" in form else "s").tz_localize("UTC").strftime(form).tolist()
    else:
        spellings = found.tolist()
    return np.array([*spellings, spec.get("gap", "")], dtype=object)[codes]

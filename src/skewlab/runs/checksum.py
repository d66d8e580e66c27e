"""A checksum of a table's content, whatever file it came from."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skewlab.files.cells import map_columns


def content_checksum(frame: pd.DataFrame, others: Sequence[np.ndarray | pd.Categorical], facts: object) -> str:
    """A SHA-256 of a frame with its names and row numbers, of more columns, and of some plain JSON."""
    columns = [frame.index.to_numpy("int64"), *(values.array for _, values in frame.items()), *others]
    digests = map_columns(_digest, columns, len(frame))
    return hashlib.sha256(json.dumps([list(frame.columns), facts, digests]).encode()).hexdigest()


def _digest(values: np.ndarray | pd.api.extensions.ExtensionArray) -> str:
    digest = hashlib.sha256()
    if isinstance(values, pd.Categorical):
        digest.update(json.dumps(values.categories.tolist()).encode())
        values = values.codes
    elif values.dtype == "str":
        texts = pa.array(values).fill_null("")
        digest.update("".join(texts.to_numpy(zero_copy_only=False)).encode())
        values = np.asarray(pc.binary_length(texts), dtype="int64")
    digest.update(np.ascontiguousarray(values).view("uint8").data)
    return digest.hexdigest()

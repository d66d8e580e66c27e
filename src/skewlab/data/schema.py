"""How a table was read, so that new rows are read in the same way."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

_ATTR = "skewlab.schema"


@dataclass(frozen=True)
class Schema:
    """The layout of a training table and the types of its features.

    Attributes
    ----------
    target
        The column of labels; empty if they were given apart.
    names, written
        A distinct name for each column, and the header as the table spells it.
    has_header, separator, missing
        The file's layout, and the user's own spellings of a missing value.
    columns
        The type of each feature, as `columns.column` describes it.
    left_out, keep
        Why each other column is no feature, and the columns that the user asked to keep.
    joined
        The classes that were joined against the positive one. None means whichever others a table has.
    from_frame
        Whether the table was a DataFrame or an array.
    notes
        What `skewlab.read` decided, for the `notes_` of an estimator.
    """

    target: str = ""
    names: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    has_header: bool = True
    separator: str | None = None
    missing: list[str] = field(default_factory=list)
    columns: list[dict[str, Any]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    keep: list[str] = field(default_factory=list)
    joined: list[str] | None = field(default_factory=list)
    from_frame: bool = False
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Schema | None":
        """The schema that was attached to a DataFrame, or to the one that it was taken from."""
        return cls(**frame.attrs[_ATTR]) if _ATTR in frame.attrs else None

    def attach(self, frame: pd.DataFrame) -> None:
        """Let any rows of a DataFrame carry their types, so that no fold is typed again."""
        frame.attrs[_ATTR] = _Shared(vars(self))


class _Shared(dict[str, Any]):
    """pandas copies `attrs` for every slice, and writes them to Parquet as JSON, so they hold a dict that is shared."""

    def __deepcopy__(self, memo: Any) -> "_Shared":
        return self

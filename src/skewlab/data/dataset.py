"""A labelled table, ready to be split."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.copies import Copies, find_copies
from skewlab.data.schema import Schema


@dataclass(frozen=True)
class Dataset:
    """A labelled table and what is known about it.

    Attributes
    ----------
    name
        What the tables call it.
    features
        The columns a model may use, each of type float64, category (of strings), datetime64 or str, which is free
        text. The index counts the file's data rows from 0, so it has holes where rows were left out.
    labels
        Each row's class, as a string spelled as in the file.
    positive
        The class of interest; None when there are more than two.
    target
        The name of the column of labels.
    checksum
        A SHA-256 of the parsed content: features, labels and the columns set aside.
    aside
        Columns that only the split reads, such as a group, with the index of `features`.
    held_out
        For each row, whether it comes from a separate test file; None without one.
    schema
        How each column was read, so that a saved model reads new files the same way.
    family
        Data sets made from one source share a family, and count once in a significance test.
    credit
        Who published the data.
    notes
        What was decided for the user while reading, a sentence each.
    published
        Whether it is a benchmark (of the catalogue, or an ARFF or KEEL file), which the audit never changes.
    folds
        The positions of the training and test rows of each published fold, for KEEL's partitions.
    unused
        For each identifier and dropped column, a code for each row's value. These can still group the rows.
    text_codes
        For each column of free text, a code that near copies share. The audit fills it in.
    offsets
        For each column of dates whose rows differ in their zones, how far each row's clock is ahead of UTC.
    label_values
        The user's own value for each class: a DataFrame's, or what `pandas.read_csv` makes of a file's.
    """

    name: str
    features: pd.DataFrame
    labels: np.ndarray
    positive: str | None
    target: str
    checksum: str
    aside: pd.DataFrame = field(default_factory=pd.DataFrame)
    held_out: np.ndarray | None = None
    schema: Schema = field(default_factory=Schema)
    family: str = ""
    credit: str = ""
    notes: tuple[str, ...] = ()
    published: bool = False
    folds: tuple[tuple[np.ndarray, np.ndarray], ...] = ()
    unused: dict[str, np.ndarray] = field(default_factory=dict)
    text_codes: dict[str, np.ndarray] = field(default_factory=dict)
    offsets: dict[str, np.ndarray] = field(default_factory=dict)
    label_values: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.schema.attach(self.features)

    def typed(self, labels: np.ndarray) -> np.ndarray:
        """Labels as the user's own values, unless those have mixed types or fractions, which scikit-learn refuses."""
        values = list(self.label_values.values())
        if len(set(map(type, values))) != 1 or any(isinstance(one, float) and not one.is_integer() for one in values):
            return labels
        return pd.Series(labels).map(self.label_values).to_numpy()

    def take(self, rows: np.ndarray) -> "Dataset":
        """The rows of a mask. Published folds do not apply to them."""
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels[rows],
            aside=self.aside[rows] if len(self.aside) else self.aside,
            held_out=None if self.held_out is None else self.held_out[rows],
            folds=(),
            unused={name: codes[rows] for name, codes in self.unused.items()},
            text_codes={name: codes[rows] for name, codes in self.text_codes.items()},
            offsets={name: offsets[rows] for name, offsets in self.offsets.items()},
        )

    def moments(self, column: pd.Series) -> pd.Series:
        """A column of `features` or `aside` in values that follow the order of time, as local clocks do not."""
        return column - self.offsets[column.name] if column.name in self.offsets else column

    @cached_property
    def copies(self) -> Copies:
        """The identical rows, which the audit and every split of the data set ask for."""
        return find_copies(self.features, self.text_codes)

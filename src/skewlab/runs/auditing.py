"""`skewlab.audit_table`: the audit of the command line, with a split for scikit-learn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from skewlab.audit.auditing import audit_dataset
from skewlab.data.errors import Refusal
from skewlab.data.partition import Pair
from skewlab.data.splits import Auto, Folds, default_split
from skewlab.report.findings import DescribedFinding, described
from skewlab.runs.reading import features_and_labels, read_dataset, with_labels


class AuditedSplit(BaseCrossValidator):
    """The folds that the audit chose, for the `cv=` of scikit-learn.

    Attributes
    ----------
    name : str
        `cv`, `group`, `time`, or `given` for KEEL's partitions.
    groups, times : ndarray or None
        Each row's group and its rank in time, as `SkewClassifier.fit` takes them.
    """

    def __init__(self, name: str, folds: Folds, rows: int) -> None:
        self.name, self.groups, self.times = name, folds.ties.groups, folds.ties.times
        self._pairs, self._rows = [(fold.train, fold.test) for fold in folds.folds], rows

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Pair]:
        """The positions of each fold's training and test rows. `X` must have the audited rows, in their order."""
        rows = self._rows if X is None else np.shape(X)[0]
        if rows != self._rows:
            raise Refusal(f"These folds are for {self._rows:,} rows, not {rows:,}. Pass the audit's own X and y.")
        return iter(self._pairs)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds over all repeats."""
        return len(self._pairs)

    def __repr__(self) -> str:
        return f"AuditedSplit({self.name!r}, {len(self._pairs)} folds)"


@dataclass(frozen=True)
class TableAudit:
    """A table after the audit.

    Attributes
    ----------
    X, y : DataFrame, Series
        As `skewlab.read` gives them, without what the audit left out.
    split : AuditedSplit
        The folds.
    findings : list of DescribedFinding
        The serious first.
    left_out : dict
        Why each column that `X` lacks was left out.
    """

    X: pd.DataFrame = field(repr=False)
    y: pd.Series = field(repr=False)
    split: AuditedSplit
    findings: list[DescribedFinding]
    left_out: dict[str, str]

    def __str__(self) -> str:
        return "\n".join([*(finding.text for finding in self.findings), f"The split is {self.split.name}."])


def audit_table(
    table: Any, target: Any = None, *, folds: int = 5, repeats: int = 1, random_state: int = 0, **keys: Any
) -> TableAudit:
    """Find a table's leaks, leave out the columns that give the label away, and choose an honest split.

    Parameters
    ----------
    table : path, DataFrame or array
        The rows.
    target : str or array-like
        The column of labels, or the labels themselves.
    folds, repeats, random_state : int
        As `split.folds`, `split.repeats` and `seed`.
    **keys
        Any of the command line's `dataset.*` keys, such as `keep=["Refund"]`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.naive_bayes import GaussianNB
    >>> audit = audit_table(*load_iris(return_X_y=True, as_frame=True))
    >>> audit.split.name, len(cross_val_score(GaussianNB(), audit.X, audit.y, cv=audit.split))
    ('cv', 5)
    """
    dataset, index = read_dataset(*with_labels(table, target), keys)
    default, split = default_split(dataset, Auto(folds=folds, repeats=repeats))
    audit = audit_dataset(dataset, split)
    made = split.make(audit.dataset, random_state, audit.ties)
    X, y = features_and_labels(audit.dataset, index)
    chosen = AuditedSplit(audit.split or default, made, len(X))
    findings = [described(vars(finding)) for finding in audit.findings]
    return TableAudit(X, y, chosen, findings, audit.dataset.schema.left_out)

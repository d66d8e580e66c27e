"""Audit a data set: leave out the columns that give the label away, and choose the split."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from skewlab.audit.candidates import is_quantity
from skewlab.audit.dependence import Dependence, find_dependence
from skewlab.audit.findings import Finding, about_rows, copied_rows, dependent_rows, giveaway_column
from skewlab.audit.giveaways import Giveaway, find_giveaways
from skewlab.audit.interpolated import interpolated_rows
from skewlab.audit.near_copies import similar_texts
from skewlab.data.dataset import Dataset
from skewlab.data.partition import SplitConstraints
from skewlab.data.splits import Auto, Given, Split

GIVEAWAY, GROUPS_ROWS = "gives the label away", "groups the rows"


@dataclass(frozen=True)
class Audit:
    """What the audit found, and what it did about it.

    Attributes
    ----------
    dataset
        The data set without the columns that were left out.
    findings
        The serious first.
    ties
        Under `split=auto`, the groups and times to respect; else None.
    split
        Under `split=auto`, the split that it amounts to: `cv`, `group` or `time`; else None.
    """

    dataset: Dataset
    findings: list[Finding]
    ties: SplitConstraints | None = None
    split: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The `classes` with their counts and the `findings`, to which the results add their words."""
        labels, classes = pd.factorize(self.dataset.labels, sort=True)
        counts = dict(zip(map(str, classes), np.bincount(labels).tolist(), strict=True))
        return {"classes": counts, "findings": [asdict(finding) for finding in self.findings]}


def audit_dataset(dataset: Dataset, split: Split) -> Audit:
    """Audit a data set that is to be split in the given way. The result depends on no seed."""
    dataset, of_synthetic = _without_synthetic_rows(dataset, split)
    labels, classes = pd.factorize(dataset.labels, sort=True)
    texts = {str(name): similar_texts(column) for name, column in dataset.features.items() if column.dtype == "str"}
    if texts:
        dataset = replace(dataset, text_codes=texts)
    keep = dataset.schema.keep

    distinct = dataset.copies.distinct_rows()
    giveaways = find_giveaways(dataset.features.iloc[distinct], labels[distinct])
    leaking = _columns_to_leave_out(dataset, giveaways, keep)
    # A column that seems to give the label away may name a few customers, whose rows must stay together.
    codes = {name: pd.factorize(dataset.features[name])[0] for name in leaking}
    dataset = _without(dataset, dict.fromkeys(leaking, GIVEAWAY), unused=dataset.unused | codes)

    ties, dependences = SplitConstraints(), list[Dependence]()
    if not isinstance(split, Given):
        ties, dependences = find_dependence(dataset, labels, split.ties(dataset))
    is_auto = isinstance(split, Auto)
    entities = [one.column for one in dependences if one.kind == "entity"]
    giveaways = [one for one in giveaways if not (is_auto and one.columns[0] in entities)]
    findings = [
        *of_synthetic,
        *(giveaway_column(one, [str(name) for name in classes], dataset) for one in giveaways),
        *dependent_rows(dependences, followed=is_auto),
        *copied_rows(dataset.copies, dependences, split.keeps_copies_together(dataset)),
        *about_rows(dataset, labels),
    ]
    findings.sort(key=lambda finding: not finding.serious)
    if not is_auto:
        return Audit(dataset, findings)
    dataset = _without(dataset, dict.fromkeys(_codes_of_groups(dataset, dependences, keep), GROUPS_ROWS))
    return Audit(dataset, findings, ties, _split_name(dependences))


def _without_synthetic_rows(dataset: Dataset, split: Split) -> tuple[Dataset, list[Finding]]:
    """No split can part interpolated rows from the real ones that they were made from, so they are left out."""
    synthetic = interpolated_rows(dataset.features, pd.factorize(dataset.labels)[0])
    if not synthetic.any():
        return dataset, []
    leave_out = not dataset.published and split.duplicates != "ignore"
    finding = Finding("synthetic", {"rows": int(synthetic.sum())}, handled=leave_out)
    if leave_out:
        dataset = replace(dataset.take(~synthetic), checksum=_checksum(dataset, finding.facts))
    return dataset, [finding]


def _columns_to_leave_out(dataset: Dataset, giveaways: list[Giveaway], keep: list[str]) -> list[str]:
    """None of a benchmark, whose figures must stay comparable, and none if nothing else would remain."""
    names = {name: None for giveaway in giveaways for name in giveaway.columns if name not in keep}
    return [] if dataset.published or len(names) == dataset.features.shape[1] else list(names)


def _codes_of_groups(dataset: Dataset, dependences: list[Dependence], keep: list[str]) -> list[str]:
    """The features that only name a group. No tested group is seen in training, so they can teach nothing."""
    features = dataset.features
    names = [one.column for one in dependences if one.kind == "entity" and one.column and one.column in features]
    codes = [name for name in names if not is_quantity(dataset, name)]
    if dataset.published or len(codes) == features.shape[1]:
        return []
    return [name for name in codes if name not in keep]


def _split_name(dependences: list[Dependence]) -> str:
    kinds = {dependence.kind for dependence in dependences}
    if "time" in kinds:
        return "time"
    return "group" if kinds - {"copies"} else "cv"


def _without(dataset: Dataset, reasons: Mapping[str, str], **changes: Any) -> Dataset:
    """The data set without some features, which a saved model then does not ask for."""
    if not reasons:
        return dataset
    columns = [spec for spec in dataset.schema.columns if spec["name"] not in reasons]
    schema = replace(dataset.schema, columns=columns, left_out=dataset.schema.left_out | dict(reasons))
    features = dataset.features.drop(columns=list(reasons))
    return replace(dataset, features=features, schema=schema, checksum=_checksum(dataset, sorted(reasons)), **changes)


def _checksum(dataset: Dataset, change: object) -> str:
    return hashlib.sha256(json.dumps([dataset.checksum, change]).encode()).hexdigest()

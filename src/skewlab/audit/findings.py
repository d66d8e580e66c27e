"""What the audit found, as facts. `report.findings` has the words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skewlab.audit.dependence import Dependence
from skewlab.audit.giveaways import Giveaway
from skewlab.columns.typing import IDENTIFIER
from skewlab.data.copies import Copies
from skewlab.data.dataset import Dataset

SERIOUS_SHARE = 0.1


@dataclass(frozen=True)
class Finding:
    """Something in a table that could make a score mislead. `DescribedFinding` explains the attributes."""

    kind: str
    facts: Mapping[str, Any]
    serious: bool = True
    columns: Sequence[str] = ()
    handled: bool = False


def giveaway_column(found: Giveaway, classes: Sequence[str], dataset: Dataset) -> Finding:
    """A giveaway, which was left out if `dataset` no longer has it."""
    facts: dict[str, Any] = {"by": found.kind}
    if found.kind != "index":
        facts |= {"label": classes[found.label], "share": float(found.share), "since": found.since}
    left_out = any(name not in dataset.features for name in found.columns)
    serious = left_out or not set(found.columns) <= set(dataset.schema.keep)
    return Finding("missing_leak" if found.kind == "missing" else "leak", facts, serious, found.columns, left_out)


def dependent_rows(found: Sequence[Dependence], followed: bool) -> list[Finding]:
    """The ways in which rows depend on each other, which the split respects if they were `followed`."""
    return [
        Finding(one.kind, _forest(one), columns=[one.column] if one.column else [], handled=followed)
        for one in found
        if one.kind != "copies"
    ]


def copied_rows(copies: Copies, found: Sequence[Dependence], kept_together: bool) -> list[Finding]:
    """The copies. They are serious if the test `found` that they matter, or if many are not `kept_together`."""
    if copies.together is None:
        return []
    rows, copied = len(copies.groups), int((np.bincount(copies.together)[copies.together] > 1).sum())
    facts = {"rows": copied, "of": rows}
    if not kept_together:
        return [Finding("copies", facts, copied >= SERIOUS_SHARE * rows)]
    measured = next((_forest(one) for one in found if one.kind == "copies"), {})
    return [Finding("copies", facts | measured, bool(measured), handled=True)]


def about_rows(dataset: Dataset, labels: np.ndarray) -> Iterator[Finding]:
    """Conflicting labels, missing values and identifiers."""
    rows, copies = len(labels), dataset.copies
    if copies.twins and (conflicting := _conflicting_rows(copies.groups, labels)):
        serious = copies.together is not None and conflicting >= SERIOUS_SHARE * rows
        yield Finding("conflicts", {"rows": conflicting, "of": rows}, serious)
    gaps = dataset.features.isna().sum().sort_values(ascending=False, kind="stable")
    if gaps.any():
        facts = {"values": int(gaps.sum()), "most": int(gaps.iloc[0]), "of": rows, "width": len(gaps)}
        yield Finding("missing", facts, False, list(gaps.index[gaps > 0]))
    if identifiers := [name for name, why in dataset.schema.left_out.items() if why == IDENTIFIER]:
        yield Finding("identifier", {}, False, identifiers)


def _conflicting_rows(groups: np.ndarray, labels: np.ndarray) -> int:
    label_of_group = np.zeros(groups.max() + 1, dtype=labels.dtype)
    label_of_group[groups] = labels
    return int(np.isin(groups, groups[labels != label_of_group[groups]]).sum())


def _forest(found: Dependence) -> dict[str, Any]:
    return {"loose": float(found.loose), "strict": float(found.strict)}

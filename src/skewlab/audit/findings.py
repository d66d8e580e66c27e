"""What in a data set could make a score mislead, said before any training."""

import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from skewlab.audit.entities import find_entities
from skewlab.audit.giveaways import Leak, find_leaks
from skewlab.columns.column import setting
from skewlab.columns.typing import IDENTIFIER
from skewlab.data.copies import Copies
from skewlab.data.dataset import Dataset
from skewlab.files.cells import quote_names

Finding = dict[str, Any]
_SERIOUS_SHARE = 0.1
_MOST_LEAKS = 5
_EASY_COLUMNS = 4  # So many measurements that each tell the class show an easy task, not a leak.


def audit(dataset: Dataset) -> dict[str, Any]:
    """The `classes` with their counts, and the `findings`, the serious first, as plain JSON.

    A finding has a `kind` (entity, leak, missing_leak, easy, copies, conflicts, missing or identifier), whether it is
    `serious`, a `text` with the remedy, and the `columns` that it concerns.
    """
    features = dataset.features.astype(
        {name: "category" for name, kind in dataset.features.dtypes.items() if kind == "str"}
    )
    classes, found = pd.factorize(dataset.labels, sort=True)
    names = [str(name) for name in found]
    copies = dataset.copies
    leaks = sorted(find_leaks(features, classes, names), key=lambda leak: -leak.share)
    distinct = np.unique(copies.groups, return_index=True)[1] if copies.twins else slice(None)
    findings = [
        *_entities(find_entities(features.iloc[distinct], classes[distinct])),
        *_leaks(leaks),
        *_copies(copies, len(features)),
        *_conflicts(copies, classes),
        *_missing(features),
        *_identifiers(dataset),
    ]
    return {
        "classes": dict(zip(names, np.bincount(classes).tolist(), strict=True)),
        "findings": sorted(findings, key=lambda finding: not finding["serious"]),
    }


def _entities(entities: dict[str, bool]) -> list[Finding]:
    findings = []
    for name in sorted(entities, key=lambda name: not entities[name])[:_MOST_LEAKS]:
        sign = "and rows with one value nearly always have one label" if entities[name] else "and is named like an id"
        text = (
            f'The column "{name}" has many repeated values, {sign}. If each is one customer, patient or the like, a '
            f"model is tested on people it was trained on; set split=group {shlex.quote(f'split.column={name}')}."
        )
        findings.append(_finding("entity", entities[name], text, [name]))
    return findings


def _leaks(leaks: list[Leak]) -> list[Finding]:
    findings = []
    remedy = "Put in dataset.drop any that is known only after the outcome."
    measured = [leak.columns[0] for leak in leaks if leak.measured]
    if len(measured) >= _EASY_COLUMNS:
        text = f"Each of {quote_names(measured)} separates the classes by itself, so any model will do well. {remedy}"
        findings.append(_finding("easy", False, text, measured))
        leaks = [leak for leak in leaks if not leak.measured]
    findings += [_leak(leak) for leak in leaks[:_MOST_LEAKS]]
    if others := [name for leak in leaks[_MOST_LEAKS:] for name in leak.columns]:
        findings.append(_finding("leak", True, f"{quote_names(others)} give the label away too. {remedy}", others))
    return findings


def _leak(leak: Leak) -> Finding:
    who = (
        f"The pattern of missing values in {quote_names(leak.columns)}"
        if leak.by_gaps
        else f"The column {quote_names(leak.columns)}"
    )
    what = (
        f"gives the label away: it alone tells the class of {leak.share:.0%} of the rows, class for class"
        if leak.label is None
        else f'gives the label away in part: it picks out {leak.share:.0%} of the rows of "{leak.label}" and no others'
    )
    remedy = setting("drop", ",".join(leak.columns))
    if len(leak.columns) > 1:
        remedy = "dataset.drop to these columns and those that are missing with them"
    text = f"{who} {what}. If that is known only after the outcome, the scores are too good; set {remedy}."
    return _finding("missing_leak" if leak.by_gaps else "leak", True, text, leak.columns)


def _copies(copies: Copies, rows: int) -> list[Finding]:
    if copies.together is None or not copies.twins:
        return []
    text = (
        f"{copies.twins:,} of {rows:,} rows ({_percent(copies.twins / rows)}) have an identical copy, where chance "
        f"would give {copies.expected:,.0f}. A model that is tested on a copy of a training row scores too well, so "
        "copies stay on one side of every split unless split.duplicates=ignore."
    )
    return [_finding("copies", copies.twins >= _SERIOUS_SHARE * rows, text)]


def _conflicts(copies: Copies, classes: np.ndarray) -> list[Finding]:
    if not copies.twins:
        return []
    groups = pd.factorize(copies.groups)[0]
    one_class = np.zeros(groups.max() + 1, dtype=classes.dtype)
    one_class[groups] = classes
    torn = int(np.isin(groups, groups[classes != one_class[groups]]).sum())
    text = (
        f"{torn:,} rows ({_percent(torn / len(groups))}) agree with another row in everything but the label, so no "
        "model can get them all right. Check their labels, or add a column that tells them apart."
    )
    serious = copies.together is not None and torn >= _SERIOUS_SHARE * len(groups)
    return [_finding("conflicts", serious, text)] if torn else []


def _missing(features: pd.DataFrame) -> list[Finding]:
    counts = features.isna().sum().sort_values(ascending=False, kind="stable")
    counts = counts[counts > 0]
    if counts.empty:
        return []
    text = (
        f"{counts.sum():,} values ({_percent(counts.sum() / features.size)}) are missing, "
        f"in {quote_names(counts.index)}; "
        f'"{counts.index[0]}" lacks the most, {_percent(counts.iloc[0] / len(features))}. '
        f"No row is left out for that. To do without the column, set {setting('drop', counts.index[0])}."
    )
    return [_finding("missing", False, text, counts.index)]


def _identifiers(dataset: Dataset) -> list[Finding]:
    columns = [name for name, why in dataset.schema.get("left_out", {}).items() if why == IDENTIFIER]
    text = (
        f"Identifiers, with a different value in nearly every row, are left out: {quote_names(columns)}. If one is a "
        "measurement or a category after all, name it in dataset.numeric or dataset.categorical."
    )
    return [_finding("identifier", False, text, columns)] if columns else []


def _finding(kind: str, serious: bool, text: str, columns: Sequence[str] = ()) -> Finding:
    return {"kind": kind, "serious": bool(serious), "text": text, "columns": list(columns)}


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"

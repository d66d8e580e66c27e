"""The audit's findings in words, each with its remedy."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from skewlab.audit.dependence import Dependence
from skewlab.audit.giveaways import Giveaway
from skewlab.audit.wording import forest_words
from skewlab.columns.column import setting
from skewlab.columns.typing import IDENTIFIER
from skewlab.data.copies import Copies
from skewlab.data.dataset import Dataset
from skewlab.files.cells import quote_names

SERIOUS_SHARE = 0.1


class Finding(NamedTuple):
    """Something in a table that could make a score mislead.

    Attributes
    ----------
    kind : str
        `leak`, `missing_leak`, `entity`, `near_copies`, `time`, `copies`, `synthetic`, `conflicts`, `missing` or
        `identifier`.
    serious : bool
        Whether it changes the scores much.
    text : str
        What was found, what was done, and what to type to have it otherwise.
    columns : sequence of str
        The columns that it concerns.
    handled : bool
        Whether columns or rows were left out for it, or the split respects it.
    forest : tuple of float or None
        If the split respects it, a quick forest's PR-AUC under random folds and under that split.
    """

    kind: str
    serious: bool
    text: str
    columns: Sequence[str] = ()
    handled: bool = False
    forest: tuple[float, float] | None = None


def giveaway(found: Giveaway, classes: Sequence[str], dataset: Dataset) -> Finding:
    """A giveaway, which was left out if `dataset` no longer has it."""
    names, listed = quote_names(found.columns), ",".join(found.columns)
    rows = f'{found.share:.0%} of the rows of "{classes[found.label]}" and hardly any others'
    if found.kind == "index":
        text = f"The column {names} numbers the rows, and its order gives the label away."
    elif found.since:
        text = f'The time from "{found.since}" to {names} gives the label away: it picks out {rows}.'
    elif found.kind == "missing":
        text = f"Whether a value is missing in {names} gives the label away: that picks out {rows}."
    else:
        text = f"The column {names} gives the label away: it picks out {rows}."
    kind = "missing_leak" if found.kind == "missing" else "leak"
    if any(name not in dataset.features for name in found.columns):
        text += f" It is left out. If it is known before the outcome, restore it with {setting('keep', listed)}."
        return Finding(kind, True, text, found.columns, handled=True)
    text += f" If it is known only after the outcome, the scores are too good; set {setting('drop', listed)}."
    return Finding(kind, not set(found.columns) <= set(dataset.schema.get("keep", [])), text, found.columns)


def synthetic_rows(count: int, left_out: bool) -> Finding:
    """Rows that an oversampler interpolated."""
    text = f"{count:,} rows lie on lines between others of their class, as the rows do that SMOTE makes up. "
    if left_out:
        text += "They are left out, since testing on them scores too well; split.duplicates=ignore keeps them."
    else:
        text += "Testing on them scores too well. Use the table that they were made from, and set resampler."
    return Finding("synthetic", True, text, handled=left_out)


def dependences(found: Sequence[Dependence], followed: bool) -> list[Finding]:
    """The ways in which rows depend on each other, which the split respects if they were `followed`."""
    findings = []
    for one in found:
        if one.kind == "copies":
            continue
        columns = [one.column] if one.column else []
        what, split, fair_if = _dependence_words(one)
        scores = (one.loose, one.strict)
        if followed:
            text = f"{what}, so {split}. Random folds (split=cv) are fair only {fair_if}.{forest_words(*scores)}"
            findings.append(Finding(one.kind, True, text, columns, handled=True, forest=scores))
        else:
            text = (
                f"{what}, so this split scores too well: a quick forest's PR-AUC falls from {one.loose:.2f} to "
                f"{one.strict:.2f} when {split}. Set {_remedy(one)}."
            )
            findings.append(Finding(one.kind, True, text, columns))
    return findings


def _dependence_words(found: Dependence) -> tuple[str, str, str]:
    """What was found, the split that respects it, and when random folds would be fair."""
    if found.kind == "time":
        order = f'"{found.column}"' if found.column else "the order of the rows"
        return (
            f"The cases come in bursts or drift with {order}",
            "the split is in time, and each fold is tested on rows later than those it trained on",
            "for new rows from the same stretch of time",
        )
    if found.kind == "entity":
        return (
            f'Rows with the same "{found.column}" depend on each other',
            f'the split is by group, and keeps the rows of each "{found.column}" in one fold',
            f'for new rows whose "{found.column}" the table already has',
        )
    where = f' in "{found.column}"' if found.column else ""
    return (
        f"Many rows are near copies of each other{where}",
        "the split is by group, and keeps near copies in one fold",
        "for new rows that are near copies of these",
    )


def _remedy(found: Dependence) -> str:
    if found.kind == "near_copies" or found.column is None:
        return "split=auto"
    name = "time" if found.kind == "time" else "group"
    return f"split=auto, or split={name} {shlex.quote(f'split.column={found.column}')}"


def about_rows(dataset: Dataset, labels: np.ndarray) -> list[Finding]:
    """Conflicting labels, missing values and identifiers."""
    return [*_conflicts(dataset.copies, labels), *_missing(dataset.features), *_identifiers(dataset)]


def copied_rows(copies: Copies, found: Sequence[Dependence], kept_together: bool) -> list[Finding]:
    """The copies. They are serious if the test `found` that they matter, or if many are not `kept_together`."""
    if copies.together is None:
        return []
    rows, copied = len(copies.groups), int((np.bincount(copies.together)[copies.together] > 1).sum())
    text = f"{copied:,} of {rows:,} rows ({_percent(copied / rows)}) have a copy that chance does not explain. "
    if not kept_together:
        text += "This split may test a model on copies of its training rows, which scores too well."
        return [Finding("copies", copied >= SERIOUS_SHARE * rows, text)]
    text += "Copies stay on one side of every split, unless split.duplicates=ignore."
    for one in found:
        if one.kind == "copies":
            scores = (one.loose, one.strict)
            return [Finding("copies", True, text + forest_words(*scores), handled=True, forest=scores)]
    return [Finding("copies", False, text, handled=True)]


def _conflicts(copies: Copies, labels: np.ndarray) -> list[Finding]:
    if not copies.twins:
        return []
    groups = copies.groups
    label_of_group = np.zeros(groups.max() + 1, dtype=labels.dtype)
    label_of_group[groups] = labels
    conflicting = int(np.isin(groups, groups[labels != label_of_group[groups]]).sum())
    if not conflicting:
        return []
    text = (
        f"{conflicting:,} rows ({_percent(conflicting / len(groups))}) agree with another row in everything but the "
        "label, so no model can get them all right. Check their labels, or add a column that tells them apart."
    )
    return [Finding("conflicts", copies.together is not None and conflicting >= SERIOUS_SHARE * len(groups), text)]


def _missing(features: pd.DataFrame) -> list[Finding]:
    counts = features.isna().sum().sort_values(ascending=False, kind="stable")
    counts = counts[counts > 0]
    if counts.empty:
        return []
    emptiest, share = counts.index[0], _percent(counts.iloc[0] / len(features))
    if len(counts) == 1:
        text = f'"{emptiest}" is missing in {counts.iloc[0]:,} of the rows ({share}).'
    else:
        text = (
            f"{counts.sum():,} values ({_percent(counts.sum() / features.size)}) are missing, "
            f'in {quote_names(counts.index)}; "{emptiest}" lacks the most, {share}.'
        )
    text += f" No row is left out for that. To do without the column, set {setting('drop', emptiest)}."
    return [Finding("missing", False, text, list(counts.index))]


def _identifiers(dataset: Dataset) -> list[Finding]:
    columns = [name for name, why in dataset.schema["left_out"].items() if why == IDENTIFIER]
    if not columns:
        return []
    text = (
        f"Identifiers, with a different value in nearly every row, are left out: {quote_names(columns)}. If one is a "
        "measurement or a category after all, name it in dataset.keep."
    )
    return [Finding("identifier", False, text, columns)]


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"

"""The audit's findings in words, each with its remedy."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from skewlab.columns.column import setting
from skewlab.files.cells import quote_names


class DescribedFinding(NamedTuple):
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
    facts : dict or None
        The figures behind the text; None if only the text was stored.
    """

    kind: str
    serious: bool
    text: str
    columns: Sequence[str] = ()
    handled: bool = False
    forest: tuple[float, float] | None = None
    facts: Mapping[str, Any] | None = None


def described(stored: Mapping[str, Any], with_forest: bool = True) -> DescribedFinding:
    """A finding of `run.json` or `Audit.to_json` in words. `with_forest` ends them with the figures of `forest`."""
    found = DescribedFinding(**{"text": "", **stored})
    if found.facts is None:
        return found._replace(forest=found.forest and (found.forest[0], found.forest[1]))
    text = _text(found, found.facts)
    if not found.handled or "strict" not in found.facts:
        return found._replace(text=text)
    loose, strict = found.facts["loose"], found.facts["strict"]
    if with_forest:
        text += f" A quick forest has a PR-AUC of {strict:.2f} under this split, and {loose:.2f} under random folds."
    return found._replace(text=text, forest=(loose, strict))


def _text(found: DescribedFinding, facts: Mapping[str, Any]) -> str:
    match found.kind:
        case "leak" | "missing_leak":
            return _giveaway(found, facts)
        case "entity" | "near_copies" | "time":
            return _dependence(found, facts)
        case "missing":
            return _missing(found.columns, facts)
        case "synthetic":
            made = "as the rows do that SMOTE makes up"
            return f"{facts['rows']:,} rows lie on lines between others of their class, {made}. " + (
                "They are left out, since testing on them scores too well; split.duplicates=ignore keeps them."
                if found.handled
                else "Testing on them scores too well. Use the table that they were made from, and set resampler."
            )
        case "copies":
            rows = f"{facts['rows']:,} of {facts['of']:,} rows ({_percent(facts['rows'] / facts['of'])})"
            return f"{rows} have a copy that chance does not explain. " + (
                "Copies stay on one side of every split, unless split.duplicates=ignore."
                if found.handled
                else "This split may test a model on copies of its training rows, which scores too well."
            )
        case "conflicts":
            return (
                f"{facts['rows']:,} rows ({_percent(facts['rows'] / facts['of'])}) agree with another row in "
                "everything but the label, so no model can get them all right. Check their labels, or add a column "
                "that tells them apart."
            )
        case "identifier":
            return (
                f"Identifiers, with a different value in nearly every row, are left out: {quote_names(found.columns)}. "
                "If one is a measurement or a category after all, name it in dataset.keep."
            )
    return found.text


def _giveaway(found: DescribedFinding, facts: Mapping[str, Any]) -> str:
    names, listed = quote_names(found.columns), ",".join(found.columns)
    remedy = f"If it is known only after the outcome, the scores are too good; set {setting('drop', listed)}."
    if found.handled:
        remedy = f"It is left out. If it is known before the outcome, restore it with {setting('keep', listed)}."
    if facts["by"] == "index":
        return f"The column {names} numbers the rows, and its order gives the label away. {remedy}"
    rows = f'{facts["share"]:.0%} of the rows of "{facts["label"]}" and hardly any others'
    if facts["since"]:
        return f'The time from "{facts["since"]}" to {names} gives the label away: it picks out {rows}. {remedy}'
    if facts["by"] == "missing":
        return f"Whether a value is missing in {names} gives the label away: that picks out {rows}. {remedy}"
    return f"The column {names} gives the label away: it picks out {rows}. {remedy}"


def _dependence(found: DescribedFinding, facts: Mapping[str, Any]) -> str:
    column, remedy = quote_names(found.columns), "split=auto"
    if found.kind == "time":
        what = f"The cases come in bursts or drift with {column or 'the order of the rows'}"
        split = "in time, and each fold is tested on rows later than those it trained on"
        fair_for = "from the same stretch of time"
    elif found.kind == "entity":
        what = f"Rows with the same {column} depend on each other"
        split = f"by group, and keeps the rows of each {column} in one fold"
        fair_for = f"whose {column} the table already has"
    else:
        what = "Many rows are near copies of each other" + (column and f" in {column}")
        split = "by group, and keeps near copies in one fold"
        fair_for = "that are near copies of these"
    if found.handled:
        return f"{what}, so the split is {split}. Random folds (split=cv) are fair only for new rows {fair_for}."
    if column and found.kind != "near_copies":
        name = "time" if found.kind == "time" else "group"
        remedy += f", or split={name} {shlex.quote(f'split.column={found.columns[0]}')}"
    return (
        f"{what}, so this split scores too well: a quick forest's PR-AUC falls from {facts['loose']:.2f} to "
        f"{facts['strict']:.2f} when the split is {split}. Set {remedy}."
    )


def _missing(columns: Sequence[str], facts: Mapping[str, Any]) -> str:
    emptiest, share = columns[0], _percent(facts["most"] / facts["of"])
    text = f'"{emptiest}" is missing in {facts["most"]:,} of the rows ({share}).'
    if len(columns) > 1:
        text = (
            f"{facts['values']:,} values ({_percent(facts['values'] / (facts['of'] * facts['width']))}) are missing, "
            f'in {quote_names(columns)}; "{emptiest}" lacks the most, {share}.'
        )
    return f"{text} No row is left out for that. To do without the column, set {setting('drop', emptiest)}."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"

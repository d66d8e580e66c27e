"""Tell mistyped labels, and words for a missing label, from small classes."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from skewlab.columns.column import setting
from skewlab.columns.labels import label_key, truth_of
from skewlab.data.errors import Refusal
from skewlab.files.cells import MISSING_AMONG_VALUES, quote_rows

_TYPO_SHARE = 0.2  # of the rows of the class that was meant
_MISSING_SHARE = 0.2  # of all rows; a commoner "None" is an answer, and "NA" beside "EU" a region
_ENUMERATOR = re.compile(r"\d+|(?<![a-z])(?:[ivx]+|[a-z]{1,2})(?![a-z])|[-+]")  # as in "stage II", "type B" and "AA+"


def check_stray_labels(labels: pd.Categorical, target: str, source: str, rows: Sequence[int]) -> None:
    """Refuse labels that would make a class of their own by mistake, and so turn every score into a macro average."""
    counts = dict(zip(labels.categories, np.bincount(labels.codes, minlength=len(labels.categories)), strict=True))
    if len(counts) < 3:
        return
    by_size = sorted(counts, key=lambda name: -counts[name])
    reasons = {}
    for name in by_size:
        others = [other for other in by_size if other != name and other not in reasons]
        if len(others) < 2:
            break
        if label_key(name) in MISSING_AMONG_VALUES:
            words = [other for other in others if label_key(other) not in MISSING_AMONG_VALUES]
            may_be_class = len(words) != 2 or label_key(name) == "none" or all(len(word) == 2 for word in words)
            if counts[name] < _MISSING_SHARE * len(labels) or not may_be_class:
                reasons[name] = f'"{name}" looks like a missing label'
            continue
        larger = [other for other in by_size[: by_size.index(name)] if other not in reasons][:30]
        for other in larger:
            is_few = counts[name] <= _TYPO_SHARE * counts[other]
            if _same_word(name, other) or (is_few and _is_typo(name, other, larger)):
                reasons[name] = f'"{name}" looks like "{other}" mistyped'
                break
    if reasons:
        cells = quote_rows(labels.categories.to_series(), labels.codes, labels.categories.isin(list(reasons)), rows)
        raise Refusal(
            f'In the column "{target}" of {source}, {"; ".join(list(reasons.values())[:3])}: {cells}. Correct these '
            f"labels, or set {setting('missing', ','.join(reasons))} to leave their rows out. If they are classes, "
            f"set {setting('categorical', target)}."
        )


def _same_word(name: str, other: str) -> bool:
    """Whether two labels differ only as `not_spam` and `not spam.` do, or as `yes` and `true`."""
    if truth_of(name) is not None and truth_of(name) == truth_of(other):
        return len(name) > 1 or len(other) > 1
    first, second = (re.sub(r"(?<=[a-z])[\s_-]+(?=[a-z])|[.,;!]$", "", label.casefold()) for label in (name, other))
    return first == second and name.casefold() != other.casefold()


def _is_typo(name: str, meant: str, larger: Sequence[str]) -> bool:
    """Whether one label is a slip for another. Short labels are often a letter apart, so they count only beside two."""
    is_binary, key = len(larger) <= 2, label_key(name)
    if isinstance(label_key(meant), float):
        is_odd = abs(key) >= 9 if isinstance(key, float) else len(name) == 1
        return is_odd and set(map(label_key, larger)) == {0, 1}
    name, meant = name.casefold(), meant.casefold()
    if is_binary and truth_of(meant) is not None and len(meant) > 1:
        return _edits(re.sub(r"(.)\1+", r"\1", name), meant) <= 1 or _edits(name, meant) <= 1
    if len(meant) < (3 if is_binary else 4) or _ENUMERATOR.sub("", name) == _ENUMERATOR.sub("", meant):
        return False
    if len(set(meant)) == 1 or (name.endswith(meant) and name[0] != meant[0]) or meant in (f"a{name}", f"v{name}"):
        return False  # as "AAA" beside "AAB", or "atypical" beside "typical"
    return _edits(name, meant) <= (2 if len(meant) >= 8 and name[:3] == meant[:3] else 1)


def _edits(first: str, second: str) -> int:
    """How many letters must be added, removed, replaced or swapped with the next to turn one word into another."""
    if abs(len(first) - len(second)) > 2:
        return abs(len(first) - len(second))
    cost = np.add.outer(np.arange(len(first) + 1), np.arange(len(second) + 1)).tolist()
    for i, letter in enumerate(first, 1):
        for j, other in enumerate(second, 1):
            cost[i][j] = min(cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (letter != other))
            if i > 1 and j > 1 and (letter, other) == (second[j - 2], first[i - 2]):
                cost[i][j] = min(cost[i][j], cost[i - 2][j - 2] + 1)
    return int(cost[-1][-1])

"""Turn a column into class labels, and choose the class of interest."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from skewlab.columns.categories import as_categorical, commonest_spellings, unguarded
from skewlab.columns.column import Column
from skewlab.columns.numerals import is_numeral
from skewlab.data.errors import Refusal, did_you_mean
from skewlab.files.cells import MISSING_AMONG_VALUES, tidy_cell

_TRUTHS = {"true": True, "yes": True, "on": True, "y": True, "t": True, 1.0: True}
_TRUTHS |= {"false": False, "no": False, "off": False, "n": False, "f": False, 0.0: False}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?")


def label_key(spelling: str) -> str | float:
    """What the spellings of one class share: `Yes` and ` YES`; `1`, `1.0` and `'1'`; but not `AA` and `Aa`."""
    text = _unquoted(tidy_cell(spelling))
    folded = text.casefold()
    if _NUMBER.fullmatch(folded):
        return float(folded.replace(",", "."))
    return folded if len(text) != 2 or folded in ("no", "on", "ok", "na") else text


def truth_of(spelling: str) -> bool | None:
    """True for `yes`, `true` or `1`, False for their opposites, and None for any other word."""
    return _TRUTHS.get(label_key(spelling))


def match_labels(found: Sequence[str], classes: Sequence[str]) -> list[int | None]:
    """The position of the class that each label means, or None if it could mean none or several.

    That is the class of the same spelling, else of the same `label_key`, else of the same truth: `1` is `Yes`.
    """
    has_both = {True, False} <= set(map(truth_of, classes))

    def truth(name: str) -> bool | None:  # `F` beside `M` is not false
        return None if len(name) == 1 and name.isalpha() and not has_both else truth_of(name)

    readings: list[Callable[[str], Any]] = [str, label_key, truth]
    positions: dict[Any, int | None] = {}
    for position, name in enumerate(classes):
        for read in readings:
            if (key := read(name)) is not None:
                positions[read, key] = None if (read, key) in positions else position
    keys = [[(read, read(name)) for read in readings] for name in found]
    return [next((positions[key] for key in own if key in positions), None) for own in keys]


def label_values(labels: pd.Categorical, own: pd.Series | None) -> dict[str, Any]:
    """Each class's value: the commonest of a DataFrame's `own` for the same rows, else what `pandas.read_csv` gives."""
    names = labels.categories.tolist()
    values = names
    if own is not None:
        values = [_own_value(name, own[labels.codes == code]) for code, name in enumerate(names)]
    elif all(name.lower() in ("true", "false") for name in names):
        values = [name.lower() == "true" for name in names]
    elif all(_NUMBER.fullmatch(name.lower()) and "," not in name for name in names):
        values = [*map(int if all(name.lstrip("+-").isdecimal() for name in names) else float, names)]
    is_plain = all(isinstance(value, int | float | str) for value in values) and len(set(values)) == len(names)
    return dict(zip(names, values if is_plain else names, strict=True))


def _own_value(name: str, held: pd.Series) -> Any:
    found = [one.item() if isinstance(one, np.generic) else one for one in held.value_counts().index.tolist()]
    return next((one for one in found if not isinstance(one, str) or one.strip() == name), name)


def read_labels(column: Column) -> tuple[pd.Categorical, bool]:
    """Each row's class in its commonest spelling, missing where it has none; and whether any had another spelling."""
    if column.declared:
        return _declared_labels(column)
    words = [_unquoted(word or "") for word in column.words()]
    keys = [label_key(word) for word in words]
    classes = {key for key in keys if key not in MISSING_AMONG_VALUES}
    for full in (("yes", "no"), ("true", "false")):  # Y beside Yes is one class, if there is no third
        word_of = {word[0]: word for word in full}
        if classes <= {*word_of, *full}:
            keys = [word_of.get(str(key), key) for key in keys]
    # Beside numbers or yes and no, "NA" and "None" are missing labels. Beside other words they may be classes.
    is_coded = len(classes) > 1 and all(isinstance(key, float) or key in _TRUTHS for key in classes)
    missing = MISSING_AMONG_VALUES if is_coded else {"", "n/a"}
    names = commonest_spellings(words, keys, column.counts)
    labels = [None if key in missing else name for key, name in zip(keys, names, strict=True)]
    joined = any(label not in (None, word) for label, word in zip(labels, words, strict=True))
    return as_categorical(labels, column.codes), joined


def _declared_labels(column: Column) -> tuple[pd.Categorical, bool]:
    words = column.words()
    declared = {label_key(name): name for name in column.declared}
    labels = [word if word is None or word in column.declared else declared.get(label_key(word)) for word in words]
    undeclared = np.array([bool(word) and label is None for word, label in zip(words, labels, strict=True)])
    if undeclared.any():
        raise column.refuse("has labels that its header does not list", undeclared, "Correct them, or list them there.")
    return as_categorical(labels, column.codes), labels != words


def check_classes(labels: pd.Categorical, target: str, source: str, is_declared: bool = False) -> None:
    """Refuse a target with one class, or with so many that it is a quantity or a name."""
    classes = labels.categories.tolist()
    if len(classes) < 2:
        found = f'only the class "{classes[0]}"' if classes else "no labels"
        remedy = "If blank cells are the other class, fill them in; else set dataset.target."
        raise Refusal(f'The column "{target}" of {source} has {found}; two classes are needed. {remedy}')
    numbers = [key for key in map(label_key, classes) if isinstance(key, float)]
    numeric = len(numbers) > 0.9 * len(classes)
    most = 1000
    if numeric:
        most = 30 if all(number.is_integer() for number in numbers) else 10
    if not is_declared and len(classes) > min(most, max(3, len(labels) // 2)):
        quantity = numeric or is_numeral(pd.Series(classes), ".").mean() > 0.9
        what = "a continuous quantity" if quantity else "names or free text"
        raise Refusal(
            f'The column "{target}" of {source} has {len(classes):,} different values, such as '
            f"{', '.join(classes[:3])}: it holds {what}, not classes. Set dataset.target to a column of classes, or "
            "cut this one into classes first."
        )


def choose_positive(labels: pd.Categorical, named: str | None, target: str) -> tuple[np.ndarray, str | None, str]:
    """The labels, the positive class, and the label of all other classes if they were joined against it."""
    classes = labels.categories.tolist()
    names = np.array(classes, dtype=object)
    if named is None:
        counts = np.bincount(labels.codes, minlength=len(classes))
        rarest = min(reversed(range(len(classes))), key=counts.__getitem__)  # A tie goes to 1, yes or true.
        return names[labels.codes], classes[rarest] if len(classes) == 2 else None, ""
    positive = _find_class(named, classes, target)
    rest = ""
    if len(classes) > 2:
        taken = set(map(label_key, classes))
        rest = next(word for word in ("rest", "others", f"not {positive}") if word not in taken)
        names[names != positive] = rest
    return names[labels.codes], positive, rest


def _find_class(named: str, classes: list[str], target: str) -> str:
    (position,) = match_labels([named], classes)
    if position is None:  # `aa` is `AA`, if there is no `Aa`
        (position,) = match_labels([named.casefold()], [name.casefold() for name in classes])
    if position is None:
        raise Refusal(f'"{target}" has no class "{named}". {did_you_mean(named, classes)} Set dataset.positive.')
    return classes[position]


def _unquoted(spelling: str) -> str:
    quoted = re.fullmatch(r"""b?(['"])(.*)\1|'([\d.]+)""", spelling.strip())
    return (quoted[2] or quoted[3] or "" if quoted else unguarded(spelling.strip())).strip()

"""Turn a column into class labels, and choose the class of interest."""

import re

import numpy as np
import pandas as pd

from skewlab.columns.categories import as_categorical, commonest_spellings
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
    key = label_key(named)
    matches = [name for name in classes if label_key(name) == key]
    if named in classes:
        return named
    matches = matches or [name for name in classes if name.casefold() == named.casefold()]
    if not matches and key in ("true", "false"):  # YAML makes these of yes, no, on and off.
        matches = [name for name in classes if truth_of(name) is _TRUTHS[key]]
    if len(matches) != 1:
        raise Refusal(f'"{target}" has no class "{named}". {did_you_mean(named, classes)} Set dataset.positive.')
    return matches[0]


def _unquoted(spelling: str) -> str:
    quoted = re.fullmatch(r"""b?(['"])(.*)\1|'([\d.]+|[-+=@].+)""", spelling.strip())
    return (quoted[2] or quoted[3] or "" if quoted else spelling).strip()

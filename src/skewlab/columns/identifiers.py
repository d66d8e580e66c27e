"""Tell columns that name rows from columns that measure them."""

import re

import numpy as np

from skewlab.columns.column import Column, Spec, Values

_NAME = re.compile(
    r"(?:^| )(?:id|uid|uuid|guid|key|idx|no|nr|number|code|ref|serial|#)$|^(?:id|#|index|row|rownum|rownames)$|^id "
    r"|^unnamed|(?:cust|customer|client|user|patient|order|row|record|account|member|employee|case|sample)(?:id|num)$"
    r"|编号|序号"
)
_ENTITY = re.compile(
    r"(?:subject|patient|participant|person|speaker|customer|client|user|member|account|household|device|machine)"
    r"(?: ?(?:id|no|nr|number|code|name))?|id"
)
NAMED_AS_BIRTH = re.compile(r"birth|\bborn\b|\bdob\b|\bd o b\b|geburt|naissance|nacimiento|nascimento|出生")


def name_words(name: str) -> str:
    """A column's name as words in lower case."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:\s-]+", " ", name).strip().lower()


def is_named_as_identifier(name: str) -> bool:
    """Whether a name is like `id`, `CustomerID` or `account_no`, and unlike `paid` or `number_of_visits`."""
    return bool(_NAME.search(name_words(name)))


def is_named_as_entity(name: str) -> bool:
    """Whether a name is like `patient` or `customer_no`, of which each may have several rows."""
    return bool(_ENTITY.fullmatch(name_words(name)))


def is_identifier(
    name: str, column: Column, typed: tuple[Spec, Values] | None, classes: np.ndarray, published: bool
) -> bool:
    """Whether a column names its rows. `typed` is None for words. A `published` table's numbers need such a name."""
    if typed is None:
        filled = ~column.missing_words()
        return words_are_unique(name, filled.sum(), column.counts[filled].sum())
    spec, values = typed
    if (
        not spec.get("whole")
        or "prefix" in spec
        or "suffix" in spec
        or (published and not is_named_as_identifier(name))
    ):
        return False
    return _numbers_identify(name, np.asarray(values), classes)


def words_are_unique(name: str, different: int, filled: int) -> bool:
    """Whether a column of words has a different one in nearly every row, so that nothing can be learned from it."""
    if is_named_as_identifier(name):
        return filled >= 5 and different >= 0.9 * filled
    return filled >= 10 and different >= 0.95 * filled


def _numbers_identify(name: str, values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether whole numbers were handed out to the rows.

    Being all different is not enough, for incomes are too. They must also be named as identifiers, count the rows,
    or fill their range more evenly than measurements can.
    """
    head, kinds = values[:2000][np.isfinite(values[:2000])], int(classes.max(initial=0)) + 1
    if len(head) < 5 or len(np.unique(head)) < 0.9 * len(head) / kinds:
        return False
    present = np.isfinite(values)
    if not present.all():
        values, classes = values[present], classes[present]
    rows = len(values)
    steps = np.diff(values)
    if rows >= 10 and (steps == 1).mean() >= 0.9 and np.ptp(values) + 1 >= rows / kinds:
        return True  # It counts the rows, perhaps starting again with each class.
    named, span = is_named_as_identifier(name), np.ptp(values) + 1
    rises = (steps > 0).all() or (steps <= 0).sum() < kinds or _rises_in_each_class(values[:2000], classes[:2000])
    if span < 0.9 * rows or not (named or rises or span <= 3 * rows):
        return False
    different = len(np.unique(values))
    if different < 0.9 * rows:
        return False
    if named or (rows >= 12 and span <= 1.2 * different):
        return True
    if different < rows or rows < 30:
        return False
    # Sparse serial numbers rise with the rows, and start far from zero or keep a fixed step.
    return bool(span <= 3 * rows or (rises and (span < 0.05 * values.min() or span <= 10 * rows or not np.ptp(steps))))


def _rises_in_each_class(values: np.ndarray, classes: np.ndarray) -> bool:
    return all((np.diff(values[classes == kind]) > 0).all() for kind in np.unique(classes))

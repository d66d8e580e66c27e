"""Numbers and lists as a sentence has them."""

from collections.abc import Sequence

import numpy as np


def plain_number(value: float, digits: int = 4) -> str:
    """A number with that many significant digits, or with all of its whole ones, and never with an exponent."""
    if abs(value) >= 10**digits:
        return f"{value:,.0f}"
    return np.format_float_positional(value, precision=digits, fractional=False, trim="-")


def percent(share: float) -> str:
    """A share in whole percent, or with two digits where that would hide a small one."""
    return f"{100 * share:.2g}%" if 1e-6 < share < 0.095 else f"{share:.0%}"


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 fold`, `5 folds`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Sequence[str], most: int = 6) -> str:
    """`a, b and c`, cut short when there are many."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} others"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def sentences(*parts: str) -> str:
    """The parts that are not empty, as one text."""
    return " ".join(filter(None, parts))

"""A table before it has a format."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Entry:
    """One cell. `value` and `spread` keep the full precision, for CSV; `str` gives the cell as plain text."""

    text: str
    value: float = np.nan
    spread: float = np.nan
    mark: str = ""
    bold: bool = False

    @property
    def spread_text(self) -> str:
        return "" if np.isnan(self.spread) else f"{self.spread:.3f}"

    def __str__(self) -> str:
        return " ± ".join(filter(None, [self.text, self.spread_text])) + self.mark


@dataclass
class Table:
    """Rows of entries under a header. The first `labels` columns name a row; `footer` goes below a rule.

    In LaTeX, a table with more than `most_columns` columns of numbers continues in another.
    """

    title: str
    caption: str
    header: list[str]
    rows: list[list[Entry]]
    labels: int = 1
    footer: list[list[Entry]] = field(default_factory=list)
    most_columns: int = 7


def number(value: float, style: str = ".3f", bold: bool = False) -> Entry:
    """A number, or `n/a` for one that is undefined."""
    return Entry("n/a") if np.isnan(value) else Entry(format(value, style), value, bold=bold)


def p_value(p: float, bold: bool = False) -> Entry:
    """A p-value, which is never printed as zero."""
    return Entry("<0.0001", p, bold=bold) if p < 0.0001 else number(p, ".4f", bold)

"""The two kinds of table of a reproduction: claims with their verdicts, and scores."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from papers.study import Row, Study


class Claim(NamedTuple):
    """What a paper says, its figure, ours, and the share of the claim that holds."""

    text: str
    theirs: str
    ours: str
    held: float


def table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """A table whose first columns are text, and the others figures."""
    rule = ["---" if place < left else "--:" for place in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def claims(found: Iterable[Claim]) -> str:
    """A claim holds in full, in part if at least half of it does, or not."""
    rows = [
        [*claim[:3], "**Yes**" if claim.held >= 1 else "In part" if claim.held >= 0.5 else "**No**"] for claim in found
    ]
    return table(["Claim", "The paper", "Ours", "Holds?"], rows, left=4)


def scores(study: Study, title: str, rows: list[Row], tasks: list[str], names: list[str], mean: bool = True) -> str:
    """Methods down and tasks across, with one or more scores in a cell and the best of each in bold."""
    parts = []
    for score in names:
        means = study.means(rows, tasks, score)
        means = (means.assign(Mean=means.mean(axis="columns")) if mean else means).round(3)
        texts = means.map("{:.3f}".format)
        parts.append(texts.mask(means == means.max(), "**" + texts + "**"))
    cells = sum((" / " + part for part in parts[1:]), parts[0])
    return table([title, *cells.columns], [[name, *row] for name, row in cells.iterrows()])


def averages(study: Study, rows: list[Row], tasks: list[str], names: dict[str, str]) -> str:
    """Methods down and scores across, each a mean over the tasks."""
    means = [study.means(rows, tasks, score).mean(axis="columns") for score in names]
    return table(["Form", *names.values()], [[row.title, *(figures(of[row.title]) for of in means)] for row in rows])


def figures(*values: float, digits: int = 3) -> str:
    """Such as `0.969 / 0.970`."""
    return " / ".join(f"{value:.{digits}f}" for value in values)

"""The benchmark's two kinds of Markdown table: a row for each pair of timings, or a column for each size."""

import math
from collections.abc import Callable, Sequence

from benchmarks.measuring import Bench, Measured, Stopped
from benchmarks.tables import Shape

Case = Callable[[Shape], Measured]
PAIRS = "| Work | skewlab, s | GB | Against | Its time, s | Times as fast | Scores |\n|---|--:|--:|---|--:|--:|---|"
ENOUGH_TO_PROJECT = 1_000_000  # cells; in fewer, fixed costs hide the growth
NOTICEABLE = 0.25  # seconds behind the rival, which a cell then gives too
WORSE = 0.01  # of AUC
_headers = [""]


def printed_a_table() -> bool:
    """Whether any row has been printed."""
    return len(_headers) > 1


def _head(header: str) -> None:
    if header != _headers[-1]:
        _headers.append(header)
        print(f"\n{header}")


def pair(work: str, ours: Measured, against: str = "", theirs: Measured | None = None, scores: str = "") -> None:
    """Print one timing beside its rival's."""
    _head(PAIRS)
    rival = f"{against} | {theirs.seconds:.2f} | {theirs.seconds / ours.seconds:.1f}" if theirs else " | | "
    print(f"| {work} | {ours.seconds:.2f} | {ours.gigabytes:.2f} | {rival} | {scores} |", flush=True)


def by_size(bench: Bench, title: str, name: str, shapes: Sequence[Shape], ours: Case, theirs: Case | None) -> None:
    """Print a row: seconds, GB and times as fast as the rival at each size, and the growth with the rows.

    A size is left out if a smaller one shows that it would pass the limit. The growth is the exponent of the rows
    between the two longest narrow tables; † marks an AUC that is worse than the rival's.
    """
    if bench.only and name not in bench.only:
        return
    shapes = bench.shapes or shapes
    _head(f"| {title} | {' | '.join(map(str, shapes))} | Growth |\n|---|{'--:|' * (len(shapes) + 1)}")
    mine, rivals, cells = {}, {}, []
    for shape in shapes:
        found = _attempt(ours, shape, mine, bench.limit)
        if isinstance(found, str):
            cells.append(found)
            continue
        rival = theirs and _attempt(theirs, shape, rivals, bench.limit)
        cells.append(f"{_figure(found.seconds)} s, {found.gigabytes:.1f} GB{_beside(found, rival, bench.limit)}")
    narrow = [shape for shape in shapes if shape.columns == shapes[0].columns and mine.get(shape, math.inf) < math.inf]
    growth = ""
    if len(narrow) > 1:
        short, long = narrow[-2:]
        growth = f"{math.log(mine[long] / mine[short], long.rows / short.rows):.1f}"
    print(f"| `{name}` | {' | '.join(cells)} | {growth} |", flush=True)


def _attempt(case: Case, shape: Shape, times: dict[Shape, float], limit: float) -> Measured | str:
    for smaller, seconds in times.items():
        factor = shape.rows / smaller.rows * math.sqrt(shape.columns / smaller.columns)
        projected = seconds * (factor if smaller.rows * smaller.columns >= ENOUGH_TO_PROJECT else 1)
        if smaller.rows <= shape.rows and smaller.columns <= shape.columns and projected > limit:
            return ""
    try:
        measured = case(shape)
    except Stopped as reason:
        times[shape] = math.inf
        return str(reason)
    times[shape] = measured.seconds
    return measured


def _beside(ours: Measured, theirs: Measured | str | None, limit: float) -> str:
    if not isinstance(theirs, Measured):
        return f", **>{limit / ours.seconds:.1f}x**" if theirs else ""
    worse = ours.auc is not None and theirs.auc is not None and ours.auc < theirs.auc - WORSE
    behind = f" (+{gap:.1f} s)" if (gap := ours.seconds - theirs.seconds) >= NOTICEABLE else ""
    return f", **{theirs.seconds / ours.seconds:.1f}x**{'†' if worse else ''}{behind}"


def _figure(seconds: float) -> str:
    return f"{seconds:.{max(0, 1 - math.floor(math.log10(seconds)))}f}"

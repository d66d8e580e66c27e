"""What the terminal shows. Users' text is printed as it is, never as markup or as escape sequences."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from skewlab.cli.printable import printable
from skewlab.data.progress import listening
from skewlab.report.table import Entry

LOG_EVERY = 5  # the least seconds between lines of progress, where there is no terminal to draw a bar on
WIDE = 200  # columns, where there is no terminal to fit


def console(stderr: bool = False) -> Console:
    """A console on the present standard output or error."""
    plain = {"stderr": stderr, "markup": False, "highlight": False, "emoji": False}
    made = Console(**plain)  # type: ignore[arg-type]
    if not made.is_terminal:
        made.width = WIDE
    return made


def say(text: str, style: str = "", stderr: bool = False, copyable: bool = False) -> None:
    """Print a line. A terminal gets it broken between words, unless it holds a command or a path to copy."""
    screen = console(stderr)
    screen.print(Text(printable(text), style), soft_wrap=copyable or not screen.is_terminal)


def show_table(header: Sequence[str], rows: Iterable[Sequence[Any]], left: int, caption: str = "") -> None:
    """Print a table whose first `left` columns are text."""
    rows, screen = list(rows), console()
    for spreads in (True, False):  # a narrow terminal gets the means alone
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
        for index, name in enumerate(header):
            table.add_column(Text(printable(name)), justify="left" if index < left else "right", overflow="fold")
        for row in rows:
            table.add_row(*(_text(cell, spreads) for cell in row))
        if screen.measure(table, options=screen.options.update(width=10_000)).maximum <= screen.width:
            break
        caption = caption.replace(" ± standard deviation", "")
    screen.print(table)
    if caption:
        say(caption, "dim")


def _text(cell: Any, spread: bool) -> Text:
    if not isinstance(cell, Entry):
        return Text(printable(str(cell)))
    shown = cell if spread else replace(cell, spread=math.nan)
    return Text(printable(str(shown)), "bold green" if cell.bold else "")


@contextmanager
def progress(rows: Mapping[str, int]) -> Iterator[Callable[[str], None]]:
    """One display for a sweep, with the time left and the epochs of the fit in this process.

    `rows` has the size of each fit's table, by the fit's key. The time left goes by those, since the largest tables
    come first. Gives the function to call with the key of each fit that ends.
    """
    screen, total = console(stderr=True), len(rows)
    columns = [
        TextColumn("{task.description}"),
        BarColumn(),
        TextColumn("{task.fields[count]}", "progress.download"),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    ]
    quiet = not screen.is_terminal or not total
    done, first_rows, first_done, logged = 0, 0, 0.0, 0.0
    with Progress(*columns, console=screen, transient=True, disable=quiet, speed_estimate_period=3600) as bars:
        fits = bars.add_task("fits", total=sum(rows.values()), count=f"0/{total}")
        steps = bars.add_task("", visible=False, count="")

        def show_step(what: str, step: int, of: int) -> None:
            completed = min(step, of - 0.001)
            bars.update(steps, description=what, completed=completed, total=of, visible=True, count=f"{step}/{of}")

        def advance(key: str) -> None:
            nonlocal done, first_rows, first_done, logged
            now, done = time.monotonic(), done + 1
            bars.update(fits, advance=rows[key], count=f"{done}/{total}")
            if done == 1:  # its time includes the workers' start, and would not tell the time left
                first_rows, first_done, logged = rows[key], now, now
            elif quiet and now - logged > max(LOG_EVERY, (now - first_done) / 10) and done < total:
                logged, bar = now, bars.tasks[0]
                seconds_left = (now - first_done) * (bar.remaining or 0) / (bar.completed - first_rows)
                say(f"{done:,} of {total:,} fits, about {seconds_left:,.0f} s left", stderr=True)

        with listening(show_step):
            yield advance

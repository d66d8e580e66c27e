"""The look of the figures, their layout, and their files.

Panels are placed in inches by arithmetic: matplotlib's own layout engines draw a figure several times over.
"""

import base64
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator

from skewlab.report.formats import one_line

WIDTH = 9.6
INCHES_A_LETTER = 0.068
PIXELS_AN_INCH = 110
INK, FAINT = "#1f2933", "#9aa5b1"
COLORS = ["#1f6fb2", "#e0711a", "#2a9d6f", "#c23b4b", "#7d5bb5", "#8c6239", "#d670b5", "#56616b", "#a8a520", "#2bb3c9"]
# DejaVu Sans comes with matplotlib, but has no Chinese, Japanese or Korean.
_EAST_ASIAN = ["Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Microsoft YaHei", "Arial Unicode MS"]
_STYLE = {
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "skewlab",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "axes.titlesize": 9,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.unicode_minus": False,  # a second subset of the font would be embedded for that one sign
    "axes.prop_cycle": f"cycler(color={COLORS})",
    "lines.linewidth": 1.4,
    "grid.color": "#e9edf1",
    "legend.frameon": False,
    **dict.fromkeys(["xtick.color", "ytick.color"], FAINT),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
}


@dataclass
class Chart:
    """A figure, the stem of its PDF's name, and the words that go with it.

    Where several data sets have a figure of one name, each is a `page` of one PDF, which embeds its font only once.
    """

    name: str
    caption: str
    figure: Figure
    page: int = 0

    @property
    def file(self) -> str:
        return f"figures/{self.name}.pdf"

    @property
    def pixels(self) -> int:
        return round(self.figure.get_figwidth() * PIXELS_AN_INCH)

    def data_url(self) -> str:
        """The figure as SVG, to be the source of an image; there its styles and ids cannot touch the page."""
        file = io.BytesIO()
        self.figure.savefig(file, format="svg", metadata={"Date": None})
        return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()


def pdf(charts: Sequence[Chart]) -> bytes:
    """A PDF with a page for each chart."""
    file = io.BytesIO()
    with PdfPages(file, metadata={"CreationDate": None}) as pages:
        for chart in charts:
            pages.savefig(chart.figure)
    return file.getvalue()


def add_heading(chart: Chart, heading: str) -> None:
    """Name a chart's data set in its top left corner."""
    top = 1 - 0.02 / chart.figure.get_figheight()
    chart.figure.text(0.005, top, short(heading), va="top", color="#5b6773", size=7.5)


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are made and saved inside this block, whatever the user's matplotlibrc says."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["sans-serif", *(name for name in _EAST_ASIAN if name in installed)]
    with matplotlib.style.context(["default", {**_STYLE, "font.family": fonts}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from")  # the page's text is set by the browser
        yield


def short(text: object, most: int = 40) -> str:
    """Text that fits a figure. The middle goes, since names tend to differ at their ends."""
    line = one_line(str(text))
    return line if len(line) <= most else f"{line[: most // 2]}…{line[len(line) - (most - 1) // 2 :]}"


def text_width(texts: Sequence[str]) -> float:
    """About how many inches the longest text takes; East Asian characters are twice as wide as others."""
    return INCHES_A_LETTER * max(sum(1 + (letter > "\u2e7f") for letter in text) for text in texts)


class Sheet:
    """A figure with panels in rows, and room below for a legend.

    Parameters
    ----------
    size
        The width and height of a panel, without its margins.
    left, gap, right, below
        The margins before, between and after the columns, and below each row.
    keys
        The texts of the legend.
    """

    def __init__(
        self,
        panels: int,
        columns: int,
        size: tuple[float, float],
        left: float = 0.65,
        gap: float = 0.75,
        right: float = 0.2,
        below: float = 0.5,
        keys: Sequence[str] = (),
    ) -> None:
        columns, above = min(columns, panels), 0.4
        width = left + columns * size[0] + (columns - 1) * gap + right
        self._size, self._keys = size, keys
        self._key_columns = max(1, min(len(keys), int(width / (text_width(keys) + 0.65)))) if keys else 1
        height = math.ceil(panels / columns) * (above + size[1] + below)
        if keys:
            height += 0.19 * math.ceil(len(keys) / self._key_columns) + 0.12
        self.figure = Figure(figsize=(width, height))
        self.panels: list[Axes] = []
        for index in range(panels):
            down, across = divmod(index, columns)
            x, y = left + across * (size[0] + gap), height - (down + 1) * (above + size[1]) - down * below
            self.panels.append(self.figure.add_axes((x / width, y / height, size[0] / width, size[1] / height)))

    def label(self, axes: Axes, title: str, x: str = "", y: str = "", whole_x: bool = False) -> None:
        """Give a panel its words, a grid, and few ticks."""
        axes.set_title(short(title, int(self._size[0] / INCHES_A_LETTER) + 2))
        axes.set(xlabel=x, ylabel=y)
        axes.xaxis.set_label_coords(0.5, -0.28 / self._size[1])
        axes.yaxis.set_label_coords(-0.47 / self._size[0], 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole_x))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(True)

    def legend(self, handles: Sequence[Artist]) -> None:
        """Draw the legend, with a handle for each of `keys`."""
        self.figure.legend(handles, self._keys, loc="lower center", ncols=self._key_columns, borderaxespad=0.2)


def name_rows(axes: Axes, names: Sequence[str], written: bool = True) -> None:
    """Write a name to the left of each whole y, from the top down; cheaper than ticks."""
    axes.set(yticks=[], ylim=(len(names) - 0.4, -0.6))
    for index, name in enumerate(names if written else []):
        axes.text(-0.02, index, name, transform=axes.get_yaxis_transform(), ha="right", va="center")


def color(index: int) -> str:
    return COLORS[index % len(COLORS)]

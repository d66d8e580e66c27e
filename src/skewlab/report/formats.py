"""Write a table as Markdown, LaTeX or CSV, with users' text kept as text."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import pandas as pd

from skewlab.report.table import Entry, Table

MOST_ROWS = 45  # what fits on a page of an article
MAX_PENDING_FLOATS = 16  # LaTeX stops if many more tables wait for a page

_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi"
_GREEK += " chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_LATEX = {
    **{letter: f"$\\{name}$" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},  # after \\ these would be read as its argument
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"{}\`{}",
    "±": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{EN DASH}": r"\textendash{}",
    "²": r"\textsuperscript{2}",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"$\mathsection$",
}
_LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_LATEX_HEAD = "% Needs \\usepackage{booktabs}. With \\usepackage{graphicx}, a wide table shrinks to the line.\n"
_LATEX_TABLE = r"""\begin{table}[htbp]
\centering
\caption{%s}
\smallskip\footnotesize\setlength{\tabcolsep}{4pt}\providecommand{\resizebox}[3]{#3}
\sbox0{\begin{tabular}{%s}
\toprule
%s
\bottomrule
\end{tabular}}
\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi
\end{table}
"""


def one_line(text: str) -> str:
    """Text without line breaks or other control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+", " ", text)


def markdown(tables: Sequence[Table]) -> str:
    """Each table under its title, with its caption below."""
    parts = []
    for table in tables:
        rule = [":--" if index < table.labels else "--:" for index in range(len(table.header))]
        rows = [[_markdown_entry(entry) for entry in row] for row in table.rows + table.footer]
        lines = ["| " + " | ".join(row) + " |" for row in [list(map(_markdown_text, table.header)), rule, *rows]]
        parts += [f"## {_markdown_text(table.title)}", "\n".join(lines), _markdown_text(table.caption)]
    return "\n\n".join(parts) + "\n"


def latex(tables: Sequence[Table], label: str) -> str:
    """booktabs tables to `\\input`. One that is too long or too wide for a page continues in further ones.

    The first is `\\ref{tab:LABEL}`.
    """
    parts: list[str] = []
    for table in tables:
        caption = _latex_text(table.caption)
        for columns in _even_parts(range(table.labels, len(table.header)), table.most_columns):
            for rows in _even_parts(range(len(table.rows) + len(table.footer)), MOST_ROWS):
                if not parts:
                    caption += rf"\label{{tab:{label}}}"
                parts.append(_latex_table(table, caption, rows, [*range(table.labels), *columns]))
                caption = _latex_text(f"{table.title}, continued.")
                if len(parts) % MAX_PENDING_FLOATS == 0:
                    parts[-1] += "\\clearpage\n"
    return _LATEX_HEAD + "".join(parts)


def frame(table: Table) -> pd.DataFrame:
    """The table with its numbers in full, and spreads and marks in columns of their own."""
    names, columns = [], []
    for index, name in enumerate(table.header):
        entries = [row[index] for row in table.rows + table.footer]
        names.append(name)
        columns.append([entry.text if math.isnan(entry.value) else entry.value for entry in entries])
        if any(entry.spread_text for entry in entries):
            names.append(f"{name} std")
            columns.append([entry.spread for entry in entries])
        if any(entry.mark for entry in entries):
            names.append(f"{name} mark")
            columns.append([entry.mark for entry in entries])
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")


@lru_cache(maxsize=4096)
def _markdown_text(text: str) -> str:
    # An underscore between two letters or digits is no emphasis, and most names have one.
    escaped = re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _markdown_entry(entry: Entry) -> str:
    return _entry(entry, _markdown_text, " ± ", "**%s**") + entry.mark


@lru_cache(maxsize=4096)
def _latex_text(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(text))))
    return re.sub(r"-(?=-)", "-{}", escaped)


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    latin = character < "\u0180" and letter.isascii() and set(accents) <= set(_LATEX_ACCENTS)
    if latin or character in "ßæÆøØłŁœŒ":
        return character
    # XeLaTeX and LuaLaTeX set any character; pdfLaTeX would stop at this one, so it gets the code point.
    return rf"\ifdefined\Umathcode {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def _latex_entry(entry: Entry) -> str:
    mark = rf"\textsuperscript{{{_latex_text(entry.mark)}}}" if entry.mark else ""
    return _entry(entry, _latex_text, r" $\pm$ ", r"\textbf{%s}") + mark


def _latex_table(table: Table, caption: str, rows: range, columns: list[int]) -> str:
    def lines(entries: list[list[Entry]]) -> str:
        return "\n".join(" & ".join(_latex_entry(row[index]) for index in columns) + r" \\" for row in entries)

    footer = [table.footer[row - len(table.rows)] for row in rows if row >= len(table.rows)]
    blocks = [[list(map(Entry, table.header))], table.rows[rows.start : rows.stop], footer]
    alignment = "".join("l" if index < table.labels else "c" for index in columns)
    return _LATEX_TABLE % (caption, alignment, "\n\\midrule\n".join(map(lines, filter(None, blocks))))


def _entry(entry: Entry, escape: Callable[[str], str], plus_minus: str, bold: str) -> str:
    text = plus_minus.join(filter(None, [escape(entry.text), entry.spread_text]))
    return bold % text if entry.bold else text


def _even_parts(positions: range, most: int) -> list[range]:
    parts = max(1, math.ceil(len(positions) / most))
    return [positions[len(positions) * part // parts : len(positions) * (part + 1) // parts] for part in range(parts)]

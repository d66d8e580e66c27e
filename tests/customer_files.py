"""One table of customers, saved in the ways that people save it."""

import bz2
import gzip
import io
import lzma
import unicodedata
import zipfile
from pathlib import Path

import pandas as pd

FILES = Path(__file__).parent / "files/samples"
CLEAN = (FILES / "customers.csv").read_text(encoding="utf-8")
HEADER, *LINES = CLEAN.splitlines()
FRAME = pd.read_csv(FILES / "customers.csv", parse_dates=["joined"])
EXPECTED = FRAME.drop(columns="churn").astype({"age": float, "city": "category", "joined": "datetime64[us]"})


def lines(*rows):
    return "\n".join(rows) + "\n"


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(**members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def workbook(**sheets):
    def write(buffer):
        with pd.ExcelWriter(buffer, engine="openpyxl") as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)

    return written(write)


def quoted(separator, quote='"', gap='""'):
    return [separator.join(f"{quote}{cell}{quote}" if cell else gap for cell in line.split(",")) for line in LINES]


ARFF = lines(
    "% made up",
    "@RELATION customers",
    "@attribute 'age' numeric",
    "@attribute income real",
    "@attribute city {Zürich,'São Paulo','New York',Montréal}",
    '@attribute joined date "yyyy-MM-dd"',
    "@attribute churn {yes,no}",
    "@DATA",
    *quoted(",", "'", "?"),
)
KEEL = lines(
    "@relation customers",
    "@attribute age integer [23, 62]",
    "@attribute income real[1200.25,87000.75]",
    "@attribute city{Zürich, São Paulo, New York, Montréal}",
    "@attribute joined date",
    "@attribute churn {yes, no}",
    "@inputs age, income, city, joined",
    "@outputs churn",
    "@data",
    *(line.replace(",,", ",<null>,").replace(",", ", ") for line in LINES),
)
JSON_LINES = FRAME.astype({"joined": str}).to_json(orient="records", lines=True, force_ascii=False)
SAME = {
    "csv": CLEAN,
    "tsv": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "runs of spaces": lines(HEADER.replace(",", "   "), *(f"  {line} " for line in quoted("  "))),
    "gz": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "bz2 at level 1": bz2.compress(CLEAN.encode(), 1),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(**{"a/b.csv": CLEAN, "__MACOSX/a/._b.csv": "x", "README.txt": "about"}),
    "xlsx": workbook(About=pd.DataFrame({"a": ["churn", "age"], "b": ["left", "years"]}), Data=FRAME),
    "xlsx in a zip": zipped(**{"b.xlsx": workbook(Data=FRAME)}),
    "xls": (FILES / "customers.xls").read_bytes(),
    "parquet": written(FRAME.astype({"city": "category", "income": "float32"}).set_axis([5, 3] * 4).to_parquet),
    "feather": written(FRAME.to_feather),
    "json lines": JSON_LINES,
    "json lines in utf-16": JSON_LINES.replace("\n", "\r\n").encode("utf-16"),
    "json lines with a word for a gap": JSON_LINES.replace("null", '"N/A"').encode("utf-8-sig"),
    "json lines in a zip": zipped(**{"b.json": JSON_LINES}),
    "stata": written(lambda buffer: FRAME.astype({"churn": "category"}).to_stata(buffer, write_index=False)),
    "stata 14, packed": gzip.compress(written(lambda buffer: FRAME.to_stata(buffer, write_index=False, version=118))),
    "sas": (FILES / "customers.sas7bdat.gz").read_bytes(),
    "arff": ARFF,
    "keel": KEEL,
    "arff with comments": ARFF.replace("\n", " % it's 5%, or so\n"),
    "arff with tabs": ARFF.replace("','", "'\t'").replace(",?,", "\t?\t"),
    "arff with weights": ARFF.replace("'no'\n", "'no', {2.5}\n"),
    "no-break spaces": lines(HEADER, *(line.replace(" ", "\u00a0").replace(",", "\u00a0,") for line in LINES)),
    "full width": lines(HEADER, *LINES).translate({ord(c): ord(c) + 0xFEE0 for c in "0123456789.-Z"}),
    "footnotes": lines(HEADER, *LINES, "", "Source: a bank, in 2024", "* provisional", "(8 rows)"),
    "padded footnotes": lines(HEADER, *LINES, ",,,,", "Exported by hand,,,,", "* provisional,,,,"),
    "total and footnote": lines(HEADER, *LINES, "Total,281303.5,,,3", "All amounts in francs"),
    "footnote in a workbook": workbook(Data=pd.concat([FRAME, pd.DataFrame({"age": ["Source: a bank"]})])),
    "remark in an unnamed column": lines(HEADER + ",", LINES[0] + ",checked", *(line + "," for line in LINES[1:])),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "byte-order mark and quotes": lines('"' + HEADER.replace(",", '","') + '"', *quoted(",")).encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line ending": CLEAN.rstrip(),
    "spaces round cells": CLEAN.replace(",", " , "),
    "spaces before quotes": lines(HEADER, *quoted(", ")),
    "blank rows": lines("", HEADER, "", *LINES[:3], "  ", ",,,,", ",,", *LINES[3:], " , , , , ", ""),
    "title": lines("Customers", "", HEADER, *LINES),
    "titles with commas": lines("Customers, March, final", "Exported:,2024-03-01", HEADER, *LINES),
    "padded title": lines("churn,,,,", ",,,,", HEADER, *LINES),
    "comments": lines("# made, on, a, Monday", "# by hand", HEADER, *LINES),
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on data": lines(HEADER, *(line + "," for line in LINES)),
    "trailing separator on the header": lines(HEADER + ",", *LINES),
    "trailing separator on one row": lines(HEADER, *LINES[:5], LINES[5] + ",,", *LINES[6:]),
    "leading separators": lines(*("," + line for line in [HEADER, *LINES])),
    "groups above the header": lines("person,person,place,time,outcome", HEADER, *LINES),
    "merged groups above the header": lines("person,,place,,outcome", HEADER, *LINES),
    "units": lines(HEADER, "years,USD,,date,", *LINES),
    "row names as R writes them": lines(HEADER, *(f"{at},{line}" for at, line in enumerate(LINES, 1))),
    "pandas' index": FRAME.to_csv(),
    "totals": lines(HEADER, *LINES, "Total,281303.5,,,"),
    "all at once": (FILES / "customers_german.csv").read_bytes(),
}

"""A file that is broken, of another format or too large is refused with the reason."""

import gzip
import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from customer_files import ARFF, CLEAN, FRAME, HEADER, JSON_LINES, LINES, SAME, lines, workbook, written, zipped
from scipy.io import savemat

from skewlab.data.errors import Refusal
from skewlab.files import cells


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n ,\n", "is empty"),
        (lines(HEADER), "no data rows"),
        (CLEAN.replace("city", "churn"), '2 columns named "churn"'),
        (CLEAN.replace("churn", "Churned"), 'no column "churn". Did you mean "Churned"'),
        (CLEAN.replace("churn", "Churn").replace("city", "CHURN"), 'no column "churn"'),
        (lines(HEADER, *LINES[:4], "1,2,no", *LINES[4:]), "Line 6 .* 3 cells where the table has 5"),
        (lines(HEADER, *LINES[:4], LINES[4] + ",x", *LINES[5:]), "Line 6 .* 6 cells"),
        (lines(HEADER, "1,2,no", *LINES), "Line 2 .* 3 cells"),
        (lines(HEADER, *LINES, "41,520"), "Line 10 .* 2 cells"),
        ("who,x,churn\nC1,2,no\nC2,3,yes\nC3,4,no\nC4,5", "Line 5 .* 2 cells"),
        (lines(HEADER, *LINES[:4], "Source: a bank", *LINES[4:]), "Line 6 .* 1 cells"),
        (ARFF.replace("'yes'", "'maybe'"), 'header does not list: "maybe"'),
        ("x,churn\n1.5,2,no\n2.5,3,yes\n", "Line 2 .* 3 cells"),
        (workbook(Empty=pd.DataFrame()), "is empty"),
        (CLEAN.replace("21,no", '21,"no'), "quote .* not closed"),
        (bytes(range(256)), "not a table"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot be read"),
        (SAME["parquet"][:-20], "cannot be read"),
        (JSON_LINES[:-20], "cannot be read as JSON lines"),
        (SAME["stata"][:300], "cannot be read as Stata"),
        (gzip.decompress(SAME["sas"])[:2000], "cannot be read as SAS"),
        ("1 2:0.5 1:3\n0 1:2\n", "cannot be read as libsvm"),
        ("1 1:0.5 2000000000:3\n0 1:2\n", "the limit is 50,000"),
        (SAME["xls"][:600], "cannot be opened"),
        (zipped(**{"a.csv": CLEAN, "b.csv": CLEAN}), r"2 tables \(a.csv, b.csv\)"),
        (workbook(March=FRAME, April=FRAME), "March, April. Set dataset.sheet"),
        (ARFF.replace("@DATA", ""), "@data"),
        ("churn\nyes\nno\n", "only one column"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "file",
)
def test_refusals_name_the_cause(load, content, message):
    with pytest.raises(Refusal, match=message):
        load(content, target="churn")


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        FRAME.astype(str).to_sql("customers", connection)
        return connection.serialize()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (database(), "SQLite"),
        (pickle.dumps(FRAME), "pickle"),
        (written(lambda buffer: np.save(buffer, np.eye(3))), "NumPy"),
        (written(lambda buffer: np.savez(buffer, X=np.eye(3), y=np.ones(3))), "NumPy"),
        (written(lambda buffer: savemat(buffer, {"X": np.eye(3)})), "MATLAB"),
        (pa.compress(CLEAN.encode(), "zstd", asbytes=True), "zstd"),
        (zipped(**{"survey.sav": b"$FL2@(#) SPSS DATA FILE"}), "SPSS"),
        (gzip.compress(b"X\n\0\0\0\3"), "R data"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        *((FRAME[["age", "churn"]].to_json(orient=way), "plain JSON") for way in ("records", "columns", "split")),
        (FRAME[["age", "churn"]].to_json(indent=2), "plain JSON"),
        (FRAME.to_html(), "XML or HTML"),
        (FRAME.to_xml(parser="etree"), "XML or HTML"),
    ],
    ids=lambda value: value if len(value) < 12 else "file",
)
def test_another_format_is_refused_by_its_name(load, content, name):
    with pytest.raises(Refusal, match=f"table.csv .*{name}.*CSV"):
        load(content, target="last")


@pytest.mark.parametrize("sparse", [True, False])
def test_a_small_file_of_too_many_cells_is_refused_before_any_row_is_parsed(load, monkeypatch, sparse):
    monkeypatch.setattr(cells, "MAX_CELLS", 10_000)
    names = [*(f"x{n}" for n in range(99)), "y"]
    if sparse:
        content = lines(
            "@relation r", *(f"@attribute {name} numeric" for name in names), "@data", "{oops}", *["{}"] * 200
        )
    else:
        content = gzip.compress(lines(",".join(names), "1,2", *[",".join("1" * 100)] * 200).encode())
    with pytest.raises(Refusal, match="201 rows or more of 100 columns"):
        load(content)


def test_too_many_columns_are_refused(load):
    with pytest.raises(Refusal, match="50,001 columns; the limit is 50,000"):
        load("y" + ",x" * 50_000 + "\n" + ("1" + ",2" * 50_000 + "\n") * 2)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_many_cells_are_refused_before_the_rest_is_read(load, monkeypatch, pack):
    monkeypatch.setattr(cells, "MAX_CELLS", 1000)
    with pytest.raises(Refusal, match=r"limit is 1,000 cells.* 500 rows"):
        load(pack(b"x,y\n" + b"1,a\n2,b\n" * 300_000 + b"a ragged row\n"))

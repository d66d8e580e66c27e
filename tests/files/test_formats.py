"""One table, saved in the ways that people save it, reads the same."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import unicodedata
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.io import savemat

from skewlab.data.errors import Refusal
from skewlab.files import cells
from skewlab.files.formats import dataset_files
from skewlab.runs.loading import load_dataset

FILES = Path(__file__).parent / "samples"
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


@pytest.mark.parametrize("way", SAME)
def test_the_same_table_saved_another_way(load, way):
    dataset = load(SAME[way], target="churn")
    pd.testing.assert_frame_equal(dataset.features, EXPECTED)
    assert dataset.labels.tolist() == FRAME["churn"].tolist()
    assert dataset.checksum == load(CLEAN, target="churn").checksum


def test_the_checksum_follows_the_content(load):
    changes = [("", ""), ("34,", "35,"), ("Zürich", "Bern"), ("15,no", "15,yes"), ("01-15", "01-16"), ("age", "old")]
    assert len({load(CLEAN.replace(*change), target="churn").checksum for change in changes}) == len(changes)


def test_gbk_and_names_with_odd_characters(load):
    text = "年龄,城市 (市),是否流失\n" + "34,北京,否\n51,上海,是\n29,广州,否\n" * 4
    dataset = load(text.encode("gbk"), name="客户 [1], é.csv", target="是否流失", categorical=["城市 (市)"])
    assert (dataset.name, dataset.family, dataset.positive) == ("客户 [1], é", "客户 [1], é", "是")
    assert "read as gb18030" in dataset.notes[0]
    assert dataset.features["城市 (市)"].tolist()[:3] == ["北京", "上海", "广州"]


@pytest.mark.parametrize(("word", "encoding"), [("Größe", "cp1252"), ("€", "utf-8"), ("Ω", "utf-16")])
def test_one_foreign_word_among_many_plain_rows(load, word, encoding):
    plain = "1.5,Bern,a\n2.5,Rome,b\n" * 777
    text = f"x,city,y\n{plain}3.5,{word},a\n{plain}{plain}"
    assert set(load(text.encode(encoding)).features["city"]) == {"Bern", "Rome", word}


def test_an_accent_and_a_stray_separator_far_down_a_long_file(load):
    text = "x,city,y\n" + "1.5,Bern,a\n\n2.5,Rome,b\n" * 60_000 + "3.5,Zürich,a,\n4.5,Montréal,b\n"
    features = load(text.encode("cp1252")).features
    assert len(features) == 120_002
    assert features.tail(3).to_numpy().tolist() == [[2.5, "Rome"], [3.5, "Zürich"], [4.5, "Montréal"]]


@pytest.mark.parametrize(
    "text",
    [
        lines(*LINES),
        "1.5,2,rare\n" + "2.5,3,common\n3.5,1,common\n" * 5,
        ">20,10+,rare\n" + "2.5,3,common\n3.5,1,common\n" * 5,
        "low,big,a\nlow,small,b\nhigh,big,a\nhigh,small,a\n",
        " 1.5   2 0\n11.5  12 1\n 3.5   2 0\n",
        "1,5;2,25;0\n2,5;3,75;1\n3,5;1,25;0\n",
        "1.5,,,,a\n" + "2.5,3,4,5,b\n3.5,1,1,1,a\n" * 3,
    ],
)
def test_without_a_header_the_first_row_stays_data(load, text):
    dataset = load(text, target="last")
    assert len(dataset.features) == len(text.splitlines())
    assert dataset.features.columns[0] == "column_1"
    assert "no header" in dataset.notes[0]


@pytest.mark.parametrize("header", ["0,1,2,label", "2019,2020,2021,label", "a,2020,2021,label"])
def test_a_header_of_numbers(load, header):
    dataset = load(lines(header, *["5,3,8,a", "1,9,2,b"] * 3), target="last")
    assert (dataset.target, len(dataset.features)) == ("label", 6)


def test_the_header_and_the_separator_can_be_stated(load):
    text = "7:3:9\n" + "5:3:0\n1:9:1\n" * 3
    assert load(text, target="9", header=True, separator=":").features.columns.tolist() == ["7", "3"]
    assert len(load("x,y\nu,v\n1,a\n2,b\n1,a\n", header=2).features) == 3
    assert len(load("a,b\nc,d\nx,y\n1,a\n2,b\n1,a\n", skip="2").features) == 3


def test_a_unit_over_a_single_column_is_refused_with_the_option(load):
    with pytest.raises(Refusal, match=r"dataset\.header=2"):
        load("x,y\nkg,label\n1.5,a\n2.5,b\n3.5,a\n4.5,b\n")


def test_a_header_repeated_by_joining_files_is_left_out(load):
    dataset = load(CLEAN + CLEAN, target="churn")
    assert dataset.features["age"].tolist() == FRAME["age"].tolist() * 2


def test_a_cell_may_hold_separators_and_line_breaks(load):
    dataset = load('x,note,y\n1,"a, b\nc",u\n2,"say ""hi""",v\n3,5" nail,u\n')
    assert dataset.features["note"].tolist() == ["a, b\nc", 'say "hi"', '5" nail']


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


def test_a_column_may_be_named_in_another_letter_case(load):
    text = 'Last,Age,"Size, m2",Shop,Churn\n' + "u,30,5,p,a\nv,40,6,q,b\n" * 2
    dataset = load(text, target="CHURN", drop="age,size, M2", aside=["shop"])
    assert (dataset.target, list(dataset.features), list(dataset.aside)) == ("Churn", ["Last"], ["Shop"])
    assert load(text, target="last").target == "Churn"
    assert load(workbook(Notes=FRAME.drop(columns="churn"), Data=FRAME), target="Churn").target == "churn"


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


@pytest.mark.parametrize(
    "first", ["<DATE>,<OPEN>,<UP>", "[id],[size],[y]", "{a},b,y", "2024-01-01 12:30,2,a", "1 12:30,2,a", "FEA1,FEA2,y"]
)
def test_a_csv_that_starts_like_another_format(load, first):
    assert len(load(lines(first, *["u,1,a", "v,2,b"] * 3), target="last", categorical="1").schema["names"]) == 3


def test_a_sas_transport_file_keeps_its_zeros_and_its_last_row(load):
    dataset = load((FILES / "visits.xpt").read_bytes())
    np.testing.assert_array_equal(dataset.features["visits"], [0, 2.5, np.nan, 0])
    assert dataset.labels.tolist() == ["a", "b", "a", "b"]


@pytest.mark.parametrize("pack", [bytes, bz2.compress])
def test_libsvm(load, pack):
    dataset = load(pack(b"# made up\n-1\n+1 1:0.5 3:2e1 # a remark\n-1 qid:3 2:-1.5\n"), target=None)
    assert dataset.features.to_dict("list") == {
        "feature_1": [0, 0.5, 0], "feature_2": [0, 0, -1.5], "feature_3": [0, 20, 0]
    }  # fmt: skip
    assert (dataset.target, dataset.labels.tolist(), dataset.published) == ("label", ["-1", "1", "-1"], False)


def test_a_sheet_can_be_named(load):
    book = workbook(March=FRAME, April=FRAME.head(5))
    assert len(load(book, target="churn", sheet="April").features) == 5
    with pytest.raises(Refusal, match='Did you mean "April"'):
        load(book, target="churn", sheet="Apirl")


def test_arff_and_keel_name_their_own_target(load):
    assert load(ARFF, target=None).target == "churn"
    assert load(KEEL.replace("@outputs churn", "@output city"), target=None).target == "city"
    assert 'names "churn" as its output' in load(KEEL, target="city").notes[0]
    with pytest.raises(Refusal, match=r"Set dataset\.target.*age, income"):
        load(CLEAN, target=None)


def test_sparse_arff_rows_and_declared_categories(load):
    head = "@relation r\n@attribute x numeric\n@attribute k {5,6}\n@attribute y {a,'b c'}\n@data\n"
    dataset = load(head + "{0 2.5, 2 'b c'}\n{1 6}\n{}\n")
    assert dataset.features.to_numpy().tolist() == [[2.5, "5"], [0, "6"], [0, "5"]]
    assert dataset.labels.tolist() == ["b c", "a", "a"]


def test_what_an_arff_header_declares_is_final(load):
    declarations = [
        "amount REAL",
        "n integer",
        "code string",
        "k {Male,MALE,null}",
        "day date dd/MM/yyyy",
        "y {a,A,NA}",
    ]
    rows = [
        f"00{n}0,{n},{n % 2},{['Male', 'MALE', 'null'][n % 3]},01/02/2024,{['a', 'A', 'NA'][n % 3]}" for n in range(12)
    ]
    dataset = load(lines("@relation r", *(f"@attribute {text}" for text in declarations), "@data", *rows))
    assert dataset.features.iloc[2].tolist() == [20, 2, "0", "null", pd.Timestamp("2024-02-01")]
    assert dataset.features["k"].nunique() == 3
    assert dataset.labels[:3].tolist() == ["a", "A", "NA"]


def test_a_remark_and_a_footnote_far_down_a_long_file(load):
    rows = ["Bern,1.5,a,", "New York,2.5,b,"] * 50_000
    dataset = load(lines("city,x,y,", *rows, "Rome,3.5,a,checked", "Total,200003.5,,", "Made by the office of figures"))
    assert dataset.features.shape == (100_001, 2)
    assert len(dataset.notes) == 3


def test_a_last_row_that_only_looks_like_a_total_is_data(load):
    for word in ("Total", "Average", "Total Recall"):
        assert len(load(lines("film,kind,y", *["Up,u,a", "Her,v,b"] * 3, f"{word},u,a")).features) == 7


def test_a_path_means_a_file_a_folder_or_a_pattern(save, tmp_path):
    second, first, odd = save(CLEAN, "b.csv"), save(CLEAN, "a.csv"), save(CLEAN, "c[1].dat")
    save("about", "README.md"), save("", ".hidden.csv")
    assert dataset_files(str(tmp_path)) == [first, second, odd]
    assert dataset_files(str(tmp_path / "*.csv")) == [first, second]
    assert dataset_files(str(odd)) == [odd]
    with pytest.raises(Refusal, match=r'no file .*Did you mean "a\.csv"'):
        dataset_files(str(tmp_path / "a.cvs"))
    for suffix in ("jsonl", "svm", "dta", "sas7bdat", "xpt"):
        assert save("", f"d.{suffix}") in dataset_files(str(tmp_path))
    with pytest.raises(Refusal, match="means 8 files"):
        load_dataset({"path": str(tmp_path), "target": "churn"})


def test_a_wide_table(load):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5000)).round(3)).add_prefix("g")
    pd.testing.assert_frame_equal(load(frame.assign(y=[0, 1] * 10).to_csv(index=False)).features, frame)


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

"""Numbers, dates, categories and identifiers."""

import numpy as np
import pandas as pd
import pytest

from skewlab.columns.describing import column_table
from skewlab.data.errors import Refusal

NAN = np.nan
MEASURES = [f"{value:.1f}" for value in np.linspace(0.5, 90, 40)]
DIAGNOSES = [*map(str, range(400, 440)), "250", "250.0", "250.00", "250.01", "250.10", "250.1", "V58", "E909"]
YEARS_OR_SOME = [*map(str, range(12)), "0.5", *["some"] * 15]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "?", "N/A", "<null>", "#DIV/0!", "", " ", "NULL", "-", "n/A", "2"], [1.5, *[NAN] * 9, 2]),
        (["1,234.5", "12", "-1,000,000"], [1234.5, 12, -1e6]),
        (["1.234,5", "12", "0,5"], [1234.5, 12, 0.5]),
        (["1 234,5", "1\u00a0000", "3"], [1234.5, 1000, 3]),
        (["1'234.5", "12,34,567", "3"], [1234.5, 1234567, 3]),
        (["12%", "0.7 %", "-3%", "0"], [0.12, 0.007, -0.03, 0]),
        (["$40", "-$1,200", "($3)", "$-4", "5"], [40, -1200, -3, -4, 5]),
        (["40,50 €", "3 €", "-1,20 €"], [40.5, 3, -1.2]),
        (["\u22123", "+4", "1e3", "5-", "\u22121E-2"], [-3, 4, 1000, -5, -0.01]),
        (["inf", "-Infinity", "1"], [np.inf, -np.inf, 1]),
        (["70 kg", "82.5 kg", "64 kg"], [70, 82.5, 64]),
        (["1.234", "2.345", "3"], [1.234, 2.345, 3]),
        (["", "", ""], [NAN] * 3),
        ([">20", "20", "<1", "1", "10+", "<=5", "≥ 7", "> -3"], [20.5, 20, 0.5, 1, 10.5, 5, 7, -2.5]),
        (["<0.5", "0.5", "<0.50", "<2e-16", ">1,000.0"], [0.45, 0.5, 0.45, 1.5e-16, 1000.5]),
        (["<0,5", "1,5", ">12"], [0.45, 1.5, 12.5]),
        (["<5%", "7%", "12%"], [0.045, 0.07, 0.12]),
        (["<1 kg", "4 kg", "10+ kg"], [0.5, 4, 10.5]),
    ],
)
def test_numbers(load_column, cells, values):
    np.testing.assert_array_equal(load_column(cells).features["x"].to_numpy(), np.array(values, float), strict=True)


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["1,234", "5,678", "9"], ",", r'two ways: "1,234" in data row 1.*dataset\.decimal'),
        (["1.234", "5.678", "9"], ";", "two ways"),
        (["1.5", "2,5", "3.5"], ",", 'mixes decimal points and decimal commas: "2,5" in data row 2'),
        (["12%", "0.5", "3%"], ",", 'percentages, but also: "0.5"'),
        (["$4", "€5", "$6"], ",", r'amounts in \$, but also: "€5"'),
        ([*MEASURES, "<LOD", "see note"], ",", r'"<LOD" in data row 41, "see note" in data row 42.*dataset\.numeric=x'),
        ([*MEASURES, "<0.1", "B12"], ",", r'also: "B12" in data row 42\.'),
        (["three", *"1234512345"], ",", '"three" in data row 1'),
        (["01/02/2024", "03/04/2024", "05/05/2024"], ",", r"cannot be told apart.*dataset\.date_order"),
        (["2024-01-31", "2024-02-31", "2024-03-01"], ",", 'dates, but also: "2024-02-31" in data row 2'),
        (["13/01/2024", "01/13/2024", "14/01/2024"], ",", '"01/13/2024" in data row 2'),
    ],
)
def test_doubtful_columns_are_refused_with_their_rows(load_column, cells, separator, message):
    with pytest.raises(Refusal, match=message):
        load_column(cells, separator=separator)


def test_the_decimal_mark_comes_from_the_user_or_from_other_columns(load, load_column):
    assert load_column(["1,234", "9"], decimal="point").features["x"].tolist() == [1234, 9]
    assert load_column(["1,234", "9"], decimal="comma").features["x"].tolist() == [1.234, 9]
    assert load("x;z;y\n1.234;0,5;a\n9;2;b\n").features["x"].tolist() == [1234, 9]
    assert load("x;z;y\n1.234;0.5;a\n9;2;b\n").features["x"].tolist() == [1.234, 9]
    assert load('x,z,y\n"1,234",0.5,a\n9,2,b\n').features["x"].tolist() == [1234, 9]


def test_types_can_be_overridden(load_column):
    forced = load_column([*MEASURES, "trace"], numeric=["x"])
    assert forced.features["x"].isna().tolist() == [False] * 40 + [True]
    assert "read as missing" in forced.notes[0]
    assert load_column(["3", "1", "3.0"], categorical=["x"]).features["x"].tolist() == ["3", "1", "3"]
    assert load_column(["007", "010", "1"], numeric="x").features["x"].tolist() == [7, 10, 1]
    for cells in (["1", "-999", "-999.0"], ["1", "-999", "refused"]):
        assert load_column(cells, missing=[-999, "Refused"]).features["x"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["NA", "None", "EU", "?", ""], ["NA", "None", "EU", None, None]),
        (["red", "NaN", "NULL"], ["red", None, None]),
        (["None", "Unknown", "None"], ["None", "Unknown", "None"]),
        (["007", "010", "7"], ["007", "010", "7"]),
        (["2", "3", "4", "5more"] * 3, ["2", "3", "4", "5more"] * 3),
        (YEARS_OR_SOME, YEARS_OR_SOME),
        (["Male", "male ", "MALE", "Male"], ["Male"] * 4),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["9007199254740993", "9007199254740992"] * 2, ["9007199254740993", "9007199254740992"] * 2),
        (["1.2.3", "1.2.4", "2.0.0"], ["1.2.3", "1.2.4", "2.0.0"]),
        (["<30", ">30", "<30", ">60"], ["<30", ">30", "<30", ">60"]),
        (["<18", "18-40", "41-64", "65+"], ["<18", "18-40", "41-64", "65+"]),
        (DIAGNOSES * 2, DIAGNOSES * 2),
        (["10", "0x1F"] * 150, ["10", "0x1F"] * 150),
    ],
)
def test_categories(load_column, cells, values):
    column = load_column(cells).features["x"]
    assert column.dtype == "category"
    assert [None if pd.isna(value) else value for value in column] == values


def test_a_category_with_ten_thousand_values(load_column):
    assert load_column([f"shop {at % 10_000}" for at in range(30_000)]).features["x"].nunique() == 10_000


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%a, %d %b %Y",
        "%Y年%m月%d日",
    ],
)
@pytest.mark.parametrize("time", ["", " %H:%M", " %I:%M:%S %p"])
def test_dates(load_column, form, time):
    moments = pd.to_datetime(["2024-05-02 15:04", "2023-12-31 00:30", "2024-01-13 12:00"]).as_unit("us")
    column = load_column([*moments.strftime(form + time), "NA"]).features["x"]
    assert column.dtype == "datetime64[us]"
    assert column.tolist() == [*(moments if time else moments.normalize()), pd.NaT]


def test_mixed_formats_and_a_stated_order(load_column):
    noon = pd.Timestamp("2024-02-01 12:00")
    assert load_column(["2024-02-01 12:00", "1 Feb 2024 12:00"]).features["x"].tolist() == [noon] * 2
    assert load_column(["01/02/2024 12:00"] * 2, date_order="dmy").features["x"].tolist() == [noon] * 2
    assert load_column(["02/01/2024 12:00"] * 2, date_order="mdy").features["x"].tolist() == [noon] * 2


def sorted_by_class(load, name, values, **keys):
    frame = pd.DataFrame({name: values, "x": 0.5, "y": ["a"] * (len(values) - 40) + ["b"] * 40})
    return load(frame.to_csv(index=False), **keys)


RNG = np.random.default_rng(0)
SHUFFLED = RNG.permutation(200)
INCOMES = RNG.choice(np.arange(20_000, 120_000), 5000, replace=False)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(200)),
        ("n", np.arange(200.0)),
        ("n", SHUFFLED),
        ("n", np.r_[np.arange(160), np.arange(40)]),
        ("n", np.r_[np.sort(SHUFFLED[:160]), np.sort(SHUFFLED[160:])] * 7 + 100_000),
        ("n", np.arange(200) * 100),
        ("n", 15_600_000 + np.cumsum(RNG.integers(1, 900, 200))),
        ("CustomerID", INCOMES[:200]),
        ("account_no", INCOMES[:200]),
        ("code", [f"{at:05d}" for at in SHUFFLED]),
        ("who", [f"C-{at}" for at in SHUFFLED]),
        ("who", [f"C-{at}" for at in range(200_000)]),
    ],
)
def test_identifiers_are_left_out(load, name, values):
    dataset = sorted_by_class(load, name, values)
    assert dataset.features.columns.tolist() == ["x"]
    assert dataset.schema.left_out == {name: "identifier"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", INCOMES),
        ("income", np.sort(INCOMES)),
        ("paid", INCOMES[:200]),
        ("number_of_visits", INCOMES[:200]),
        ("weight", RNG.normal(size=200)),
        ("weight", np.sort(RNG.normal(size=200))),
        ("hour", np.arange(200) % 24),
        ("age", RNG.integers(18, 90, 60)),
        ("shop_id", RNG.integers(1, 9, 200)),
    ],
)
def test_measurements_are_kept(load, name, values):
    np.testing.assert_array_equal(sorted_by_class(load, name, values).features[name], values)


def test_an_identifier_can_be_kept(load):
    assert "n" in sorted_by_class(load, "n", np.arange(200), numeric=["n"]).features


def test_lists_of_columns(load):
    text = 'SEX,AGE,"size, m2",x,x,y\nf,30,5,1,3,a\nm,40,6,2,4,b\n'
    for drop in (["SEX", "AGE", "size, m2"], "SEX,AGE,size, m2", ["SEX", "AGE", "size", "m2"]):
        assert load(text, drop=drop).features.columns.tolist() == ["x", "x.1"]
    with pytest.raises(Refusal, match=r'Did you mean "AGE"\? Set dataset\.drop'):
        load(text, drop=["AGES"])
    with pytest.raises(Refusal, match="is the target"):
        load(text, drop=["y"])
    with pytest.raises(Refusal, match="no column to learn from"):
        load("x,y\n1,a\n2,b\n", drop=["x"])


def test_the_table_of_columns(load):
    dataset = load("x,k,when,z,y\n1.5,u,2024-01-02,1,a\n,v,2024-01-02,2,b\n1.5,u,,3,a\n", drop=["z"])
    assert [tuple(row.values()) for row in column_table(dataset)] == [
        ("x", "number", 1, 1, ["1.5"], ""),
        ("k", "category", 0, 2, ["u", "v"], ""),
        ("when", "date", 1, 1, ["2024-01-02"], ""),
        ("z", "left out", None, None, [], "in dataset.drop"),
        ("y", "target", 0, 2, ["a", "b"], ""),
    ]


def phrases(words, length, count=200, joiner=" "):
    rng = np.random.default_rng(0)
    return [joiner.join(rng.choice(words, length)) for _ in range(count)]


WORDS = ["late", "parcel", "never", "came", "refund", "please", "thanks", "broken", "box", "again", "wrong", "size"]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (phrases(WORDS, 6), "text"),
        (phrases(WORDS, 3) + ["NO DAMAGE"] * 300 + [""] * 50, "text"),
        (phrases(list("包裹没有到请退款谢坏了尺寸不对"), 9, joiner=""), "text"),
        (phrases(WORDS, 6, count=12) * 20, "category"),
        ([f"{a.title()} {b.title()}" for a in WORDS for b in WORDS], "left out"),
        ([f"{a}.{b}@example.org" for a in WORDS for b in WORDS], "left out"),
        ([f"{n * 7919:08x}-abcd-4fed-beef-{n:012x}" for n in range(200)], "left out"),
    ],
)
def test_free_text_is_told_from_categories_and_identifiers(load_column, cells, kind):
    dataset = load_column(cells)
    assert next(row["type"] for row in column_table(dataset) if row["column"] == "x") == kind
    if kind == "text":
        assert dataset.features["x"].dtype == "str"
        assert dataset.features["x"].fillna("").tolist() == cells


def test_text_and_keep_override_what_is_detected(load_column):
    codes = [f"A{n}" for n in range(30)]
    assert load_column(codes, text="x").features["x"].dtype == "str"
    assert load_column(codes, keep="x").features["x"].dtype == "category"
    assert load_column([str(n) for n in range(30)], keep="x").features["x"].tolist() == list(range(30))
    with pytest.raises(Refusal, match=r"both dataset\.drop and dataset\.keep"):
        load_column(codes, keep="x", drop="x")

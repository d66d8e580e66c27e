"""Zones, placeholders, two-digit years and months, in training and in scoring."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from saved_models import migrated_schema

import skewlab
from skewlab.audit.candidates import orders_to_test
from skewlab.columns.frames import as_frame, conform, type_frame
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.columns.spelling import spell
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.data.splits import ByTime
from skewlab.resamplers import SMOTE

MOMENTS = pd.Series(pd.date_range("2023-01-14", periods=200, freq="37h", tz="UTC", unit="us"))
Y = np.arange(200) % 5 == 0
THIS_YEAR = pd.Timestamp.today().year


def written(zone, form=None):
    local = MOMENTS.dt.tz_convert(zone)
    return local.dt.strftime(form) if form else local.map(pd.Timestamp.isoformat)


def clock(zone):
    return [moment.to_pydatetime().replace(tzinfo=None) for moment in MOMENTS.dt.tz_convert(zone)]


def train(cells, name="x"):
    typed, schema, _ = type_frame(pd.DataFrame({name: cells, "other": 0.5}), None, False)
    return typed[name], Schema(**json.loads(json.dumps(vars(schema))))


@pytest.fixture
def score(save):
    """The values of new cells, which must be the same from a DataFrame, a CSV file and a Parquet file."""

    def score(cells, schema):
        name = schema.columns[0]["name"]
        frame = pd.DataFrame({name: cells, "other": 0.5})
        values = conform(frame, schema)[name].tolist()
        for content in (frame.to_csv(index=False), frame.to_parquet()):
            chunks = read_for_scoring(save(content, "new"), schema, chunk_rows=70)
            assert pd.concat(typed for _, typed in chunks)[name].tolist() == values
        return values

    return score


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "Europe/Berlin", "Europe/London", "America/Los_Angeles"])
@pytest.mark.parametrize("form", ["dtype", None, "%d/%m/%Y %H:%M %z"])
def test_the_hour_is_that_of_the_local_clock_however_the_moments_are_written(score, zone, form):
    cells = MOMENTS.dt.tz_convert(zone) if form == "dtype" else written(zone, form)
    values, schema = train(cells)
    assert values.tolist() == clock(zone)
    in_utc = [MOMENTS, written("UTC", "%Y-%m-%dT%H:%M:%SZ"), written("UTC", "%d %b %Y %H:%M GMT")]
    for new in (cells, written(zone, "%Y-%m-%d %H:%M"), *in_utc):
        assert score(new, schema) == clock(zone)
    assert score(written("Asia/Tokyo"), schema) == clock("UTC" if zone == "UTC" else "Asia/Tokyo")


def test_a_zone_in_polars_and_in_parquet(load):
    frame = pd.DataFrame({"x": MOMENTS.dt.tz_convert("Europe/Berlin"), "y": Y.astype(int)})
    assert skewlab.read(pl.from_pandas(frame), "y")[0]["x"].tolist() == clock("Europe/Berlin")
    assert load(frame.to_parquet()).checksum == load(frame.to_csv(index=False)).checksum


def test_the_order_is_that_of_the_moments(load):
    moments = pd.date_range("2024-03-01", periods=40, freq="h", tz="UTC")
    cells = [moment.tz_convert(["-08:00", "+09:00", "+01:00"][at % 3]).isoformat() for at, moment in enumerate(moments)]
    text = pd.DataFrame({"at": cells, "z": 0.5, "y": Y[:40]}).to_csv(index=False)
    dataset = load(text)
    assert dataset.features["at"].dt.hour.tolist()[:3] == [16, 10, 3]
    assert ByTime(column="at").ties(load(text, aside=["at"])).times.tolist() == list(range(40))
    later = dataset.take(np.arange(40) >= 4)
    assert orders_to_test(later, Y[4:40].astype(int), np.arange(36))[0][1].tolist() == list(range(1, 37))
    assert dataset.checksum != load(text.replace("+09:00", "+07:00")).checksum


def test_a_type_of_an_earlier_release_reads_as_it_did(score):
    schema = train(written("Asia/Tokyo"))[1]
    schema = migrated_schema(schema, {"name": "x", "type": "date", "order": "dmy", "format": "%d/%m/%y"})
    assert score(written("Asia/Tokyo"), schema) == score(MOMENTS.dt.tz_convert("Asia/Tokyo"), schema) == clock("UTC")
    assert [day.year for day in score(["13/01/68", "13/01/69", "31/12/9999"], schema)] == [2068, 1969, 9999]


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "Europe/Berlin"])
def test_a_sampler_keeps_the_zone(zone):
    real = MOMENTS.mask(Y, MOMENTS[100]).dt.tz_convert(zone)
    for cells in (real, real.map(pd.Timestamp.isoformat)):
        frame = pd.DataFrame({"x": cells, "z": np.arange(200) / 7})
        assert set(SMOTE(random_state=0).fit_resample(frame, Y)[0]["x"][200:]) == {cells[0]}


def test_a_sampler_makes_moments_in_the_hours_that_daylight_saving_skips_and_repeats():
    for start in ("2023-03-26", "2023-10-29"):
        frame = pl.DataFrame({"x": pd.Series(pd.date_range(start, periods=200, freq="2min", tz="Europe/Berlin"))})
        assert as_frame(SMOTE(random_state=0).fit_resample(frame, Y)[0])["x"].notna().all()


@pytest.mark.parametrize(
    "cells",
    [written("Europe/Berlin"), written("Asia/Kolkata"), written("UTC", "%Y-%m-%dT%H:%M:%SZ"), written("UTC", "%YQ3")],
)
def test_dates_are_spelled_as_in_the_file(cells):
    values, schema = train(cells)
    assert spell(values.to_frame(), schema)["x"].tolist() == cells.tolist()


@pytest.mark.parametrize(
    "day", ["9999-12-31", "1900-01-01", "0001-01-01", "1899-12-30", "2999-12-31", "1753-01-01", "1970-01-01"]
)
@pytest.mark.parametrize("kind", ["text", "us", "dtype", "zone"])
def test_a_placeholder_is_missing(score, day, kind):
    days = pd.Series(np.array([day, "2023-05-14", "2024-02-20"], "M8[us]"))
    cells = {
        "text": [day, "2023-05-14", "2024-02-20"],
        "us": [f"{day[5:7]}/{day[8:]}/{day[:4]} 23:59", "05/14/2023", "02/20/2024"],
        "dtype": days,
        "zone": days.dt.tz_localize("UTC").dt.tz_convert("America/New_York" if day > "1" else "Asia/Tokyo"),
    }[kind]
    values, schema = train(cells)
    assert values.isna().tolist() == [True, False, False]
    for trained in (schema, train(cells[1:])[1]):
        assert pd.isna(score(cells, trained)).tolist() == [True, False, False]


def test_placeholders_are_counted_and_an_impossible_one_is_missing_too(load_column):
    dataset = load_column(["2023-05-14", "9999-12-31", "0000-00-00", "9999-12-31"])
    assert dataset.features["x"].isna().tolist() == [False, True, True, True]
    assert "such as 9999-12-31, were read as missing: 2" in dataset.notes[0]


@pytest.mark.parametrize(
    "days",
    [
        pd.date_range("1890-01-01", periods=240, freq="MS"),
        pd.date_range("1900-01-01", periods=12, freq="10YS"),
        pd.date_range("1900-01-01", periods=24, freq="h"),
    ],
)
def test_a_real_first_of_1900_stays(score, days):
    values, schema = train(days.astype(str))
    assert values.tolist() == days.tolist()
    assert score(["1900-01-01"], schema) == [pd.Timestamp("1900-01-01")]


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("DateOfBirth", 1935, 1962),
        ("dob", THIS_YEAR - 98, THIS_YEAR - 1),
        ("hired", 1961, THIS_YEAR),
        ("x", THIS_YEAR - 95, THIS_YEAR - 20),
        ("x", 1960, THIS_YEAR + 4),
        ("x", THIS_YEAR - 3, THIS_YEAR + 12),
        ("maturity", 1975, 2066),
    ],
)
def test_the_century_of_two_digit_years(score, name, first, last):
    days = pd.Series([pd.Timestamp(year, 1, 13) for year in range(first, last + 1)])
    values, schema = train(days.dt.strftime("%d/%m/%y"), name)
    assert values.tolist() == days.tolist()
    for day in days.iloc[[0, -1]]:
        assert score([f"{day:%d/%m/%y}"], schema) == [day]


def test_nobody_is_born_next_week_unless_the_year_is_written_out(score):
    soon = pd.Timestamp.today().normalize() + pd.Timedelta(days=7)
    schema = train(["13/01/85", "14/01/90"], "born")[1]
    assert [day.year for day in score([f"{soon:%d/%m/%y}", f"{soon:%d/%m/%Y}"], schema)] == [soon.year - 100, soon.year]


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        *(
            ([f"{pd.Timestamp(day):{form}}" for day in ("2022-01", "2023-11")], ["2022-01", "2023-11"])
            for form in ("%Y-%m", "%Y/%m", "%m/%Y", "%b-%y", "%B %Y", "%YM%m", "%Y年%m月")
        ),
        (["2023Q1", "2023-Q2", "2023 Q3", "Q4 2023"], ["2023-01", "2023-04", "2023-07", "2023-10"]),
        (["4 Sept 2023", "5 September 2023", "6 Oct 2023"], ["2023-09-04", "2023-09-05", "2023-10-06"]),
        (["20141019063917", "20150101000000"], ["2014-10-19 06:39:17", "2015-01-01"]),
        ([20141019063917, 99991231235959], ["2014-10-19 06:39:17", None]),
        ([None, 20141019063910.0], [None, "2014-10-19 06:39:10"]),
        (["20141019T063917Z", "20150101T000000Z"], ["2014-10-19 06:39:17", "2015-01-01"]),
    ],
)
def test_months_quarters_and_compact_moments(score, load_column, cells, days):
    values, schema = train(cells)
    from_file = load_column([cell or "" for cell in cells]).features["x"]
    assert values.tolist() == from_file.tolist() == score(cells, schema) == [pd.Timestamp(day) for day in days]


def test_a_sampler_makes_compact_moments():
    frame = pd.DataFrame({"x": written("UTC", "%Y%m%d%H%M%S").astype(int).mask(MOMENTS.index < 60, 99991231235959)})
    made = SMOTE(random_state=0).fit_resample(frame, Y)[0]["x"][200:]
    assert set(pd.to_datetime(made.astype(str), format="%Y%m%d%H%M%S").dt.year) == {2023, 9999}


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", [20141019063917, 20149919063917], "float64"),
        ("x", [40141019063917, 50141019063917], "float64"),
        ("x", [20141019000001, 20141019000002], "float64"),
        ("order_id", [20141019063917, 20141020063917], "float64"),
        ("x", ["2010-11", "2011-12", "2012-13"], "category"),
        ("x", ["May-09", "Oct-14", "15-19"], "category"),
        ("x", ["2023Q1", "2023Q2", "2023Q7"], "category"),
    ],
)
def test_what_only_looks_like_dates(name, cells, kind):
    assert train(cells, name)[0].dtype == kind


def test_a_word_among_months_is_refused():
    with pytest.raises(Refusal, match='"soon" in data row 3'):
        train(["2022-01", "2022-02", "soon"])


def test_iso_durations_of_any_size():
    assert train(["PT100M", "PT1H", "P2DT100H1.5S", "P3D"])[0].tolist() == [6000, 3600, 532_801.5, 259_200]

"""A DataFrame of any library or dtype gets the types of the file that it came from."""

import datetime
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import cross_val_predict

import skewlab
from skewlab.columns.frames import as_frame, conform, type_frame
from skewlab.data.errors import Refusal
from skewlab.models import Logistic
from skewlab.pipeline.drift import DriftWarning
from skewlab.representations import Raw
from skewlab.resamplers import SMOTE
from skewlab.runs.loading import load_dataset

rng = np.random.default_rng(0)
Y = (rng.random(300) < 0.2).astype(int)
NUMBERS = pd.Series((rng.normal(size=300) + 2.5 * Y).round(2))
DAYS = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, 300), unit="D"))
SPANS = pd.to_timedelta((NUMBERS * 1000).round(), unit="s")
TABLE = pd.DataFrame(
    {
        "customer": [f"C{n:04}" for n in range(300)],
        "row": range(300),
        "charge": [" ", *NUMBERS[1:].astype(str)],
        "plan": rng.choice(["basic", "Gold", "GOLD"], 300),
        "member": rng.random(300) < 0.5,
        "joined": DAYS.dt.strftime("%d/%m/%Y"),
        "wait": SPANS.astype(str),
    }
)


def classifier():
    return skewlab.SkewClassifier(model=Logistic(), random_state=0)


def test_a_frame_from_pandas_gives_the_model_of_its_file(save):
    path = save(TABLE.assign(y=Y).to_csv(index=False))
    dataset, plain = load_dataset({"path": path, "target": "y"}), pd.read_csv(path).drop(columns="y")
    pd.testing.assert_frame_equal(type_frame(plain, Y, False)[0], dataset.features, check_categorical=False)
    from_frame, from_file = classifier().fit(plain, Y), classifier().fit(*skewlab.read(path, "y"))
    np.testing.assert_allclose(from_frame.predict_proba(plain), from_file.predict_proba(plain.iloc[:, ::-1]))
    np.testing.assert_allclose(from_frame.predict_proba(plain.to_numpy()), from_file.predict_proba(plain))
    for fitted in (from_frame, from_file, Logistic().fit(plain, Y), Raw().fit(plain)):
        assert sum("identifier" in note for note in fitted.notes_) == 2
    assert from_frame.feature_names_in_.tolist() == list(TABLE)
    assert from_file.classes_.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        *(
            (NUMBERS.astype(kind), NUMBERS)
            for kind in ("Float64", "double[pyarrow]", "Sparse[float]", object, "string")
        ),
        (NUMBERS.map(lambda value: Decimal(str(value))), NUMBERS),
        (pd.Series([pd.NA, *NUMBERS[1:]]), NUMBERS.mask(NUMBERS.index == 0)),
        *((SPANS.astype(kind), SPANS.dt.total_seconds()) for kind in ("m8[s]", object, "duration[s][pyarrow]", str)),
        (pd.Series([None, *(span.to_pytimedelta() for span in SPANS[1:])], dtype=object), SPANS.dt.total_seconds()[1:]),
        *((DAYS.astype(kind), DAYS) for kind in (object, "date32[pyarrow]", "M8[s]", "period[D]")),
        (DAYS.dt.date, DAYS),
        (DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), DAYS + pd.Timedelta(hours=9)),
        (pd.Series([datetime.time(n % 24, 30) for n in range(300)]), pd.Series(np.arange(300) % 24 * 3600.0 + 1800)),
    ],
)
def test_every_dtype_is_read_as_what_it_holds(column, values):
    frame = pd.DataFrame({"a": column})
    typed, schema, _ = type_frame(frame, Y, False)
    for found in (typed["a"], conform(frame, schema)["a"]):
        assert found.dropna().tolist() == values.dropna().tolist()


@pytest.mark.parametrize("library", [pl.from_pandas, pa.Table.from_pandas])
def test_the_frames_of_other_libraries(library):
    frame = TABLE.assign(joined=DAYS, wait=SPANS, plan=TABLE["plan"].astype("category"))
    expected = classifier().fit(frame, Y).predict_proba(frame)
    np.testing.assert_allclose(
        classifier().fit(library(frame), Y).predict_proba(library(frame.iloc[:, ::-1])), expected
    )
    resampled, _ = SMOTE(random_state=0).fit_resample(library(frame), Y)
    assert as_frame(resampled).dtypes.equals(as_frame(library(frame)).dtypes)
    assert type(resampled) is type(library(frame))


@pytest.mark.parametrize(
    ("trained", "scored"),
    [
        (pd.Categorical([1, 3, 3]), pd.Categorical([1.0, 3.0, 3.0])),
        (pd.Categorical([1.0, 3.0, 3.0]), pd.Categorical(["1", "3.0", "3"])),
        (["Male", "Other", "Other"], pd.Categorical(["MALE", "other", " Other"])),
        ([False, True, True], [0, 1, 1]),
        (["no", "yes", "yes"], [False, True, True]),
        (pd.cut([1, 5, 6], [0, 2, 9]), pd.cut([2, 3, 3], [0, 2, 9])),
    ],
)
def test_a_category_is_the_same_however_it_is_spelled(trained, scored):
    typed, schema, _ = type_frame(pd.DataFrame({"a": trained}), None, False)
    pd.testing.assert_frame_equal(conform(pd.DataFrame({"a": scored}), schema), typed)


def test_columns_are_matched_by_names_of_any_type():
    frame = pd.DataFrame({7: NUMBERS, ("a", 1): NUMBERS**2, 0: Y[::-1]})
    model = Logistic().fit(frame, Y)
    np.testing.assert_array_equal(model.predict_proba(frame.iloc[:, ::-1]), model.predict_proba(frame))


def test_an_array_loses_no_column_and_a_fold_is_not_typed_again():
    assert len(Logistic().fit(np.c_[np.arange(300), NUMBERS], Y).coder_.names) == 2
    X, y = skewlab.read(TABLE.assign(y=Y), "y", keep=["row"], text="plan")
    model = Logistic().fit(X[:100].assign(extra=TABLE["charge"]), y[:100])
    types = {spec["name"]: spec["type"] for spec in model.schema_.columns}
    assert (types["row"], types["plan"], types["extra"]) == ("number", "text", "number")


def test_refusals_name_the_remedy_from_python():
    with pytest.raises(Refusal, match=r'"oops" in data row 1.*skewlab\.read'):
        Logistic().fit(pd.DataFrame({"a": ["oops", *NUMBERS[1:]]}), Y)
    with pytest.raises(Refusal, match='Did you mean "numeric"'):
        skewlab.read(TABLE, "plan", numerc="charge")


def test_a_sampler_returns_the_columns_and_dtypes_that_it_was_given():
    frame = TABLE.assign(span=SPANS, day=DAYS.dt.tz_localize("CET"), boxed=NUMBERS.astype(object))
    resampled, _ = SMOTE(random_state=0).fit_resample(frame, Y)
    pd.testing.assert_frame_equal(resampled[:300], frame)
    new = resampled[300:]
    assert set(new["plan"]) <= set(frame["plan"])
    assert new["joined"].str.fullmatch(r"\d\d/\d\d/2024").all()
    assert pd.to_numeric(new["charge"], errors="coerce").mean() == pytest.approx(NUMBERS[Y == 1].mean(), abs=0.3)


def test_new_rows_are_warned_of_but_not_an_ordinary_fold():
    frame = TABLE.assign(shop=[f"shop {n}" for n in np.random.default_rng(1).integers(0, 120, 300)])
    with warnings.catch_warnings(action="error", category=DriftWarning):
        cross_val_predict(classifier(), frame, Y)
    fitted = classifier().fit(frame, Y)
    with pytest.warns(DriftWarning) as caught:
        fitted.predict(frame.assign(charge=NUMBERS * 100, plan="platinum"))
    said = " ".join(str(warning.message) for warning in caught)
    assert '"charge" has moved up' in said
    assert '"plan": 300 of the rows have a category' in said


@pytest.mark.parametrize("dtype", [pl.Decimal(8, 2), pl.Time, pl.Date, pl.Duration, pl.Datetime("ms", "CET")])
def test_a_sampler_makes_values_of_each_polars_dtype(dtype):
    frame = pl.DataFrame({"a": pl.Series((NUMBERS + 9).astype(int) * 10**3).cast(dtype), "b": NUMBERS})
    resampled, _ = SMOTE(random_state=0).fit_resample(frame, Y)
    assert resampled.schema == frame.schema
    assert resampled[:300].equals(frame)
    assert resampled["a"].null_count() == 0

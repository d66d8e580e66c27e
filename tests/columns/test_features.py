import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from skewlab.columns.code_features import Code, find_codes, points_backwards
from skewlab.columns.date_features import Calendar, DaysBetween
from skewlab.columns.encoder import Supervision
from skewlab.data.rows import Rows
from skewlab.models import LightGBM, Logistic
from skewlab.numerics import ngrams
from skewlab.pipeline import Blend, SkewClassifier

EPOCH = pd.Timestamp("1970-01-01")


def held_out_auc(X, y, model=None):
    half = len(y) // 2
    pipeline = SkewClassifier(model=model or LightGBM(n_estimators=40), thresholds=False, random_state=0)
    return roc_auc_score(y[half:], pipeline.fit(X[:half], y[:half]).predict_scores(X[half:])[:, 1])


def moments(rng, rows):
    return pd.Series(pd.Timestamp("1969-06-01") + pd.to_timedelta(rng.integers(2_000_000, size=rows), "min"))


def test_the_calendar_agrees_with_pandas():
    when = moments(np.random.default_rng(0), 200)
    days = ((when - EPOCH) / pd.Timedelta(days=1)).to_numpy()
    rows = Rows(np.column_stack([days, days + 2.5]), np.zeros(2, int), dates=(0, 1))
    calendar = Calendar.fit(rows, 0, Supervision((when.dt.month > 6).to_numpy(int), None, None))
    found = pd.DataFrame(calendar.transform(rows), columns=calendar.parts)
    np.testing.assert_allclose(found["hour"], when.dt.hour + when.dt.minute / 60)
    np.testing.assert_array_equal(found["weekday"], when.dt.day_of_week)
    np.testing.assert_allclose(found["winter"], np.cos(2 * np.pi * (when.dt.day_of_year - 1) / 365), atol=0.03)
    np.testing.assert_allclose(DaysBetween([0, 1]).transform(rows), 2.5)


def test_a_model_finds_weekends_nights_and_long_waits():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"ordered": moments(rng, 2000)})
    wait = rng.integers(20, size=2000)
    X["shipped"] = X["ordered"] + pd.to_timedelta(wait, "D")
    y = ((X["ordered"].dt.day_of_week >= 5) & (X["ordered"].dt.hour < 8)).to_numpy() | (wait > 17)
    assert held_out_auc(X, y) > 0.99


def test_a_rows_code_features_are_learned_from_the_other_folds():
    rng = np.random.default_rng(0)
    rows, folds = Rows(rng.integers(40, size=(400, 1)).astype(float), np.zeros(1, int)), np.arange(400) % 5
    labels = (rng.random(400) < 0.3).astype(int)
    changed = np.where(folds == 0, rng.permutation(labels), labels)
    before, after = (Code.fit_transform(rows, [0], Supervision(y, None, lambda: folds))[1] for y in (labels, changed))
    ranks = [pd.Series(features[folds == 0, 0]).rank() for features in (before, after)]
    assert ranks[0].corr(ranks[1]) > 0.99  # the one smoothing of the whole column does see every label
    assert not np.allclose(before[folds == 1], after[folds == 1])


def test_codes_and_their_pairs_are_told_from_quantities():
    rng = np.random.default_rng(0)
    age, shop = rng.integers(18, 90, 6000), rng.integers(200, size=6000)
    first, second = rng.integers(8, size=(2, 6000))
    effects = (age - 50) / 25 + rng.normal(0, 1.5, 200)[shop] + rng.normal(0, 1.5, (8, 8))[first, second]
    labels = (rng.logistic(size=6000) < effects - 1).astype(int)
    rows = Rows(np.column_stack([age, shop, first, second]).astype(float), np.array([0, 0, 8, 8]))
    assert find_codes(rows, labels, []) == [[1], [2, 3]]
    copied = np.arange(6000).repeat(4)
    assert find_codes(rows[copied], labels[copied], [], groups=copied) == [[1], [2, 3]]
    assert [0] in find_codes(rows[copied], labels[copied], [])


@pytest.mark.parametrize("separator", [" ", ""], ids=["words", "Chinese"])
def test_free_text_is_learned(separator):
    rng = np.random.default_rng(0)
    words = ["hello", "meeting", "lunch", "today", "home", "call", "later", "the", "report", "prize"]
    if not separator:
        words = ["你好", "会议", "午饭", "今天", "回家", "电话", "稍后", "我们", "报告", "中奖"]
    drawn = rng.choice(words, (600, 8), p=[0.108] * 9 + [0.028])
    X = pd.DataFrame({"message": [separator.join(row) for row in drawn]})
    assert held_out_auc(X, (drawn == words[-1]).any(1), Logistic()) > 0.99


def test_labels_that_are_noise_stay_at_chance_even_on_the_training_features():
    rng = np.random.default_rng(0)
    words = np.array([f"word{number}" for number in range(3000)])
    X = pd.DataFrame(
        {
            "product": pd.Categorical(rng.integers(700, size=3000).astype(str)),
            "remark": [" ".join(row) for row in rng.choice(words, (3000, 6))],
        }
    )
    y = rng.random(3000) < 0.3
    assert held_out_auc(X, y) == pytest.approx(0.5, abs=0.05)
    seen = SkewClassifier(model=Logistic(), thresholds=False, random_state=0).fit(X, y).resampled_
    assert seen.rows.values.shape[1] == 4
    for feature in seen.rows.values.T:
        assert roc_auc_score(seen.labels, feature) == pytest.approx(0.5, abs=0.05)


def test_the_end_of_a_long_text_counts():
    y = np.arange(60) % 3 == 0
    letters = [f"letter {row} " + "dear sir or madam " * 300 + ("cancel" if y[row] else "thanks") for row in range(60)]
    table = pd.DataFrame({"letter": letters})
    fitted = SkewClassifier(model=Logistic(), random_state=0).fit(table[:45], y[:45])
    assert fitted.predict(table[45:]).tolist() == y[45:].tolist()


def test_texts_have_the_same_ngrams_in_any_batches(monkeypatch):
    texts = ["one two three", "", "四五六 seven", "x" * 50, "the last"]
    whole = ngrams.count_ngrams(texts)
    monkeypatch.setattr(ngrams, "CHARACTERS_AT_A_TIME", 7)
    assert [(one != other).nnz for one, other in zip(whole, ngrams.count_ngrams(texts), strict=True)] == [0, 0]


@pytest.mark.parametrize(
    ("model", "races", "spelling"),
    [
        (LightGBM(n_estimators=40), 300, "R{race}"),
        (Logistic(), 50, "R{race}"),  # few enough for one-hot codes
        (Logistic(), 150, "Horse h{row} runs in the r{race}x stakes over hurdles"),
        (Blend(bags=1, trust=0, n_estimators=10, epochs=2), 300, "R{race}"),
    ],
)
def test_with_one_winner_in_each_race_the_race_teaches_nothing(model, races, spelling):
    rng = np.random.default_rng(0)
    order = rng.permutation(10 * races)
    won, names = order % 10 == 0, [spelling.format(race=row // 10, row=rng.integers(10**5)) for row in order]
    X = pd.DataFrame({"form": rng.normal(won), "race": names})
    pipeline = SkewClassifier(model=model, thresholds=False, random_state=0).fit(X[: 7 * races], won[: 7 * races])
    rest = X[7 * races :]
    assert '"race" is not used' in " ".join(pipeline.notes_)
    np.testing.assert_array_equal(pipeline.predict_scores(rest), pipeline.predict_scores(rest.assign(race=names[0])))
    assert roc_auc_score(won[7 * races :], pipeline.predict_scores(rest)[:, 1]) > 0.6


def test_a_rate_that_differs_between_folds_does_not_point_backwards():
    rng, folds = np.random.default_rng(0), np.arange(2000) // 400
    labels = (rng.random(2000) < 0.1 + 0.15 * folds).astype(int)
    rate_of_the_others = np.array([labels[folds != fold].mean() for fold in folds])
    assert not points_backwards(rate_of_the_others[:, None], Supervision(labels, None, lambda: folds))


@pytest.mark.parametrize(
    ("in_time", "recurs", "is_used"), [(True, False, False), (True, True, True), (False, False, True)]
)
def test_in_time_a_code_must_outlast_a_stretch(in_time, recurs, is_used):
    position = np.arange(1000)
    week = position % 50 if recurs else position // 20
    rows, labels = Rows(week[:, None].astype(float), np.zeros(1, int)), (week % 3 == 0).astype(int)
    code, _ = Code.fit_transform(rows, [0], Supervision(labels, None, lambda: position // 200, lambda: in_time))
    assert code.transform(rows).any() == is_used


@pytest.mark.parametrize(("effect", "is_used"), [("none", False), ("trend", True), ("season", True)])
def test_a_date_shifts_a_new_month_only_if_the_labels_varied_with_it(effect, is_used):
    rng = np.random.default_rng(0)
    days, size = rng.integers(730, size=3000), rng.normal(size=3000)
    shift = {"none": 0, "trend": days / 730, "season": 0.6 * np.sin(2 * np.pi * days / 365)}[effect]
    X = pd.DataFrame({"size": size, "at": pd.Timestamp("2022") + pd.to_timedelta(days, "D")})
    model = SkewClassifier(model=LightGBM(), thresholds=False, random_state=0)
    model.fit(X, rng.logistic(size=3000) < size - 2 + shift)
    later = X.assign(at=X["at"] + pd.Timedelta(weeks=125))
    assert (not np.array_equal(model.predict_scores(later), model.predict_scores(X))) == is_used

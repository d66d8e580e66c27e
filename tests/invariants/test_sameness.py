"""Changes to a table, or to the way it is scored, that must leave the predictions as they are."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from invariants.cases import WORDS, cases, risk, thresholds
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import skewlab as library


def assert_same(first, second):
    """`second` may have a saved model, and so one more column."""
    pd.testing.assert_frame_equal(first.predictions, second.predictions[list(first.predictions)], check_exact=True)
    assert thresholds(first) == thresholds(second)


def assert_close(first, second, noise=0.08):
    """Of two sets of probabilities. The default allows for trees that draw other rows and columns."""
    assert np.abs(first - second).mean() < noise
    assert first.mean() == pytest.approx(second.mean(), abs=0.07)


@cases("cv xgboost", "time lightgbm")
def test_the_command_on_a_csv_file_and_python_on_a_parquet_file_give_the_frames_predictions(case, skewlab):
    table, new, study = case.table(), case.table(100, draw=1), case.study()
    table.to_csv("past.csv", index=False)
    table.to_parquet("past.parquet")
    skewlab(f"fit past.csv --target Left {' '.join(case.words)} fresh=true -o out")
    written = pd.read_csv("out/predictions.csv")
    np.testing.assert_allclose(written["probability"], study.predictions["probability"], atol=1e-12)
    np.testing.assert_array_equal(risk(library.load("out"), new), risk(study.model, new))
    assert_same(case.fit("past.parquet", save=False, fresh=True), study)


@cases("group blend", "copies catboost")
def test_the_names_of_the_features_and_the_spelling_of_their_cells_change_nothing(case):
    table = case.table()
    table["Amount"] = table["Amount"].map("${:,.3f}".format)
    table["Age"] = table["Age"].map("{:.0f}".format).replace("nan", "N/A")
    table["Member"] = table["Member"].map({True: "yes", False: "no"})
    table["Plan"] = " " + table["Plan"].str.upper()
    names = {"Amount": "z [amount] <€>", "Age": "âge", "Plan": "0", "Note": 'a "note", free'}
    assert_same(case.fit(table.rename(columns=names), save=False), case.study())


@cases("auto logistic")
def test_the_order_of_the_training_columns_changes_only_what_a_model_draws_at_random(case):
    new, reordered = case.table(300, draw=1), case.fit(case.table().iloc[:, ::-1]).model
    assert_close(risk(reordered, new), risk(case.study().model, new), 1e-3 if case.model == "logistic" else 0.08)


@cases("cv xgboost", "group blend", "time lightgbm", "auto logistic", "copies catboost")
def test_a_rows_probability_is_the_same_however_it_is_scored(case, skewlab):
    model, new = case.study().model, case.table(60, draw=1).drop(columns="Left")
    new.loc[:5, ["Plan", "Shop"]], new.loc[4:9, ["Amount", "Note"]] = "unheard of", np.nan
    new = pd.concat([new, new[:13]], ignore_index=True)
    expected = risk(model, new)
    assert expected[:13].tolist() == expected[60:].tolist()

    library.save(model, "model")
    new.to_csv("new.csv", index=False)
    skewlab("predict model new.csv -o scored.csv")
    with ThreadPoolExecutor(4) as pool:
        chunks = pool.map(lambda start: risk(model, new[start : start + 19]), range(0, len(new), 19))
    found = {
        "alone": [risk(model, row).item() for row in new[:12].to_dict("records")],
        "as dicts": risk(model, new.to_dict("records")),
        "in chunks, from threads": np.concatenate(list(chunks)),
        "backwards": risk(model, new.iloc[::-1, ::-1])[::-1],
        "in other spellings": risk(model, new.assign(At=new["At"].dt.tz_convert("UTC")).rename(columns=str.upper)),
        "loaded": risk(library.load("model"), new),
        "in a file": pd.read_csv("scored.csv")["probability"],
    }
    for way, own in found.items():
        np.testing.assert_allclose(own, expected[: len(own)], rtol=0, atol=1e-6, err_msg=way)


def test_a_text_that_training_repeats_is_scored_by_its_words_and_not_by_its_place():
    rng = np.random.default_rng(0)
    texts = np.array([" ".join(rng.choice(WORDS, 8)) for _ in range(300)])
    sent = rng.integers(300, size=600)
    table = pd.DataFrame({"Note": texts[sent], "Amount": rng.normal(size=600)})
    model = library.SkewClassifier(model=library.models.Logistic(), random_state=0).fit(table, sent % 4 == 0)
    np.testing.assert_allclose(risk(model, table[::-1])[::-1], risk(model, table), atol=1e-9)


@cases("group blend", "time lightgbm", "auto logistic")
def test_weights_have_no_scale_and_a_weight_of_two_is_two_rows(case):
    table, new = case.table(), case.table(300, draw=1)
    weights = np.where((table["Left"] == "yes") | (table.index % 5 == 0), 2, 1)

    def fitted(rows, weights):
        ties = {"groups": rows.get("Who"), "times": rows["At"] if case.split == "time" else None}
        model = clone(case.study().model).set_params(duplicates="auto")
        return model.fit(rows.drop(columns=["Left", "Who"], errors="ignore"), rows["Left"], weights, **ties)

    weighted, scaled = fitted(table, weights), fitted(table, weights / 7000)
    np.testing.assert_array_equal(risk(scaled, new), risk(weighted, new))
    assert scaled.threshold_ == weighted.threshold_
    assert_close(risk(fitted(table.loc[table.index.repeat(weights)], None), new), risk(weighted, new))


@cases("time lightgbm")
def test_a_columns_unit_and_the_writing_of_a_zone_change_little(case):
    def rewritten(table):
        moments = table["At"].map(lambda moment: moment.isoformat())
        return table.assign(Amount=table["Amount"] * 1e6 + 3e9, Age=table["Age"] * 12, At=moments)

    new = case.table(300, draw=1)
    found = risk(case.fit(rewritten(case.table())).model, rewritten(new))
    assert_close(found, risk(case.study().model, new), 0.02)


@cases("time lightgbm", "group blend")
def test_noise_a_constant_and_an_id_change_little(case):
    def widened(table):
        records = pd.factorize(table["At"])[0]
        noise = np.random.default_rng(len(table)).normal(size=len(table))[records]
        return table.assign(Noise=noise, Constant=7, Id=[f"R{len(table)}-{row:05}" for row in table.index])

    new = case.table(300, draw=1)
    study = case.fit(widened(case.table()))
    assert study.results["auc"].mean() == pytest.approx(case.study().results["auc"].mean(), abs=0.1)
    assert_close(risk(study.model, widened(new)), risk(case.study().model, new))


@cases("time lightgbm")
def test_a_cache_that_other_runs_have_filled_changes_nothing(case):
    table = case.table()
    others = [
        (table, "decision.rule=precision", "decision.at_least=0.5"),
        (table, "thresholds=false"),
        (table, "dataset.positive=no"),
        (table.assign(Note=table["Note"].str.replace("refund", "thanks")),),
        (table.assign(Left=table["Left"].mask(table.index < 40, "no")),),
    ]
    for other in others:
        case.fit(*other, save=False)
    warm = case.fit(table)
    assert warm.record.about["reused"] == 2
    assert_same(warm, case.study())
    assert warm.model.promise_ == case.study().model.promise_


@cases("group logistic", "time blend")
def test_new_rows_of_the_same_kind_get_what_was_promised(case):
    """With the usual five folds, since models of half the rows say too little of the saved one."""
    model = library.fit(case.table(1000), "Left", *(word for word in case.words if "folds" not in word)).model
    new, promised = case.table(3000, draw=1), model.promise_["scores"]
    check, probability, is_case = library.evaluate(model, new), risk(model, new), new["Left"] == "yes"
    assert check.verdict != "fails", check.answer
    assert (model.predict(new) == "yes").mean() == pytest.approx(promised["flagged"]["score"], abs=0.12)
    assert probability.mean() == pytest.approx(is_case.mean(), abs=0.07)
    assert roc_auc_score(is_case, probability) == pytest.approx(promised["auc"]["score"], abs=0.1)

import json

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, SVMSMOTE
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from skewlab import audit_table, load
from skewlab.audit import auditing
from skewlab.audit.interpolated import interpolated_rows
from skewlab.data.errors import Refusal
from skewlab.report.importance import standing_out

COLUMNS = list("abcde")


def cases(rows, seed=0, shift=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 5)), columns=COLUMNS)
    risk = 0.5 * table["a"] + shift + rng.logistic(size=rows)
    return table.assign(y=(risk > risk.quantile(0.85)).astype(int))


def repeated(table, times, noise):
    """The index stays that of the original row."""
    table = table.loc[table.index.repeat(times)]
    jitter = np.random.default_rng(1).normal(0, noise, (len(table), 5))
    return table.assign(**(table[COLUMNS] + jitter)).sample(frac=1, random_state=0)


def customers():
    return repeated(cases(150).assign(holder=[f"H{number}" for number in range(150)]), 4, 0.2)


def bursts():
    rng = np.random.default_rng(2)
    day = np.sort(rng.integers(300, size=1200))
    table = cases(1200, shift=rng.normal(0, 3, 30)[day // 10])
    return table.assign(seen=pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D"))


def originals_stay_on_one_side(audit):
    return not any(set(audit.X.index[train]) & set(audit.X.index[test]) for train, test in audit.split.split())


@pytest.mark.parametrize(
    ("table", "kind", "split"),
    [
        (customers(), "entity", "group"),
        (repeated(cases(200), 3, 0.01), "near_copies", "group"),
        (repeated(cases(600), np.where(cases(600)["y"], 70, 1), 0), "copies", "cv"),
    ],
)
def test_the_rows_of_one_original_stay_together(table, kind, split):
    audit = audit_table(table, "y")
    assert (audit.findings[0].kind, audit.split.name, list(audit.X)) == (kind, split, COLUMNS)
    assert originals_stay_on_one_side(audit)


def test_an_identifier_that_only_rare_rows_repeat_still_groups_them():
    table = cases(1500).assign(patient_id=[f"P{number}" for number in range(1500)])
    table = table.drop(table.index[table["y"] == 1][40:])
    audit = audit_table(repeated(table, np.where(table["y"], 4, 1), 0.1), "y")
    assert (audit.left_out, audit.findings[0].columns) == ({"patient_id": "identifier"}, ["patient_id"])
    assert originals_stay_on_one_side(audit)


def test_texts_that_are_near_copies_stay_together():
    rng = np.random.default_rng(0)
    words = ["".join(letters) for letters in rng.choice(list("abcdefghik"), (2000, 6))]
    table = cases(150)[["y"]].assign(message=[" ".join(rng.choice(words, 20)) for _ in range(150)])
    table = table.loc[table.index.repeat(3)]
    audit = audit_table(table.assign(message=table["message"] + " " + rng.choice(words, 450)), "y")
    assert originals_stay_on_one_side(audit)


def test_bursts_are_split_in_time_and_the_date_stays_a_feature():
    audit = audit_table(bursts().sample(frac=1, random_state=0), "y", folds=3)
    seen = audit.X["seen"]
    assert (audit.split.name, audit.split.get_n_splits()) == ("time", 3)
    assert all(seen.iloc[train].max() < seen.iloc[test].min() for train, test in audit.split.split())


def test_a_series_without_dates_is_split_by_the_order_of_its_rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1500, 5)).cumsum(axis=0) + rng.normal(0, 2, (1500, 5)), columns=COLUMNS)
    audit = audit_table(table, np.arange(1500) // 25 % 5 == 0)
    assert all(train.max() < test.min() for train, test in audit.split.split())


def test_exactly_the_rows_that_smote_added_are_left_out():
    table = cases(500)
    audit = audit_table(*SMOTE(random_state=0).fit_resample(table[COLUMNS], table["y"]))
    assert (audit.findings[0].kind, audit.X.index.tolist()) == ("synthetic", list(range(500)))


FOLLOWING = {
    "one rate": lambda net, rng: {"tax": (net * 0.2).round(2), "gross": (net * 1.2).round(2)},
    "three rates": lambda net, rng: {"tax": (tax := net * rng.choice([0.05, 0.1, 0.2], len(net))), "gross": net + tax},
    "a curve": lambda net, rng: {"log": np.log(net), "square": net**2},
}


@pytest.mark.parametrize("rows", [1000, 5000])
@pytest.mark.parametrize("steepness", [1, 4])
@pytest.mark.parametrize("kind", FOLLOWING)
def test_columns_that_follow_from_each_other_make_no_row_synthetic(kind, steepness, rows):
    rng = np.random.default_rng(rows)
    net = rng.gamma(2, 300, rows).round(2)
    labels = (rng.logistic(size=rows) < steepness * (net / 400 - 3.5) - 1).astype(int)
    assert not interpolated_rows(pd.DataFrame({"net": net, **FOLLOWING[kind](net, rng)}), labels).any()


@pytest.mark.parametrize("sampler", [SMOTE(k_neighbors=1, random_state=0), SVMSMOTE(random_state=0)])
def test_rows_on_lines_that_seldom_meet_are_found_too(sampler):
    table = cases(1000)
    X, y = sampler.fit_resample(table[COLUMNS], table["y"])
    assert interpolated_rows(X, y.to_numpy())[1000:].mean() > 0.7


def test_smotes_rows_are_found_beside_proportional_columns():
    table = cases(500).assign(tax=lambda table: table["a"] * 0.2, gross=lambda table: table["a"] * 1.2)
    X, y = SMOTE(random_state=0).fit_resample(table.drop(columns="y"), table["y"])
    assert interpolated_rows(X, y.to_numpy()).tolist() == [False] * 500 + [True] * (len(X) - 500)


@pytest.mark.parametrize("source", [load_iris, load_breast_cancer])
def test_a_clean_table_keeps_its_columns_and_scikit_learns_folds(source):
    X, y = source(return_X_y=True, as_frame=True)
    audit = audit_table(X.drop_duplicates(), y[~X.duplicated()], random_state=3)
    expected = StratifiedKFold(5, shuffle=True, random_state=3).split(audit.X, audit.y)
    assert list(audit.X) == list(X)
    assert [test.tolist() for _, test in audit.split.split()] == [test.tolist() for _, test in expected]


@pytest.mark.parametrize("leak", ["code", "reason", "index", "sorted"])
def test_a_giveaway_is_found_in_an_easy_task_of_three_classes(leak):
    X, y = load_iris(return_X_y=True, as_frame=True)
    forms = {
        "code": y.map({0: "x", 1: "y", 2: "z"}),
        "reason": y.map({2: "late"}),
        "index": y.groupby(y).cumcount() + 20 * y,
        "sorted": np.sort(np.random.default_rng(0).choice(10**6, 150, replace=False)),
    }
    table = X.assign(n=forms[leak], y=y).sample(frac=1, random_state=0)
    assert list(audit_table(table, "y").X) == list(X)
    assert "n" in audit_table(table, "y", keep=["n"]).X


def test_the_split_is_a_cv_of_scikit_learn():
    table = customers()
    audit, nearest = audit_table(table, "y", folds=3, repeats=2), KNeighborsClassifier(1)
    honest = cross_val_score(nearest, audit.X, audit.y, cv=audit.split, scoring="roc_auc")
    assert len(honest) == 6
    assert honest.mean() < 0.65 < 0.85 < cross_val_score(nearest, audit.X, audit.y, scoring="roc_auc").mean()
    with pytest.raises(Refusal, match="600 rows, not 10"):
        audit.split.split(audit.X.head(10))


def test_a_sweep_is_audited_once_and_says_what_it_did(skewlab, tmp_path, monkeypatch):
    table = customers()
    table.assign(refund=table["y"] * 20).to_csv("visits.csv", index=False)
    calls, find = [], auditing.find_dependence
    monkeypatch.setattr(auditing, "find_dependence", lambda *given: calls.append(1) or find(*given))
    words = "dataset.path=visits.csv dataset.target=y split.folds=3 thresholds=false page=false"
    answer = skewlab(f"run -m {words} model=tree,naive_bayes save=true out=out").partition("Protocol")[2]
    assert len(calls) == 1
    assert all(part in answer for part in ['"holder"', "split=cv", "dataset.keep=refund", "would claim roughly"])
    assert set(pd.read_csv("out/results.csv")["split"]) == {"group"}
    stored = json.loads((tmp_path / "out/run.json").read_text())["datasets"]["visits"]["audit"]["findings"]
    assert [finding["kind"] for finding in stored if finding["handled"]] == ["leak", "entity"]
    assert load(next(tmp_path.glob("out/runs/*/model"))).predict_proba(table[COLUMNS]).shape == (600, 2)
    assert "split=group split.column=holder" in skewlab(f"run {words} model=tree split=cv out=plain")


def test_the_audit_command_trains_nothing_and_a_benchmark_keeps_its_columns(skewlab, tmp_path):
    table = customers().drop(columns="holder")
    table.insert(0, "refund", table["y"] * 20)
    table.to_csv("visits.csv", index=False)
    header = "".join(f"@attribute {name} real\n" for name in table.columns[:-1]) + "@attribute y {0,1}\n@data\n"
    (tmp_path / "visits.arff").write_text(header + table.to_csv(index=False, header=False))
    own, benchmark = skewlab("audit visits.csv --target y"), skewlab("audit visits.arff")
    assert all(part in own for part in ["5 features", "dataset.keep=refund", "Split: group"])
    assert all(part in benchmark for part in ["6 features", "dataset.drop=refund", "Split: cv"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["visits.arff", "visits.csv"]


def test_a_date_that_orders_the_split_still_gives_its_hour(skewlab):
    rng = np.random.default_rng(0)
    seen = pd.Series(pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(5000, size=600), "h"))
    pd.DataFrame({"seen": seen, "x": rng.normal(size=600), "y": seen.dt.hour < 4}).to_csv("night.csv", index=False)
    words = "dataset.path=night.csv dataset.target=y model=tree split=time split.column=seen page=false"
    skewlab(f"run {words} split.folds=2 thresholds=false out=out")
    assert pd.read_csv("out/results.csv")["auc"].tolist() == [1, 1]
    assert "1 feature;" in skewlab(f"audit night.csv {words} dataset.drop=seen")


def test_an_id_that_repeats_and_is_sorted_by_class_is_left_out():
    table = cases(400).sort_values("y")
    assert list(audit_table(table.assign(child_id=np.arange(400) // 4), "y").X) == COLUMNS


@pytest.mark.parametrize(("falls", "named"), [([0.3, 0.02], "a"), ([0.3, 0.1], None), ([0.04, 0.001], None)])
def test_only_a_column_far_above_the_rest_is_named_as_a_possible_leak(falls, named):
    assert standing_out(pd.Series(falls, ["a", "b"])) == named


@pytest.mark.parametrize("seed", range(12))
def test_awkward_tables_get_folds_that_never_overlap(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([12, 60, 300])
    y = np.arange(rows) % rng.choice([2, 3, 6])
    columns = {
        "empty": np.full(rows, np.nan),
        "constant": np.ones(rows),
        "infinite": np.where(rng.random(rows) < 0.3, np.inf, rng.normal(size=rows)),
        "huge": rng.normal(size=rows) * 1e200,
        "label": np.where(y == 0, np.inf, rng.normal(size=rows)),
        "user_id": rng.integers(rows // 3, size=rows),
        "seen": pd.Series(pd.to_datetime(rng.integers(10**9, size=rows), unit="s")).mask(rng.random(rows) < 0.05),
        "comment": rng.choice(["", "!!!", "one two three", "四五六"], rows),
    }
    chosen = rng.choice(list(columns), rng.integers(1, 7), replace=False).tolist()
    table = pd.DataFrame({name: columns[name] for name in chosen}).assign(y=y)
    table = table.loc[table.index.repeat(rng.choice([1, 3]))]
    audit = audit_table(table, "y", text=[name for name in chosen if name == "comment"])
    assert all(len(train) and len(test) and not set(train) & set(test) for train, test in audit.split.split())

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit, RepeatedStratifiedKFold
from tables import blobs, dataset_of

from skewlab.data.copies import copies_among
from skewlab.data.errors import Refusal
from skewlab.data.partition import SplitConstraints, deal, groups_with_copies, inner_pairs, validation_pair
from skewlab.data.splits import Auto, ByGroup, ByTime, CrossValidation, Given, Holdout


def with_copies(seed=0):
    X, y = blobs((80, 20), seed=seed)
    source = np.random.default_rng(seed).integers(100, size=300)
    return X[source], y[source], source


def test_plain_folds_are_scikit_learns():
    X, y = blobs((80, 20))
    folds = CrossValidation(repeats=2).make(dataset_of(X, y), 7).folds
    expected = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=7).split(X, y)
    assert [(fold.repeat, fold.fold) for fold in folds] == [(repeat, fold) for repeat in (0, 1) for fold in range(5)]
    for fold, (train, test) in zip(folds, expected, strict=True):
        assert (fold.train.tolist(), fold.test.tolist()) == (train.tolist(), test.tolist())


@pytest.mark.parametrize(
    "split",
    [CrossValidation(repeats=2), Holdout(repeats=3), ByGroup(column="c"), ByTime(column="c"), Given()],
    ids=type,
)
def test_no_split_parts_the_copies_of_a_record(split):
    X, y, source = with_copies()
    aside = pd.DataFrame({"c": np.arange(300.0)})
    made = split.make(dataset_of(X, y, aside=aside, held_out=np.arange(300) >= 250), 0)
    for fold in made.folds:
        assert len(fold.train) and len(fold.test)
        assert not set(source[fold.train]) & set(source[fold.test])


def test_copies_may_be_ignored_and_chance_twins_may_be_joined():
    X, y, source = with_copies()
    fold = CrossValidation(duplicates="ignore").make(dataset_of(X, y), 0).folds[0]
    assert set(source[fold.train]) & set(source[fold.test])
    switches = np.random.default_rng(0).integers(2, size=(300, 5)).astype(float)
    assert groups_with_copies(lambda: copies_among(switches), "auto") is None
    assert len(set(groups_with_copies(lambda: copies_among(switches), "together"))) == 32


def test_groups_that_share_a_copied_record_are_joined():
    values = np.array([[1.5], [2.5], [2.5], [3.5], [4.5]])
    joined = groups_with_copies(
        lambda: copies_among(values), "together", np.array(["a", "a", "b", "b", None], dtype=object)
    )
    assert joined.tolist() == [0, 0, 0, 0, 1]


@given(st.integers(0, 10_000), st.integers(2, 6), st.integers(2, 4), st.sampled_from([40, 3000]))
def test_dealing_keeps_groups_whole_and_classes_in_proportion(seed, parts, classes, group_count):
    rng = np.random.default_rng(seed)
    groups = rng.integers(group_count, size=4 * group_count)
    labels = rng.choice(classes, group_count, p=np.r_[0.7, np.full(classes - 1, 0.3 / (classes - 1))])[groups]
    part = deal(labels, groups, [1] * parts, rng)
    assert pd.Series(part).groupby(groups).nunique().max() == 1
    counts = pd.crosstab(part, labels).reindex(range(parts), fill_value=0)
    assert (counts.max() - counts.min()).max() <= 2 * np.bincount(groups).max()


def test_a_class_of_three_rows_gives_three_folds_and_one_of_one_row_is_refused():
    made = CrossValidation().make(dataset_of(*blobs((30, 3))), 0)
    assert len(made.folds) == 3
    assert "3 folds" in made.notes[0]
    with pytest.raises(Refusal, match='class "1" has one row'):
        CrossValidation().make(dataset_of(*blobs((30, 1))), 0)
    with pytest.raises(Refusal, match="too small"):
        Holdout().make(dataset_of(*blobs((30, 2))), 0)


def test_a_holdout_has_its_share_of_each_class():
    X, y = blobs((70, 30))
    (fold,) = Holdout(test_size=0.3).make(dataset_of(X, y), 0).folds
    assert np.bincount(y[fold.test]).tolist() == [21, 9]
    assert sorted([*fold.train, *fold.test]) == list(range(100))


def test_time_folds_train_only_on_the_past():
    X, y = blobs((200, 100))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(40, size=300), "D")
    folds = ByTime(column="day").make(dataset_of(X, y, aside=pd.DataFrame({"day": days})), 0).folds
    assert len(folds) == 5
    for fold in folds:
        assert fold.train.tolist() == np.flatnonzero(days < days[fold.test].min()).tolist()
    assert days[folds[-1].test].max() == days.max()


def test_rows_inside_fit_respect_groups_and_time():
    _, y = blobs((200, 100))
    groups, times = np.arange(300) // 5, np.random.default_rng(0).integers(50, size=300)
    for train, held in [validation_pair(y, SplitConstraints(groups), 0), *inner_pairs(y, SplitConstraints(groups), 0)]:
        assert len(held) and not set(groups[train]) & set(groups[held])
    for train, held in [
        validation_pair(y, SplitConstraints(times=times), 0),
        *inner_pairs(y, SplitConstraints(times=times), 0),
    ]:
        assert times[train].max() < times[held].min()
    assert np.bincount(y[validation_pair(y, SplitConstraints(), 0)[1]]) == pytest.approx([200 / 8, 100 / 8], abs=0.5)


@pytest.mark.parametrize("settings", [{"folds": 1}, {"folds": 2.5}, {"repeats": True}, {"duplicates": "never"}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(Refusal, match=f"split.{next(iter(settings))} is .* Set it to"):
        CrossValidation(**settings)


def test_a_column_of_folds_is_used_exactly_as_given_even_with_copies():
    X, y, _ = with_copies()
    column = np.random.default_rng(0).choice([10.0, 2.0, 7.0, np.nan], 300)
    made = Given(column="fold").make(dataset_of(X, y, aside=pd.DataFrame({"fold": column})), 0)
    expected = PredefinedSplit(np.nan_to_num(column, nan=-1)).split()
    for fold, (train, test) in zip(made.folds, expected, strict=True):
        assert (fold.train.tolist(), fold.test.tolist()) == (train.tolist(), test.tolist())


@pytest.mark.parametrize("column", [np.zeros(100), np.full(100, np.nan)])
def test_a_column_of_folds_that_leaves_nothing_to_train_or_test_on_is_refused(column):
    with pytest.raises(Refusal, match='"fold"'):
        Given(column="fold").make(dataset_of(*blobs((80, 20)), aside=pd.DataFrame({"fold": column})), 0)


def test_a_split_in_time_without_a_column_goes_by_row_order():
    folds = ByTime(folds=3).make(dataset_of(np.arange(100.0), np.arange(100) % 2), 0).folds
    assert [(fold.train.tolist(), fold.test.tolist()) for fold in folds] == [
        (list(range(start)), list(range(start, start + 25))) for start in (25, 50, 75)
    ]


def test_a_panel_is_split_by_time_and_by_group_at_once():
    month, customer = np.divmod(np.arange(1200), 100)
    made = Auto().make(dataset_of(np.arange(1200.0), customer % 3 == 0), 0, SplitConstraints(customer, month))
    assert len(made.folds) == 5
    for fold in made.folds:
        assert month[fold.train].max() < month[fold.test].min()
        assert len(set(customer[fold.train])) == len(set(customer[fold.test])) == 50
        assert not set(customer[fold.train]) & set(customer[fold.test])

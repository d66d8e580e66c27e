import numpy as np
import pytest
from report.made_up import record, run
from scipy import stats

from skewlab.evaluation.comparisons import FEW_DATASETS, FEW_FOLDS, against_reference, choose_reference
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.ranking import against_leader, rank
from skewlab.pipeline import Predictions

LOW, HIGH = [0.50, 0.60, 0.55, 0.52, 0.58], [0.61, 0.68, 0.66, 0.61, 0.70]
MEANS = np.random.default_rng(0).uniform(0.5, 0.7, (8, 3)) + np.array([0, 0.1, 0.2])
RESAMPLERS = ["none", "smote", "ogpg"]


def study(means=MEANS, model="knn"):
    return [
        run(f"set{down}", resampler, model, [mean - 0.01, mean + 0.01])
        for down, row in enumerate(means)
        for resampler, mean in zip(RESAMPLERS, row, strict=False)
    ]


def compared(made, score="f1"):
    return [one for one in against_reference(Grid(made)) if one.score == score]


def test_wilcoxon_and_holm_within_each_model():
    found = compared(record(*study(), *study(MEANS[::-1] ** 2, "tree"), reference="ogpg"))
    assert [one.pair[2:] for one in found] == [(m, "ogpg", r) for m in ("knn", "tree") for r in ("none", "smote")]
    p = [stats.wilcoxon(MEANS[:, 2], MEANS[:, rival]).pvalue for rival in (0, 1)]
    assert [one.p for one in found[:2]] == pytest.approx(p)
    assert min(one.p_holm for one in found[:2]) == pytest.approx(2 * min(p))
    assert found[1].r_plus == stats.wilcoxon(MEANS[:, 2], MEANS[:, 1], alternative="greater").statistic
    assert found[1].r_plus + found[1].r_minus == 36
    assert found[1].wins == (MEANS[:, 2] > MEANS[:, 1]).sum() == 8 - found[1].losses


def test_a_lower_brier_score_wins():
    made = record(*study())
    higher, lower = compared(made, "f1")[1], compared(made, "brier")[1]
    assert (lower.r_plus, lower.wins, lower.p) == (higher.r_minus, higher.losses, higher.p)
    assert rank(Grid(made), "brier").by_family.index[0] == "knn+none"


def test_a_family_counts_once():
    made = record(*study(), families=dict.fromkeys(["set0", "set1", "set2"], "yeast"))
    means = np.vstack([MEANS[:3].mean(axis=0), MEANS[3:]])
    assert compared(made)[0].p == pytest.approx(stats.wilcoxon(means[:, 0], means[:, 1]).pvalue)
    ranking = rank(Grid(made), "f1")
    assert ranking.families == 6
    assert ranking.p == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)
    assert list(ranking.by_task) == pytest.approx(sorted(stats.rankdata(-MEANS, axis=1).mean(axis=0)))
    # The critical value for three methods is 2.343 in printed tables.
    assert ranking.critical_difference == pytest.approx(2.343 * (3 * 4 / (6 * 6)) ** 0.5, abs=1e-3)


def test_few_data_sets_are_tested_one_by_one():
    across, *each = compared(record(*study(MEANS[:3, :2])))
    assert (across.test, np.isnan(across.p)) == (FEW_DATASETS, True)
    assert [(one.task, one.test) for one in each] == [(f"set{n}", "corrected_t") for n in range(3)]


def test_identical_methods_tie():
    made = record(*study(np.repeat(MEANS[:, :1], 3, axis=1)))
    assert [(one.p, one.ties) for one in compared(made)] == [(1, 8), (1, 8)]
    ranking = rank(Grid(made), "f1")
    assert (ranking.p, list(ranking.by_family)) == (1, [2, 2, 2])


def test_a_failed_or_missing_cell_leaves_its_data_set_out():
    runs = study()
    runs[1] = run("set0", "smote", "knn", [0.99, None])
    del runs[5]
    smote, ogpg = compared(record(*runs))
    assert smote.p == pytest.approx(stats.wilcoxon(MEANS[1:, 0], MEANS[1:, 1]).pvalue)
    assert ogpg.wins + ogpg.losses == 7
    assert rank(Grid(record(*runs)), "f1").tasks == [f"set{n}" for n in range(2, 8)]


def test_a_method_that_is_mostly_missing_is_not_ranked():
    ranking = rank(Grid(record(*study(), run("set0", "uws", "knn", [0.9, 0.9]))), "f1")
    assert (len(ranking.tasks), "knn+uws" in ranking.by_task) == (8, False)


def test_folds_are_paired_by_seed_repeat_and_fold():
    made = record(run("a", "none", "knn", LOW), run("a", "none", "knn", HIGH, seed=1), run("a", "smote", "knn", HIGH))
    made.results = made.results.sample(frac=1, random_state=0)
    differences = np.subtract(LOW, HIGH)
    t = differences.mean() / (differences.std(ddof=1) * (1 / 5 + 2 * 20 / 80) ** 0.5)
    (one,) = compared(made)
    assert (one.p, one.losses) == (pytest.approx(2 * stats.t.cdf(t, 4)), 5)


@pytest.mark.parametrize(
    "runs",
    [
        [run("a", "none", "knn", LOW), run("a", "smote", "knn", HIGH, seed=1)],
        [run("a", r, "knn", [s], split="holdout") for r, s in [("none", 0.5), ("smote", 0.9)]],
    ],
    ids=["other seeds", "one holdout"],
)
def test_no_test_without_two_shared_folds(runs):
    assert [one.test for one in compared(record(*runs))] == [FEW_FOLDS]


@pytest.mark.parametrize(("split", "moves", "test"), [("my_own", 0, FEW_FOLDS), ("given", 1, "corrected_t")])
def test_seeds_add_folds_only_if_they_test_other_rows(split, moves, test):
    runs = []
    for resampler, values in [("none", LOW), ("smote", HIGH)]:
        for seed, value in enumerate(values):
            runs.append(run("a", resampler, "knn", [value], split=split, seed=seed))
            rows = np.roll(np.arange(20), seed) + moves * seed
            runs[-1][0].tested = Predictions.of_scores("ab", 1, np.ones((20, 2)), row=rows)
    assert [one.test for one in compared(record(*runs))] == [test]


def test_settings_of_the_data_and_of_the_method_are_kept_apart():
    grid = Grid(
        record(
            run("a", "smote", "knn", LOW, variant="thresholds=false"),
            run("a", "smote", "knn", HIGH, variant="model.k=3 thresholds=false"),
            run("a", "smote", "knn", HIGH, variant="dataset.drop=first name thresholds=false"),
        )
    )
    assert list(grid.tasks) == ["a", "a (dataset.drop=first name)"]
    assert list(grid.methods) == ["knn+smote", "knn+smote (model.k=3)"]
    assert len(set(grid.families.values())) == 1


@pytest.mark.parametrize(
    ("methods", "reference", "pairs"),
    [
        ("smote/knn none/knn", None, [("knn", "none", "smote")]),
        ("smote/knn ogpg/knn", None, [("knn", "smote", "ogpg")]),
        ("smote/knn ogpg/knn", "absent", [("knn", "smote", "ogpg")]),
        ("none/knn none/tree smote/knn smote/tree", "tree", [("none", "tree", "knn"), ("smote", "tree", "knn")]),
        ("uws/net none/xgboost", None, [("all", "net+uws", "xgboost+none")]),
        ("none/knn smote/knn uws/net", None, [("knn", "none", "smote"), ("all", "knn+none", "net+uws")]),
    ],
)
def test_who_is_set_against_whom(methods, reference, pairs):
    made = record(*(run("a", *method.split("/"), LOW) for method in methods.split()), reference=reference)
    assert [one.pair[2:] for one in compared(made)] == pairs
    assert ("absent was not run" in choose_reference(Grid(made)).reason) == (reference == "absent")


def test_the_leader_is_corrected_over_all_pairs():
    made = record(run("a", "none", "knn", LOW), run("a", "smote", "knn", HIGH), run("a", "ogpg", "knn", HIGH[::-1]))
    p = against_leader(Grid(made), "a")
    assert p.index[0] == "knn+smote"
    assert p["knn+none"] == pytest.approx(3 * compared(made, "pr_auc")[0].p)


def test_a_loss_can_be_the_reference():
    variants = ["", "model.loss=focal", "model.loss=my.own"]
    made = record(*(run("a", "none", "mlp", LOW, variant=variant) for variant in variants), reference="my.own")
    assert [(one.pair.a, one.pair.b) for one in compared(made)] == [
        ("mlp (model.loss=my.own)", "mlp"),
        ("mlp (model.loss=my.own)", "mlp (model.loss=focal)"),
    ]

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from report.made_up import record, run
from scipy import stats

from skewlab.evaluation.comparisons import ranking_groups
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.ranking import rank
from skewlab.report.analysis import Analysis
from skewlab.report.answer import answer
from skewlab.report.writing import write_analysis

# The AUCs of four forms of C4.5 in table 6 of Demšar (2006), JMLR 7. He ranks one pair apart that rounds alike.
DEMSAR = {
    "plain": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
    "m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
    "cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.1, 946],
    "m_cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
}


def runs_of(columns, model):
    return [
        run(f"set{number}", resampler, model, [value / 1000])
        for resampler, values in columns.items()
        for number, value in enumerate(values)
    ]


def test_demsars_example_comes_out_within_its_classifier_beside_a_worse_one(tmp_path):
    alike = {name: np.roll([400, 410, 420, 430] * 4, shift)[:14] for shift, name in enumerate(DEMSAR)}
    made = record(*runs_of(DEMSAR, "tree"), *runs_of(alike, "knn"), metric="auc", reference="plain")
    write_analysis(Analysis(made), tmp_path, page=False)
    ranks = pd.read_csv(tmp_path / "tables/ranks_auc.csv").query("Within == 'tree'").set_index("Method")
    assert list(ranks.loc[list(DEMSAR), "Mean rank"]) == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    rivals = ranks.loc[["m_cf", "m", "cf"]]
    assert list(-rivals["z"].astype(float)) == pytest.approx([2.416, 2.342, 0.512], abs=2e-3)
    assert list(rivals["p"]) == pytest.approx([0.016, 0.019, 0.607], abs=2e-3)
    assert list(rivals["Holm p"] < 0.05) == [True, True, False]
    friedman = pd.read_csv(tmp_path / "tables/friedman.csv").query("Score == 'AUC'").set_index("Within")
    assert list(friedman.index) == ["tree", "knn"]
    assert list(friedman.loc["tree", ["F", "CD"]]) == pytest.approx([3.69, 1.25], abs=5e-3)
    # He prints 9.28, without the correction for the ties: one of four methods, and three of two.
    assert friedman.loc["tree", "Chi-square"] * (1 - (60 + 3 * 6) / (14 * 60)) == pytest.approx(9.28, abs=5e-3)
    assert friedman.loc["knn", "p"] > 0.9
    within = pd.read_csv(tmp_path / "tables/auc.csv").iloc[-1]
    assert (within["Data set"], within["tree+m"]) == ("Mean rank within model", 2)
    said = " ".join(answer(made))
    assert "With tree, m_cf has the best mean rank: 1.96 among 4 (Friedman's p = 0.017)." in said
    assert "all methods at once" not in said


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.integers(3, 5))
def test_friedmans_test_is_scipys_also_with_ties(seed, methods):
    values = np.random.default_rng(seed).integers(500, 504, (methods, 7))
    ranking = rank(Grid(record(*runs_of(dict(zip("abcde", values, strict=False)), "knn"))), "f1")
    assert (ranking.statistic, ranking.p) == pytest.approx(tuple(stats.friedmanchisquare(*values)))


@pytest.mark.parametrize(
    ("methods", "reference", "groups"),
    [
        ("none/knn smote/knn none/tree smote/tree", None, {"knn": "knn+none", "tree": "tree+none"}),
        ("none/knn smote/knn none/tree smote/tree", "tree", {"none": "tree+none", "smote": "tree+smote"}),
        ("none/knn smote/knn uws/net", "smote", {"all": "knn+smote", "knn": "knn+smote"}),
    ],
)
def test_who_is_ranked_together(methods, reference, groups):
    made = record(*(run("a", *method.split("/"), [0.5]) for method in methods.split()), reference=reference)
    assert {within: group.reference for within, group in ranking_groups(Grid(made)).items()} == groups

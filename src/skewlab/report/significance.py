"""The tables of tests."""

import numpy as np
import pandas as pd

from skewlab.data.words import listing, sentences
from skewlab.evaluation.comparisons import Comparison, RankingGroup, choose_reference
from skewlab.evaluation.grid import Grid
from skewlab.evaluation.intervals import score_range
from skewlab.evaluation.paired import FEWEST_FAMILIES, LEVEL
from skewlab.evaluation.ranking import Ranking
from skewlab.evaluation.record import SCORES
from skewlab.report.table import Entry, Table, number, p_value
from skewlab.report.wording import SCORE_NAMES, macro_note, protocol

SIGNIFICANCE_COLUMNS = ["metric", "within", "a", "b", "test", "r_plus", "r_minus", "p", "p_holm"]
_ACROSS = (
    "Two-sided Wilcoxon signed-rank test on one mean for each data set, a family of related sets counted once; "
    f"R+ sums the ranks where A is better. It needs {FEWEST_FAMILIES} families."
)
_ON_ONE = (
    "Two-sided paired t-test over the folds that both methods finished, corrected for folds sharing their "
    "training rows (Nadeau and Bengio, 2003, with twice their correction). It needs two such folds."
)


def significance_frame(grid: Grid, comparisons: list[Comparison]) -> pd.DataFrame:
    """What `significance.csv` holds."""
    rows = [
        [one.score, _within(grid, one), one.pair.a, one.pair.b, one.test, one.r_plus, one.r_minus, one.p, one.p_holm]
        for one in comparisons
    ]
    return pd.DataFrame(rows, columns=SIGNIFICANCE_COLUMNS)


def reference_tables(grid: Grid, comparisons: list[Comparison], score: str) -> list[Table]:
    """One score's tests of the reference against each rival."""
    if not (chosen := [one for one in comparisons if one.score == score]):
        return []
    _, name, reason = choose_reference(grid)
    name = grid.names.get(name, name)
    opening = f"{SCORE_NAMES[score]}: the reference A ({name}, {reason}) against each rival B."
    holm = "Holm's correction runs over the rows with the same Within"
    return _tables(grid, chosen, f"{SCORE_NAMES[score]} against {name}", opening, holm, with_score=False)


def threshold_tables(grid: Grid, comparisons: list[Comparison]) -> list[Table]:
    """The tests of moving the threshold against each resampler."""
    opening = (
        "A is the model without resampling, its threshold moved for the score. B is the model with a resampler: "
        "at its own decision, or in the tuned rows with its threshold moved too."
    )
    holm = "Holm's correction runs over the rows with the same Score"
    return _tables(grid, comparisons, "Moving the threshold against resampling", opening, holm, with_score=True)


def friedman_table(grid: Grid, groups: dict[str, RankingGroup], rankings: dict[str, dict[str, Ranking]]) -> list[Table]:
    """Friedman's test for each score and group that has enough families and methods; no table if none has."""
    rows = [
        [
            Entry(SCORE_NAMES[score]),
            Entry(within),
            Entry(listing([groups[within].members[method] for method in ranking.leaders], 3)),
            number(len(ranking.by_family), "d"),
            number(ranking.families, "d"),
            number(ranking.statistic, ".2f"),
            p_value(ranking.p, ranking.p < LEVEL),
            number(ranking.f_statistic, ".2f"),
            p_value(ranking.f_p, ranking.f_p < LEVEL),
            number(ranking.critical_difference, ".2f"),
        ]
        for score, by_group in rankings.items()
        for within, ranking in by_group.items()
        if not np.isnan(ranking.p)
    ]
    caption = sentences(
        "Friedman's test that the methods with the same Within rank alike, corrected for ties, a family of related "
        "data sets counted once; Iman and Davenport's F; and Nemenyi's critical difference (CD) in mean rank at the "
        f"{LEVEL} level.",
        macro_note(grid, rankings),
        protocol(grid),
    )
    header = ["Score", "Within", "Best mean rank", "Methods", "Families", "Chi-square", "p", "F", "p of F", "CD"]
    return [Table("Friedman's test", caption, header, rows, labels=3)] if rows else []


def rank_table(grid: Grid, groups: dict[str, RankingGroup], rankings: dict[str, Ranking], score: str) -> list[Table]:
    """One score's mean ranks within each group, with Holm's test against the reference; no table on one data set."""
    rows = []
    for within, ranking in rankings.items():
        members, reference = groups[within]
        if len(ranking.tasks) < 2:
            continue
        tests = ranking.against(reference)
        for method, mean_rank in ranking.by_family.items():
            z, p, p_holm = tests.get(str(method), (np.nan, np.nan, np.nan))
            figures = [number(z, "+.3f"), p_value(p), p_value(p_holm, ranking.p < LEVEL and p_holm < LEVEL)]
            if method == reference:
                figures = [Entry("reference"), Entry(""), Entry("")]
            rows.append([Entry(within), Entry(members[str(method)]), number(mean_rank), *figures])
    name = SCORE_NAMES[score]
    caption = sentences(
        f"Mean rank in {name} among the methods with the same Within, a family of related data sets counted once; 1 is "
        "best. z is positive where a method ranks behind the reference. Holm's correction runs over the same Within; "
        f"bold is below {LEVEL} where Friedman's p is too. It needs three methods and {FEWEST_FAMILIES} families.",
        macro_note(grid, [score]),
        protocol(grid),
    )
    header = ["Within", "Method", "Mean rank", "z", "p", "Holm p"]
    return [Table(f"Mean ranks in {name}", caption, header, rows, labels=2)] if rows else []


def _tables(
    grid: Grid, comparisons: list[Comparison], title: str, opening: str, holm: str, with_score: bool
) -> list[Table]:
    tables, macro = [], macro_note(grid, dict.fromkeys(one.score for one in comparisons))
    first = 0 if with_score else 1
    for on_one, test, middle in [(False, _ACROSS, ["R+", "R-"]), (True, _ON_ONE, ["95% low", "95% high"])]:
        if rows := [_row(grid, one)[first:] for one in comparisons if bool(one.task) == on_one]:
            labels = ["Score", "Within", "A", "B"][first:]
            header = [*labels, "A's lead", *middle, "Wins/ties/losses", "p", "Holm p", "Better"]
            caption = sentences(opening, test, f"{holm}; bold is below {LEVEL}.", macro, protocol(grid))
            scope = "" if len(grid.tasks) == 1 else ", on each data set" if on_one else ", across data sets"
            tables.append(Table(title + scope, caption, header, rows, len(labels)))
    return tables


def _row(grid: Grid, one: Comparison) -> list[Entry]:
    least, most = score_range(one.score, None) if one.score in SCORES else (-np.inf, np.inf)
    widest = most - least  # that two scores can differ by
    middle = [number(bound, "+.3f") for bound in np.clip([one.low, one.high], -widest, widest)]
    better = (one.pair.a if one.first_leads else one.pair.b) if one.significant else "cannot tell"
    return [
        *map(Entry, [SCORE_NAMES[one.score], _within(grid, one), one.pair.a, one.pair.b]),
        number(one.gain, "+.3f"),
        *(middle if one.task else [number(one.r_plus, "g"), number(one.r_minus, "g")]),
        Entry(f"{one.wins} / {one.ties} / {one.losses}"),
        p_value(one.p),
        p_value(one.p_holm, one.significant),
        Entry("too little data" if np.isnan(one.p) else better, bold=one.significant),
    ]


def _within(grid: Grid, one: Comparison) -> str:
    return f"{one.task}: {one.pair.within}" if one.task and len(grid.tasks) > 1 else one.pair.within

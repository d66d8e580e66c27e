"""Tao, Wei, Song, Dou and Mu, 2023."""

from collections.abc import Iterator
from typing import NamedTuple

from papers.markdown import Claim, claims, figures, scores, table
from papers.study import MOVED, Row, Study
from skewlab.evaluation.paired import LEVEL, signed_rank

SMALL = ["abalone3vs11", "ecoli3", "glass0", "haberman", "new_thyroid1", "pima", "vehicle0", "wisconsin"]
LARGER = ["abalone19", "car_good", "page_blocks0", "segment0", "winequality_red4", "yeast3"]
SCORES = {"f1": "F1", "gmean": "G-mean"}
MODELS = {"knn": "k-NN", "tree": "tree"}
RIVALS = {"smote": "SMOTE", "adasyn": "ADASYN", "borderline_smote": "Borderline-SMOTE", "cbso": "CBSO"}
LGOS = Row("LGOS-style", "tree", "lgos", "paper")


class Test(NamedTuple):
    """Wilcoxon's test of OGPG against a rival."""

    r_plus: float
    r_minus: float
    p: float

    @property
    def won(self) -> bool:
        return bool(self.p <= LEVEL and self.r_plus > self.r_minus)


def _ogpg(model: str, label: str = "paper") -> Row:
    return Row("OGPG", model, "ogpg", label)


def _rivals(model: str) -> list[Row]:
    return [Row(title, model, name, "paper") for name, title in RIVALS.items()]


def tables(study: Study) -> dict[str, str]:
    blocks = [(model, _rivals(model), SMALL) for model in MODELS] + [("tree", [LGOS], LARGER)]
    tests = {
        (model, rival.title): [_test(study, rival, tasks, score) for score in SCORES]
        for model, rivals, tasks in blocks
        for rival in rivals
    }
    header = ["Model", "Rival", *(f"{name} {part}" for name in SCORES.values() for part in ("R+", "R-", "p"))]
    rows = [
        [MODELS[model], rival, *(cell for one in pair for cell in (f"{one[0]:g}", f"{one[1]:g}", figures(one.p)))]
        for (model, rival), pair in tests.items()
    ]
    means = [
        scores(study, f"{MODELS[model]}, {name}", [*rivals, _ogpg(model), MOVED, _default(model)], tasks, [score])
        for model, rivals, tasks in blocks
        for score, name in SCORES.items()
    ]
    return {"claims": claims(_claims(study, tests)), "tests": table(header, rows, 2), "scores": "\n\n".join(means)}


def choices(study: Study) -> str:
    forms = {
        "paper": "The paper's form",
        "no_guard": "Step 1 drops every noisy row",
        "no_smote": "No rows by SMOTE",
        "mild": "A penalty of 1, not 10",
        "slow": "A tenth of the learning rate",
    }
    pairs = [(model, score) for model in MODELS for score in SCORES]

    def means(resampler: str, label: str) -> list[str]:
        found = [study.means([Row("", model, resampler, label)], SMALL, score) for model, score in pairs]
        return [figures(one.to_numpy().mean()) for one in found]

    def won(label: str) -> str:
        tests = [_test(study, rival, SMALL, score, label) for model, score in pairs for rival in _rivals(model)]
        return f"{sum(test.won for test in tests)} of {len(tests)}"

    rows = [[title, *means("ogpg", label), won(label)] for label, title in forms.items()]
    header = ["Form", *(f"{MODELS[model]}, {SCORES[score]}" for model, score in pairs), "Tests won"]
    return table(header, [*rows, ["SMOTE", *means("smote", "paper"), ""]])


def _default(model: str) -> Row:
    return Row("*skewlab's `ogpg`*", model, "ogpg")


def _test(study: Study, rival: Row, tasks: list[str], score: str, label: str = "paper") -> Test:
    ours, theirs = study.means([_ogpg(rival.model, label), rival], tasks, score).to_numpy()
    return Test(*signed_rank(ours - theirs))


def _claims(study: Study, tests: dict[tuple[str, str], list[Test]]) -> Iterator[Claim]:
    sets = len(study.having(SMALL))
    for score, claimed in [("f1", 8), ("gmean", 7)]:
        wins = {model: study.wins(_ogpg(model), _rivals(model), SMALL, score) for model in MODELS}
        ours = ", ".join(f"{count} of {sets} with {MODELS[model]}" for model, count in wins.items())
        yield Claim(
            f"Best {SCORES[score]} on the small sets", f"{claimed} of 8", ours, sum(wins.values()) / 2 / claimed
        )
    spreads = [
        study.means([_ogpg(model), *_rivals(model)], SMALL, score, spread=True).mean(axis="columns")
        for model in MODELS
        for score in SCORES
    ]
    least, means = sum(one.iloc[0] <= one.min() for one in spreads), sum(spreads) / len(spreads)
    ours = (
        f"The least in {least} of 4 (two models, two scores); mean standard deviation {means.iloc[0]:.3f} against "
        f"{means.iloc[1:].min():.3f} to {means.iloc[1:].max():.3f}"
    )
    yield Claim("A smaller spread", "Box plots", ours, least / len(spreads))
    small = sum(one.won for (_, rival), pair in tests.items() if rival != LGOS.title for one in pair)
    yield Claim("Significantly better than four rivals", "14 of 16 tests", f"{small} of 16", small / 14)
    larger = sum(one.won for one in tests["tree", LGOS.title])
    yield Claim("Significantly better than LGOS", "2 of 2 tests", f"{larger} of 2", larger / 2)

"""Huang, Chen, Chen and Zeng, 2023."""

from collections.abc import Iterator

from papers.markdown import Claim, claims, figures, scores, table
from papers.study import MOVED, Row, Study

TASKS = ["wdbc", "cargo2000", "pima", "heart", "ionosphere", "vehicle"]
CNN1D, LOGISTIC = Row("CNPM1D", "cnn1d", label="paper"), Row("Logistic regression", "logistic")
IMAGES = [
    Row(f"CNPM2D, {name}", "cnn2d", "random_over", "paper", f"representation.cells={cells}")
    for cells, name in [("zscore", "z-scores"), ("log", "log")]
]
MODELS = [LOGISTIC, Row("SVM", "svm"), Row("Tree", "tree"), Row("Random forest", "random_forest")]
MODELS += [Row("Naive Bayes", "naive_bayes")]
DEFAULTS = [Row(f"*skewlab's `{model}`*", model) for model in ("cnn1d", "cnn2d")]
ONE_ROW = 1 / 114  # of the test rows of wdbc


def tables(study: Study) -> dict[str, str]:
    rows = [*MODELS, CNN1D, *IMAGES, MOVED, *DEFAULTS]
    return {"claims": claims(_claims(study)), "scores": scores(study, "Accuracy", rows, TASKS, ["accuracy"])}


def choices(study: Study) -> str:
    forms = {"paper": "CNPM1D as above", "wide": "Blocks of 32 and 64 channels", "patient": "All 100 epochs"}
    logistic, rows = study.splits(LOGISTIC, "wdbc", "accuracy"), []
    for row in [*(Row(title, "cnn1d", label=label) for label, title in forms.items()), LOGISTIC]:
        found = study.splits(row, "wdbc", "accuracy")
        counts = [found > 1 - 1.5 * ONE_ROW, found - logistic > 2.5 * ONE_ROW]
        rows.append([row.title, figures(found.mean(), digits=4), *(f"{one.sum()} of {len(one)}" for one in counts)])
    return table(["Form", "Mean accuracy", "Splits with 113 of 114 or more", "Splits with a lead of 3 rows"], rows)


def _claims(study: Study) -> Iterator[Claim]:
    ours, logistic = (study.splits(row, "wdbc", "accuracy") for row in (CNN1D, LOGISTIC))
    found = f"{ours.mean():.4f}; from {ours.min():.4f} to {ours.max():.4f} over the splits"
    yield Claim("CNPM1D on wdbc, to one test row", "0.9912, on one split", found, ours.mean() >= 0.9912 - ONE_ROW)
    lead = ours.mean() - logistic.mean()
    yield Claim(
        "Its lead there over logistic regression, to one test row", "+0.026", f"{lead:+.3f}", lead >= 0.026 - ONE_ROW
    )
    for task in study.having(["cargo2000"]):
        accuracy = study.mean(CNN1D, task, "accuracy")
        yield Claim(
            "CNPM1D on Cargo 2000, to one test row", "1.0", figures(accuracy, digits=4), accuracy >= 1 - 1 / 789
        )
    means = study.means([CNN1D, *IMAGES], TASKS, "accuracy")
    rows, *images = means.mean(axis="columns")
    wins = study.wins(CNN1D, IMAGES, TASKS, "accuracy")
    found = f"Mean {rows:.3f} against {figures(*images)} (z-scores / log); best on {wins} of {means.shape[1]}"
    yield Claim("CNPM1D is better than CNPM2D", "A little better", found, rows >= max(images))
    wins, most = study.wins(CNN1D, MODELS, TASKS, "accuracy"), means.shape[1] // 2 + 1
    yield Claim("CNPM1D beats five models", "On most sets", f"On {wins} of {means.shape[1]}", wins / most)

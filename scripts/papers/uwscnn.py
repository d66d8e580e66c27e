"""Xu, Jiao, Zhang and Chen, 2023."""

from collections.abc import Iterator

from papers.markdown import Claim, averages, claims, figures, scores
from papers.study import MOVED, Row, Study

SCORES = ["f1", "gmean"]
APART, TOGETHER = "diabetes, apart", "diabetes"
THEIRS = ["adult", "shoppers", APART]
ONE_ROW = 0.025  # of F1, among the 52 test rows of diabetes


def _net(title: str, resampler: str) -> Row:
    return Row(title, "struct_class_net", resampler, "paper")


NETWORK, WEIGHTED, UWS = _net("Struct_Class_Net", "none"), _net("+ weighted sampling", "weighted"), _net("+ UWS", "uws")
FOREST, XGBOOST = Row("Random forest", "random_forest"), Row("XGBoost", "xgboost")
MODELS = [Row("Logistic regression", "logistic"), FOREST, Row("SVM", "svm"), XGBOOST, Row("AdaBoost", "adaboost")]
SMOTES = [
    *[_net("+ SMOTE", "smote"), _net("+ Borderline-SMOTE", "borderline_smote"), _net("+ ADASYN", "adasyn")],
    *[_net("+ SMOTE with costs", "smote_cs"), _net("+ DB-SMOTE with costs", "db_smote_cs")],
]
DEFAULT = Row("*skewlab's `struct_class_net`*", "struct_class_net", "uws")


def tables(study: Study) -> dict[str, str]:
    rows = [*MODELS, NETWORK, *SMOTES, WEIGHTED, UWS, MOVED, DEFAULT]
    tasks = [*THEIRS, TOGETHER]
    return {
        "claims": claims(_claims(study)),
        "scores": scores(study, "F1 / G-mean", rows, tasks, SCORES, mean=False),
        "ranking": scores(
            study, "AUC", [FOREST, XGBOOST, NETWORK, *SMOTES, WEIGHTED, UWS, DEFAULT], tasks, ["auc"], mean=False
        ),
    }


def choices(study: Study) -> str:
    forms = {
        "paper": "As above",
        "one_tile": "One tile, not 2 x 2",
        "patient": "Patience of 15 epochs, not 5",
        "slow": "A tenth of the learning rate",
        "small_gains": "Ten times Su",
        "log": "Log-scaled and centred cells, not z-scores",
        "embedded": "Embedded cells, which the paper lacks",
    }
    rows = [Row(title, "struct_class_net", "uws", label) for label, title in forms.items()]
    return averages(study, rows, study.tasks, {"f1": "F1", "gmean": "G-mean", "auc": "AUC"})


def _claims(study: Study) -> Iterator[Claim]:
    def wins(row: Row, rivals: list[Row]) -> int:
        return sum(study.wins(row, rivals, THEIRS, score) for score in SCORES)

    def both(rows: list[Row], task: str) -> list[float]:
        return [max(study.mean(row, task, score) for row in rows) for score in SCORES]

    def diabetes(rows: list[Row]) -> str:
        return f"{figures(*both(rows, APART))} with copies apart, {figures(*both(rows, TOGETHER))} together"

    tables = 2 * len(study.having(THEIRS))
    alone, sampled, uws = wins(NETWORK, MODELS), wins(UWS, MODELS), wins(UWS, [*SMOTES, WEIGHTED])
    ours = f"Best in {alone} of {tables}; with UWS in {sampled}"
    yield Claim("The network beats five models", "Best in 6 of 6 (three sets, two scores)", ours, alone / tables)
    yield Claim("UWS beats six samplers", "Best in 6 of 6", f"Best in {uws} of {tables}", uws / tables)
    near = [abs(ours - theirs) <= ONE_ROW for ours, theirs in zip(both([FOREST], APART), (0.9694, 0.9705), strict=True)]
    yield Claim("The random forest on diabetes, to one test row", "0.9694 / 0.9705", diabetes([FOREST]), sum(near) / 2)
    above = sum(value > 0.98 for value in both([WEIGHTED], APART))
    yield Claim("Weighted sampling on diabetes", "Above 0.98", diabetes([WEIGHTED]), above / 2)
    below = [study.mean(row, APART, score) < 0.98 for row in SMOTES for score in SCORES]
    yield Claim("The SMOTE family on diabetes", "Below 0.98", f"At best {diabetes(SMOTES)}", sum(below) / len(below))
    for task in study.having(["shoppers"]):
        f1 = study.mean(XGBOOST, task, "f1")
        yield Claim("XGBoost's F1 on shoppers", "Below 0.75", figures(f1), f1 < 0.75)

"""Wang, Yan and Jiang, 2021."""

from papers.markdown import Claim, averages, claims, scores
from papers.study import MOVED, Row, Study
from skewlab.evaluation.paired import signed_rank

TASKS = ["sonar", "breast_w", "vehicle", "artificial", "pendigits", "letter", "page_blocks", "car", "seg1", "yeast5"]
SCORES = {"f1": "F1", "balanced_accuracy": '"AUC"', "gmean": "G-mean"}
PAPER = Row("Spectral + autoencoder", "autoencoder", "spectral", "paper")
RIVAL = Row("Clustered SMOTE + trees", "cascade", "cluster_smote")
DEFAULT = Row("*skewlab's `autoencoder`*", "autoencoder", "spectral")


def tables(study: Study) -> dict[str, str]:
    rows = [RIVAL, PAPER, MOVED, DEFAULT]
    return {
        "claims": claims(_claim(study, score) for score in SCORES),
        "scores": "\n\n".join(scores(study, name, rows, TASKS, [score]) for score, name in SCORES.items()),
    }


def choices(study: Study) -> str:
    forms = {
        "paper": "The paper's form: m = 1, 100 clusters, kernel width 0.3",
        "twenty": "20 clusters",
        "five": "5 clusters",
        "kernel": "Kernel width 1",
        "twice": "m = 2",
        "five_times": "m = 5",
        "": "skewlab's default: `keep=spread`, 5 clusters",
    }
    rows = [Row(title, "autoencoder", "spectral", label) for label, title in forms.items()]
    rows += [Row("Random undersampling", "autoencoder", "random_under"), Row("No resampling", "autoencoder")]
    rows += [RIVAL, Row("The same with as many centroids as minority rows", "cascade", "cluster_smote", "few")]
    return averages(study, rows, study.tasks, {"recall": "Recall", "specificity": "Specificity", **SCORES})


def _claim(study: Study, score: str) -> Claim:
    ours, rival = study.means([PAPER, RIVAL], TASKS, score).to_numpy()
    wins, p = study.wins(PAPER, [RIVAL], TASKS, score), signed_rank(ours - rival)[2]
    found = f"Best on {wins} of {len(ours)}; mean {ours.mean():.3f} against {rival.mean():.3f} (Wilcoxon p = {p:.3f})"
    return Claim(f"Best in {SCORES[score]}", "Best of four methods", found, wins / len(ours))

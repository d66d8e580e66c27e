"""How often the 95% intervals hold the true score.

Each trial draws a new table and cross-validates a learner. The truth is the mean score of the folds' own models on many
new rows. In `tests/`, `python -m evaluation.interval_coverage 400` prints how often the interval holds it.
"""

import sys

import numpy as np
import pandas as pd
import sklearn
from evaluation.false_alarms import lda, tree

from skewlab.evaluation.intervals import mean_intervals, resampling_units
from skewlab.numerics.scores import fold_scores
from skewlab.pipeline import Predictions

SCORES = ["f1", "gmean", "auc", "pr_auc"]
CASES = {
    "10 rare of 300": {"rows": 300, "share": 1 / 30, "shift": 1.0},
    "30 rare of 200": {"rows": 200, "share": 0.15},
    "30 rare of 200, 3 repeats": {"rows": 200, "share": 0.15, "repeats": 3},
    "100 rare of 1,000": {},
    "noise": {"shift": 0.0},
    "one holdout": {"tested": 1},
    "groups of 10": {"tie": "groups"},
    "drift in time": {"tie": "times"},
}


def draw(random, rows, share, shift, tie):
    """Rows, labels and runs of ten rows. With a `tie`, a run's rows are alike in their features and their risk."""
    run = np.arange(rows) // 10
    risk = share * (random.exponential(size=rows)[run] if tie else 1)
    labels = (random.random(rows) < risk).astype(int)
    noise = random.normal(size=(rows, 4))
    if tie:
        noise = (noise + random.normal(size=(rows, 4))[run]) / np.sqrt(2)
    return (noise + shift * labels[:, None]).astype(np.float32), labels, run


def trial(random, learner, rows=1000, share=0.1, shift=0.7, repeats=1, tested=5, tie=None):
    """For each score, whether its interval holds the truth."""
    table, labels, run = draw(random, rows, share, shift, tie)
    while labels.sum() < 5:
        table, labels, run = draw(random, rows, share, shift, tie)
    new, new_labels, _ = draw(random, round(400 / share), share, shift, tie)
    units = {"groups": run, "times": resampling_units(None, np.arange(rows))}.get(tie, np.arange(rows))
    folds, truths = [], []
    for _ in range(repeats):
        stratified = np.argsort(np.lexsort((random.random(rows), labels))) % 5
        part = {"groups": run % 5, "times": np.arange(rows) * 6 // rows - 1}.get(tie, stratified)
        for fold in range(tested):
            train, test = part < fold if tie == "times" else part != fold, part == fold
            score = learner(table[train], labels[train], np.r_[table[test], new])
            scores, new_scores = np.split(np.c_[1 - score, score], [test.sum()])
            folds.append(Predictions.of_scores("ab", 1, scores, label=labels[test], unit=units[test]))
            truths.append(fold_scores(new_labels, new_scores, 1))
    intervals, truth = mean_intervals(folds), pd.DataFrame(truths).mean()
    return [low <= truth[name] <= high for name in SCORES for low, high in [intervals[name].bounds()]]


def coverage(learner, trials, **case):
    random = np.random.default_rng(0)
    with sklearn.config_context(skip_parameter_validation=True):
        return pd.Series(np.mean([trial(random, learner, **case) for _ in range(trials)], axis=0), SCORES)


if __name__ == "__main__":
    results = {
        (name, learner.__name__): coverage(learner, int(sys.argv[1]), **case)
        for name, case in CASES.items()
        for learner in (tree, lda)
    }
    shares = 100 * pd.DataFrame(results).T
    print(shares.round(1).to_string(), shares.agg(["mean", "min"]).round(1).to_string(), sep="\n\n")

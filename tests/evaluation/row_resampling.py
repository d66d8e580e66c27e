"""Whether resampling the test rows makes a better test on one data set than the corrected t-test.

The trials are those of `false_alarms.py`, with five folds. The rival divides the difference of two learners by its
jackknife standard error over the test rows. Each test's level is then set so that its worst case has 5% false alarms.
In `tests/`, `python -m evaluation.row_resampling 200` prints the false alarms before that, and the power after it.
"""

import sys
from itertools import islice

import numpy as np
import pandas as pd
import sklearn
from evaluation.false_alarms import SCORES, held_out_rows, knn, lda, tree
from scipy.special import stdtr

from skewlab.evaluation.intervals import MOST_BATCHES, left_out_scores
from skewlab.evaluation.paired import corrected_t
from skewlab.pipeline import Predictions

TABLES = {"30 of 200": (200, 30, 0.7), "10 of 300": (300, 10, 1.0), "noise": (200, 30, 0.0)}
UNEQUAL = (200, 30, np.array([1.0, 0.4])[:, None, None])


def unsteady(random):
    """A learner that depends on its seed, as a network does: it sees ten random rows of each class."""

    def learner(rows, labels, new):
        seen = np.concatenate([random.choice(np.flatnonzero(labels == label), 10, replace=False) for label in (0, 1)])
        return lda(rows[seen], labels[seen], new)

    return learner


def p_values(random, learner, rows, rare, shift):
    """One trial: the two tests by the scores."""
    labels = (np.arange(rows) < rare).astype(int)
    halves = (random.normal(size=(2, rows, 4)) + shift * labels[:, None]).astype(np.float32)
    batch, folds = random.permutation(rows) % MOST_BATCHES, []
    for test in islice(held_out_rows(random, labels), 5):
        pair = []
        for half in halves:
            score = learner(half[~test], labels[~test], half[test])
            fold = Predictions.of_scores("ab", 1, np.c_[1 - score, score], label=labels[test])
            left_out = left_out_scores(fold, batch[test], MOST_BATCHES)
            pair.append([left_out[name] for name in SCORES])
        folds.append(np.subtract(*pair))
    means = np.nanmean(folds, axis=0)
    error = np.sqrt((MOST_BATCHES - 1) * means[:, :-1].var(axis=1)).clip(1e-12)
    return corrected_t(np.array(folds)[..., -1].T, 1 / 4).p, 2 * stdtr(rare - 1, -np.abs(means[:, -1]) / error)


if __name__ == "__main__":
    random, trials = np.random.default_rng(0), range(int(sys.argv[1]))
    sklearn.set_config(skip_parameter_validation=True)

    def simulate(table):
        return [[p_values(random, learner, *table) for _ in trials] for learner in (tree, knn, lda)]

    null, unequal = np.concatenate([simulate(table) for table in TABLES.values()]), np.array(simulate(UNEQUAL))
    large = [[p_values(random, unsteady(random), 3000, 300, 0.7) for _ in trials]]
    for title, cases in [("Small tables", null), ("With an unsteady learner on 3,000 rows", np.r_[null, large])]:
        level = np.quantile(cases, 0.05, axis=1).min(axis=(0, 2))
        found = {
            "worst false alarms": (cases < 0.05).mean(axis=1).max(axis=(0, 2)),
            "power": (unequal < 0.05).mean(axis=(0, 1, 3)),
            "power at 5% false alarms": (unequal < level[:, None]).mean(axis=(0, 1, 3)),
        }
        print(title, (100 * pd.DataFrame(found, ["corrected t", "row resampling"])).round(1).to_string(), sep="\n")

"""How often the one-data-set test finds a difference where there is none.

Each trial draws a new table whose two halves of columns say equally much about a rare class, and trains the same
learner on each half, so that the true difference is zero by symmetry. `python tests/evaluation/false_alarms.py 1000`
prints the shares of trials with p < 0.05.
"""

import sys

import numpy as np
import pandas as pd
import sklearn
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeClassifier

from skewlab.evaluation.paired import corrected_t

SCORES = ["f1", "auc", "pr_auc"]
# The folds of a trial are five repeats of five folds, then ten 70/30 holdouts.
PROTOCOLS = {
    "5 folds": (slice(0, 5), 1 / 4),
    "5 x 5 folds": (slice(0, 25), 1 / 4),
    "5 holdouts": (slice(25, 30), 3 / 7),
    "10 holdouts": (slice(25, 35), 3 / 7),
}


def tree(rows, labels, new):
    model = DecisionTreeClassifier(random_state=np.random.RandomState(0)).fit(rows, labels, check_input=False)
    return model.predict_proba(new, check_input=False)[:, 1]


def knn(rows, labels, new):
    return labels[np.argpartition(cdist(new, rows), 5)[:, :5]].mean(axis=1)


def lda(rows, labels, new):
    means = np.array([rows[labels == label].mean(axis=0) for label in (0, 1)])
    weights = np.linalg.solve(np.cov((rows - means[labels]).T), means[1] - means[0])
    return 1 / (1 + np.exp(-(new - means.mean(axis=0)) @ weights))


def score(labels, scores):
    rare, common = scores[labels == 1, None], scores[labels == 0]
    f1 = 2 * (rare > 0.5).sum() / ((scores > 0.5).sum() + len(rare))
    auc = ((rare > common) + (rare == common) / 2).mean()
    return f1, auc, ((rare <= rare.T).sum(axis=1) / (scores >= rare).sum(axis=1)).mean()


def held_out_rows(random, labels):
    for repeat in range(15):
        order = np.lexsort((random.random(len(labels)), labels))
        tenth = np.argsort(order) % 10
        yield from [tenth % 5 == fold for fold in range(5)] if repeat < 5 else [tenth < 3]


def differences(random, learner, rows, rare, shift):
    """One trial: scores by folds."""
    labels = (np.arange(rows) < rare).astype(int)
    halves = (random.normal(size=(2, rows, 4)) + shift * labels[:, None]).astype(np.float32)
    folds = [
        [score(labels[test], learner(half[~test], labels[~test], half[test])) for half in halves]
        for test in held_out_rows(random, labels)
    ]
    return np.diff(folds, axis=1)[:, 0].T


def false_alarms(learner, trials, rows=200, rare=30, shift=0.7):
    """The share of trials that skewlab's test, Nadeau and Bengio's and the plain t-test reject."""
    random = np.random.default_rng(0)
    with sklearn.config_context(skip_parameter_validation=True):
        drawn = np.array([differences(random, learner, rows, rare, shift) for _ in range(trials)])
    shares = {}
    for protocol, (folds, test_share) in PROTOCOLS.items():
        for test, correction in [("skewlab", 1), ("published", 0.5), ("plain", 0)]:
            shares[test, protocol] = (corrected_t(drawn[..., folds], correction * test_share).p < 0.05).mean(axis=0)
    return pd.DataFrame(shares, SCORES).sort_index(axis="columns")


if __name__ == "__main__":
    tables = {"30 of 200": (200, 30, 0.7), "10 of 300": (300, 10, 1.0), "noise": (200, 30, 0.0)}
    results = {
        (name, learner.__name__): false_alarms(learner, int(sys.argv[1]), *table)
        for name, table in tables.items()
        for learner in (tree, knn, lda)
    }
    shares = 100 * pd.concat(results)
    print(shares.round(1).to_string(), shares.agg(["mean", "max"]).round(1).to_string(), sep="\n\n")
    power = false_alarms(lda, int(sys.argv[1]), shift=np.array([1.0, 0.4])[:, None, None])
    print("\nWith a true difference:", (100 * power.loc[["pr_auc"]]).round(1).to_string(), sep="\n")

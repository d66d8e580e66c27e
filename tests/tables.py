"""Made-up tables for the tests."""

import numpy as np
import pandas as pd

from skewlab.data.dataset import Dataset


def customers(rows, seed):
    """As text: an id, numbers with units, a code with leading zeros, dates, gaps, and about one `Churn` in six."""
    rng = np.random.default_rng(seed)
    calls, months, plan = rng.poisson(2, rows), rng.integers(1, 72, rows), rng.choice(["007", "010", "gold"], rows)
    logit = -3 + 1.1 * calls - 0.06 * months + 1.5 * (plan == "007")
    return pd.DataFrame(
        {
            "Customer": [f"C{seed}-{number:05}" for number in range(rows)],
            "Calls": calls.astype(str),
            "Months": months.astype(str),
            "Plan": plan,
            "Bill": [f"${bill:.2f}" for bill in rng.uniform(20, 120, rows)],
            "Age": np.where(rng.random(rows) < 0.1, "", rng.integers(18, 80, rows).astype(str)),
            "Joined": (pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D")).astype(str),
            "Churn": np.where(rng.random(rows) < 1 / (1 + np.exp(-logit)), "Yes", "No"),
        }
    )


def blobs(counts, features=4, gap=1.5, seed=0):
    """Normal classes whose first feature differs by `gap`."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    X = rng.normal(size=(len(y), features))
    X[:, 0] += gap * y
    return X, y


def dataset_of(X, y, **fields):
    return Dataset("made", pd.DataFrame(X), np.asarray(y).astype(str).astype(object), None, "y", "0", **fields)


def read_text(path, **options):
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options)

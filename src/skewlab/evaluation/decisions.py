"""What a decision rule did on the test rows, in words for someone who has to act on it."""

from typing import Any

import numpy as np
import pandas as pd

from skewlab.numerics.auc import descending_counts

TOPS = (0.05, 0.1, 0.2)


def decision_report(predictions: pd.DataFrame, column: str, positive: str, aim: str) -> dict[str, Any]:
    """The figures of the decisions in `column`, for each 1,000 rows, and the cases among the highest scores."""
    truth, flagged = ((predictions[name] == positive).to_numpy() for name in ("label", column))
    if not truth.any():
        return {}
    scores, right = predictions["score"].to_numpy(), truth & flagged
    caught = np.zeros(len(TOPS))
    for rows in predictions.groupby(["repeat", "fold"]).indices.values():  # each fold's model has its own scale
        reach, found = descending_counts(truth[rows], scores[rows])
        caught += np.interp(np.multiply(TOPS, len(rows)), np.r_[0, reach], np.r_[0, found]) / truth.sum()
    recall = right.sum() / truth.sum()
    tops = [f"the top {top:.0%} hold {share:.0%}" for top, share in zip(TOPS, caught, strict=True)]
    return {
        "flagged_per_1000": 1000 * flagged.mean(),
        "right_per_1000": 1000 * right.mean(),
        "recall": recall,
        "caught_in_top": {f"{top:.0%}": share for top, share in zip(TOPS, caught.tolist(), strict=True)},
        "sentence": (
            f"With the threshold that aims at {aim}: of 1,000 rows it flags {_count(flagged.mean())}, "
            f'{_count(right.mean())} of them rightly, and catches {recall:.0%} of the "{positive}" cases.'
        ),
        "lift": f"Ranked by score, {tops[0]} of the cases, {tops[1]} and {tops[2]}.",
    }


def _count(share: float) -> str:
    return f"{1000 * share:,.0f}" if share >= 0.01 else f"{1000 * share:.2g}"

"""Sort the rows into a few named bands by one column, and give the risk in each band."""

from typing import Any

import numpy as np
import pandas as pd

from skewlab.data.words import plain_number

MISSING, OTHERS = "(missing)", "(others)"
MOST_SINGLE_VALUES = 12  # a column of numbers or dates with no more values than this gets a band for each


def bands(column: pd.Series, ranges: int, categories: int) -> pd.Categorical:
    """Each row's band: one of up to `ranges` ranges with about equal rows, or one of the commonest `categories`.

    A range is named by the least and the greatest value in it. Of too many categories, those of one row are pooled.
    """
    if column.dtype.kind in "iufM":
        rank = column.rank(method="dense") if column.nunique() <= MOST_SINGLE_VALUES else _range_of(column, ranges)
        codes = pd.factorize(rank.to_numpy(), sort=True)[0]
        ends = column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"])
        names = _range_names(ends["min"].tolist(), ends["max"].tolist())
    else:
        words = column.astype("str")
        counts = words.value_counts()
        commonest = counts.index if len(counts) <= categories else counts.index[counts > 1][:categories]
        names = sorted(commonest)
        codes = pd.Index(names, dtype="str").get_indexer(pd.Index(words))
        if len(counts) > categories:
            codes[(codes < 0) & words.notna().to_numpy()] = len(names)
            names.append(OTHERS)
    if (codes < 0).any():
        codes = np.where(codes < 0, len(names), codes)
        names.append(MISSING)
    return pd.Categorical(np.array(names, dtype=object)[codes], list(dict.fromkeys(names)))


def risk_by_band(column: pd.Series, is_case: np.ndarray, probability: np.ndarray) -> list[dict[str, Any]]:
    """For each band of a column: its `share` of the rows, their `observed` share of cases and mean `predicted` risk."""
    rows = pd.DataFrame({"band": bands(column, ranges=5, categories=7), "observed": is_case, "predicted": probability})
    return [
        {"band": band, "share": len(own) / len(rows), **own[["observed", "predicted"]].mean().to_dict()}
        for band, own in rows.groupby("band")
    ]


def _range_of(column: pd.Series, ranges: int) -> pd.Series:
    """Equal values share a range, and one that most rows have is a range of its own."""
    return (column.rank() - 0.5) * ranges // column.count()


def _range_names(lows: list[Any], highs: list[Any]) -> list[str]:
    """With as many digits as it takes to tell the ranges apart."""
    for digits, time in [(4, ""), (8, " %H:%M"), (17, " %H:%M:%S.%f")]:
        ends = [
            [f"{end:%Y-%m-%d{time}}" if isinstance(end, pd.Timestamp) else plain_number(end, digits) for end in pair]
            for pair in zip(lows, highs, strict=True)
        ]
        names = [low if low == high else f"{low} to {high}" for low, high in ends]
        if len(set(names)) == len(names):
            break
    return names

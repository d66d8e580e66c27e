"""Tell which spellings are one category."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def unguarded(spelling: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a formula. pandas and Excel leave it in a cell."""
    return re.sub("^'+(?=[-+=@])", "", spelling) if spelling.startswith("'") else spelling


def category_key(spelling: str) -> str:
    """What the spellings of one category share: `Male` and `MALE`, `1` and `1.0`, but not `AA` and `Aa` or `007`."""
    if whole := re.fullmatch(r"(-?\d+)[.,]0{1,2}", spelling):
        return whole[1]
    spelling = unguarded(spelling)
    lower = spelling.lower()
    is_word = len(spelling) > 2 or lower == "no"
    return lower if is_word and spelling in (spelling.upper(), spelling.title(), spelling.capitalize()) else spelling


def may_share_keys(spellings: pd.Series) -> bool:
    """Whether any two spellings may have one `category_key`. It is quicker than working out each key."""
    loose = pc.replace_substring_regex(pc.utf8_lower(pa.array(spellings)), r"[.,]0+$", "")
    return len(loose.unique()) < len(spellings)


def commonest_spellings(spellings: Sequence[str], keys: Sequence[object], counts: np.ndarray) -> list[str]:
    """For each spelling, the commonest of those with its key. Ties do not depend on the order of the rows."""
    if len(set(keys)) == len(keys):
        return list(spellings)
    totals: dict[str, int] = {}
    for spelling, count in zip(spellings, counts, strict=True):
        totals[spelling] = totals.get(spelling, 0) + count
    ranked = sorted(zip(spellings, keys, strict=True), key=lambda pair: (-totals[pair[0]], len(pair[0]), pair[0]))
    best = {key: spelling for spelling, key in reversed(ranked)}
    return [best[key] for key in keys]


def as_categorical(names: Sequence[str | None], codes: np.ndarray, known: Sequence[str] = ()) -> pd.Categorical:
    """The rows' categories, from each spelling's name: the `known` ones first, then the others in order."""
    categories = [*known, *sorted({name for name in names if name is not None} - set(known))]
    code_of: dict[str | None, int] = {name: code for code, name in enumerate(categories)}
    recoded = np.array([code_of.get(name, -1) for name in names], dtype=np.int32)
    return pd.Categorical.from_codes(recoded[codes], dtype=category_dtype(tuple(categories)), validate=False)


@lru_cache(256)
def category_dtype(categories: tuple[str, ...]) -> pd.CategoricalDtype:
    """The dtype of a column of categories. It is cached because making it takes longer than typing a row."""
    return pd.CategoricalDtype(pd.Index(categories, dtype="str"))

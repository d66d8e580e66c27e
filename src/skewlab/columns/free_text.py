"""Tell free text from categories and identifiers."""

import re

import numpy as np
import pandas as pd

from skewlab.columns.identifiers import is_named_as_identifier, words_are_unique

_SAMPLE = 150
_NAMED_AS_TEXT = re.compile(r"(?i)title|descr|comment|remark|message|note|text|subject|review|summary|备注|标题")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"\D*[^\W\d_]\D*|.*[^\W\d_]{3}.*")  # `it's` and `iPhone12`, but not `A4F9`


def is_free_text(name: str, spellings: pd.Series, rows: int) -> bool:
    """Whether a column's distinct `spellings`, which fill `rows` rows, are many and have several words each.

    Two words are not enough unless the column is named like a text, because people's names have two.
    """
    many = len(spellings) > np.clip(rows / 4, 30, 500) or words_are_unique(name, len(spellings), rows)
    if not many or is_named_as_identifier(name):
        return False
    sample = spellings.sample(min(len(spellings), _SAMPLE), random_state=np.random.default_rng(0))
    words = np.mean([_count_words(text[:100]) for text in sample.tolist()])
    return bool(words >= (1.5 if _NAMED_AS_TEXT.search(name) else 2.5))


def _count_words(text: str) -> float:
    spaced, unspaced_letters = _UNSPACED.subn(" ", text)
    return unspaced_letters / 2 + sum(bool(_WORD.fullmatch(token)) for token in re.split(r"[\s,;|]+", spaced))

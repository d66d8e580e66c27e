"""Hash the words and character n-grams of many texts at once, in any script."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

BUCKETS = 2**20
CHARACTERS_AT_A_TIME = 2_000_000  # each takes about 100 bytes on the way
FIRST_UNSPACED = 0x2E80  # Chinese, Japanese and Korean start here; a character of theirs counts as a word
SPACE = ord(" ")
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
Hashes = tuple[list[np.ndarray], list[np.ndarray]]  # those of each kind of n-gram, and the texts that they are from


def count_ngrams(texts: Sequence[str] | np.ndarray) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two matrices of texts by `BUCKETS`: the counts of words and word pairs, and those of 3 and 4 characters.

    scikit-learn's vectorisers do the same one n-gram at a time in Python, which takes several times as long.
    """
    return count_words(texts), _in_batches(texts, r"\s+", _character_ngrams)


def count_words(texts: Sequence[str] | np.ndarray) -> sparse.csr_array:
    """The first matrix of `count_ngrams` alone."""
    return _in_batches(texts, r"[^\pL\pM\pN]+", _words)


def _in_batches(texts: Sequence[str] | np.ndarray, gap: str, ngrams: Callable[..., Hashes]) -> sparse.csr_array:
    """The counts of the `ngrams` of texts in lower case, with one space for each `gap`."""
    tidy = pc.replace_substring_regex(pc.utf8_lower(pa.array(texts, pa.large_string())), gap, " ")
    batch = pc.utf8_length(tidy).to_numpy().cumsum() // CHARACTERS_AT_A_TIME
    batches = [tidy[start:end] for start, end in pairwise([0, *np.flatnonzero(np.diff(batch)) + 1, len(tidy)])]
    return sparse.vstack([_count(*ngrams(*_characters(some)), len(some)) for some in batches], "csr")


def _characters(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The code points of all texts, each between two spaces, and the text that each belongs to."""
    joined = " " + "  ".join(texts.to_pylist()) + " "
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), pc.utf8_length(texts).to_numpy() + 2)
    return np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.uint64)[: len(owners)], owners


def _words(characters: np.ndarray, owners: np.ndarray) -> Hashes:
    is_letter, is_unspaced = characters != SPACE, characters >= FIRST_UNSPACED
    starts_word = (np.roll(~is_letter | is_unspaced, 1) | is_unspaced)[is_letter]
    starts = np.flatnonzero(starts_word)
    position = np.arange(len(starts_word)) - starts[starts_word.cumsum() - 1]
    words = np.add.reduceat(_mix(_mix(characters[is_letter]) + position.astype(np.uint64)), starts)
    owners = owners[is_letter][starts]
    same_text = owners[:-1] == owners[1:]
    return [words, (_mix(words[:-1]) + words[1:])[same_text]], [owners, owners[1:][same_text]]


def _character_ngrams(characters: np.ndarray, owners: np.ndarray) -> Hashes:
    hashes, texts = [], []
    ngrams = _mix(characters[:-1]) + characters[1:]
    for length in (3, 4):
        ngrams = _mix(ngrams[:-1]) + characters[length - 1 :]
        same_text = owners[: len(ngrams)] == owners[length - 1 :]
        hashes.append(ngrams[same_text])
        texts.append(owners[length - 1 :][same_text])
    return hashes, texts


def _mix(values: np.ndarray) -> np.ndarray:
    values = values * MULTIPLIER
    return values ^ (values >> np.uint64(29))


def _count(hashes: list[np.ndarray], owners: list[np.ndarray], texts: int) -> sparse.csr_array:
    buckets = (_mix(np.concatenate(hashes)) % np.uint64(BUCKETS)).astype(np.int64)
    cells, counts = np.unique(np.concatenate(owners).astype(np.int64) * BUCKETS + buckets, return_counts=True)
    row_starts = np.searchsorted(cells, np.arange(texts + 1) * BUCKETS).astype(np.int32)
    columns = (cells % BUCKETS).astype(np.int32)
    return sparse.csr_array((counts.astype(np.float32), columns, row_starts), shape=(texts, BUCKETS))
